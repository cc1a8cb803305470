import type { ErrorCode, LineCounter } from 'yaml';
import type { z } from 'zod';
import { InputError } from '../../domain/errors';
import { nearest } from '../../domain/text/nearest';
import { oneLine } from '../../domain/text/printable';

export type Path = PropertyKey[];
export type Report = (path: Path, message: string) => void;

const MAX_SHOWN = 8;

/** What is wrong with one file, by line. No message repeats a value, since any value may be a secret. */
export class Problems {
  private readonly places = new Map<string, unknown>();
  private readonly found: string[] = [];

  constructor(
    private readonly fileName: string,
    private readonly lines?: LineCounter,
  ) {}

  locate(path: Path, node: unknown): void {
    this.places.set(path.join('\0'), node);
  }

  lineOf(node: unknown): number | undefined {
    const offset = (node as { range?: number[] } | null | undefined)?.range?.[0];
    return offset === undefined ? undefined : this.lines?.linePos(offset).line;
  }

  add(node: unknown, path: Path, message: string): void {
    const line = this.lineOf(node);
    const field = path.map((key) => (typeof key === 'number' ? `[${key + 1}]` : `.${shown(String(key))}`)).join('');
    const parts = [line ? `${this.fileName}, line ${line}` : this.fileName, field.replace(/^\./, ''), message];
    this.found.push(parts.filter(Boolean).join(': '));
    if (this.found.length >= MAX_SHOWN) this.throwIfAny();
  }

  addIssue(issue: z.core.$ZodIssue, above: Path = []): void {
    const path = [...above, ...issue.path];
    if (issue.code === 'invalid_union') {
      // The one form that has the right type knows best what is wrong inside it.
      const fitting = issue.errors.filter((issues) => issues.every((inner) => inner.path.length > 0));
      if (fitting.length === 1) return fitting[0]?.forEach((inner) => this.addIssue(inner, path));
    }
    const places = path.map((_, cut) => this.places.get(path.slice(0, path.length - cut).join('\0')));
    const message = issue.code === 'invalid_key' ? issue.issues[0]?.message : undefined;
    this.add(places.find(Boolean), path, message ?? issue.message);
  }

  stop(node: unknown, message: string): never {
    this.add(node, [], message);
    throw this.error();
  }

  throwIfAny(): void {
    if (this.found.length > 0) throw this.error();
  }

  private error(): InputError {
    return new InputError(this.found.join('\n'));
  }
}

export function looksLikeSecret(text: string): boolean {
  return /^(sk-|gsk_|AIza)/.test(text) || (text.match(/[A-Za-z\d]{20,}/g) ?? []).some((run) => /\d/.test(run));
}

/** Hides a key that may be a secret: a missing space turns a value into a key, as in `{ api_key:secret }`. */
function shown(name: string): string {
  const start = name.replace(/^([^/:=]*[:=]|api.?key\s).+/is, '$1…');
  return looksLikeSecret(start) ? '…' : oneLine(start, 60);
}

export function unknownName(kind: string, name: string, known: string[]): string {
  const guess = nearest(shown(name), known);
  const mend = guess
    ? `Did you mean "${guess}"?`
    : known.length > 0
      ? `Use one of: ${known.join(', ')}.`
      : 'Rename it.';
  return `unknown ${kind} "${shown(name)}". ${mend}`;
}

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number, such as 1500 or 0.7',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: '"key: value" pairs, indented under it',
  record: '"name: value" pairs, indented under it',
};
const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** Plain words for zod's own messages. A schema's message wins over these. */
export function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined && issue.code !== 'custom') return 'this is missing: add it';
  switch (issue.code) {
    case 'invalid_type':
      return `expected ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `expected ${issue.values.length > 1 ? 'one of: ' : ''}${issue.values.map(String).join(', ')}`;
    case 'too_small':
      if (issue.origin in UNITS && issue.minimum === 1) return 'this is empty: fill it in';
      return `expected ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${UNITS[issue.origin] ?? ''}`;
    case 'too_big':
      return `expected ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
    case 'invalid_union': {
      const forms = issue.errors.flatMap(([first]) => (first?.path.length === 0 ? [first.message] : []));
      return forms.length > 0 ? forms.join(', or ').replaceAll(', or expected', ', or') : undefined;
    }
    default:
      return undefined;
  }
}

const INDENT_OR_COLON = 'check that the line is indented like its neighbours, and put text that holds ": " in quotes';

/** The parser's own messages quote the file. */
export const SYNTAX: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in "double quotes" starts an escape: double it, or use \'single quotes\'',
  BAD_INDENT: 'the indentation is off, or a bracket above is not closed: line it up with its neighbours',
  BAD_SCALAR_START: 'a value starts with a mark that YAML reserves: put it in quotes',
  BLOCK_AS_IMPLICIT_KEY: INDENT_OR_COLON,
  BLOCK_IN_FLOW: 'a comma or closing bracket is missing, or text that holds ": " needs quotes',
  MISSING_CHAR: 'a colon, comma, closing quote or closing bracket is missing',
  MULTILINE_IMPLICIT_KEY: 'expected "key: value", with a space after the colon; indent a line that continues a text',
  TAB_AS_INDENT: 'tabs and spaces are mixed: indent with spaces',
  TAG_RESOLVE_FAILED: 'a value starts with "!": put it in quotes',
};
