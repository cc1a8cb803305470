import { isDeepStrictEqual } from 'node:util';
import { Composer, CST, Document, isMap, isScalar, Lexer, LineCounter, Parser } from 'yaml';
import type { z } from 'zod';
import { InputError } from '../../domain/errors';
import { Shape } from './shape';
import { MAX_FILE_BYTES, tooLarge } from '../text-file';
import { checkAmbiguities } from './ambiguity';
import { Problems, SYNTAX, describeIssue } from './problems';
import { expandTabs, maskPunctuation } from './repair';
import { MAX_DEPTH, TOO_DEEP, ValueReader } from './values';

/** The parser takes seconds over a megabyte of short tokens, so the size limit is not enough. */
const MAX_TOKENS = 200_000;

interface Parsed {
  document: Document;
  source: string;
  problems: Problems;
  /** The first syntax error, if there is one. */
  error?: { offset: number; mend: string };
}

/** Reads YAML or JSON as people write it. Throws an InputError that names the file, line, field and mend. */
export function parseDocument<T>(text: string, schema: z.ZodType<T>, fileName: string): T {
  return read(text, fileName, (parsed) => check(parsed, schema));
}

/** The same reading and messages for a value that a program built. */
export function parseValue<T>(value: unknown, schema: z.ZodType<T>, name: string): T {
  return check({ document: new Document(value), source: '', problems: new Problems(name) }, schema);
}

/** The keys of a document that reads as a mapping. */
export function topLevelKeys(text: string): string[] | undefined {
  try {
    return read(text, '', ({ document: { contents } }) =>
      isMap(contents) ? contents.items.map(({ key }) => String(key)) : undefined,
    );
  } catch {
    return undefined;
  }
}

/** What look like the top-level keys of a document, however broken it is. */
export function apparentKeys(text: string): string[] {
  const key = text.trimStart().startsWith('{') ? /"(\w+)"\s*:/g : /^["']?(\w+)["']?[ \t]*:/gm;
  return [...text.matchAll(key)].map(([, name = '']) => name);
}

/** Editors differ on how wide a tab is, so a file with tabs is read at each usual width. Those that work must agree. */
function read<T>(text: string, fileName: string, interpret: (parsed: Parsed) => T): T {
  if (text.length > MAX_FILE_BYTES) throw tooLarge(fileName);
  const bare = withoutFence(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));
  if (isJson(bare)) return interpret(compose(bare, fileName));

  const readings: T[] = [];
  let failure: unknown;
  for (const source of new Set([2, 4, 8].map((width) => expandTabs(bare, width)))) {
    try {
      readings.push(interpret(parseYaml(source, fileName)));
    } catch (error) {
      failure ??= error;
    }
  }
  if (readings.length === 0) throw failure;
  if (readings.every((reading) => isDeepStrictEqual(reading, readings[0]))) return readings[0] as T;
  const line = bare.split('\n').findIndex((written) => written.startsWith('\t')) + 1;
  throw new InputError(`${fileName}, line ${line}: ${SYNTAX.TAB_AS_INDENT}`);
}

/** Colons are masked only in a file that is not valid without that, and no mask may make a valid file invalid. */
function parseYaml(text: string, fileName: string): Parsed {
  let parsed = compose(maskPunctuation(text, { colons: false }), fileName);
  if (parsed.error) parsed = compose(maskPunctuation(text, { colons: true }), fileName);
  const unmasked = parsed.error && compose(text, fileName);
  if (unmasked && !unmasked.error) parsed = unmasked;
  const { document, source, problems, error } = parsed;
  checkAmbiguities(document, source, problems);
  if (error) problems.stop({ range: [error.offset] }, `cannot read this: ${error.mend}`);
  return parsed;
}

/** A file pasted from a chat or a README comes with its code fence. */
function withoutFence(text: string): string {
  const [, above, body] = /^(\n*)```\w* *(\n.*\n)```$/s.exec(text.trimEnd()) ?? [];
  return body === undefined ? text : above + body;
}

function compose(source: string, fileName: string): Parsed {
  const lines = new LineCounter();
  const problems = new Problems(fileName, lines);

  const tokens = tokensOf(source, lines, problems);
  // Repeated keys are found later, in linear time and in any letter case.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokens)];
  const [error] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ]);
  if (error) {
    const mend = SYNTAX[error.code] ?? 'check the indentation, and put text with punctuation in quotes';
    const offset = unclosedQuote(tokens) ?? error.pos[0];
    return { document: documents[0] ?? new Document({}), source, problems, error: { offset, mend } };
  }
  const filled = documents.filter(({ contents }) => contents && !(isScalar(contents) && contents.value === null));
  if (filled[1]) problems.stop(filled[1], 'a second document starts here: remove the "---", or split the file');
  return { document: filled[0] ?? new Document({}), source, problems };
}

function check<T>({ document, source, problems }: Parsed, schema: z.ZodType<T>): T {
  const shape = Shape.of(schema);
  if (!isMap(document.contents) && shape.takes('object') && !shape.takes('array')) {
    problems.stop(
      document.contents,
      `expected "key: value" lines, with keys such as ${shape.keys.slice(0, 3).join(', ')}`,
    );
  }
  const value = new ValueReader(document, source, problems).read(document.contents, shape);
  problems.throwIfAny();
  const parsed = schema.safeParse(value, { error: describeIssue });
  parsed.error?.issues.forEach((issue) => problems.addIssue(issue));
  problems.throwIfAny();
  return parsed.data as T;
}

/** Feeds the parser one token at a time to enforce the limits, since it has none on depth or size. */
function tokensOf(source: string, lines: LineCounter, problems: Problems): CST.Token[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(source)) {
    if (++count > MAX_TOKENS)
      problems.stop({ range: [parser.offset] }, 'over the limit of 200,000 YAML tokens: shorten it');
    tokens.push(...parser.next(lexeme));
    // The document and the innermost value are on the stack too.
    if (parser.stack.length > MAX_DEPTH + 2) problems.stop({ range: [parser.offset] }, TOO_DEEP);
  }
  return [...tokens, ...parser.end()];
}

/** The parser reports an open quote where it gave up, which can be far below. */
function unclosedQuote(tokens: CST.Token[]): number | undefined {
  let offset: number | undefined;
  for (const token of tokens) {
    if (token.type !== 'document') continue;
    CST.visit(token, ({ value }) => {
      const quoted = value?.type === 'double-quoted-scalar' || value?.type === 'single-quoted-scalar';
      if (quoted && !value.source.slice(1).endsWith(value.source.charAt(0))) offset ??= value.offset;
    });
  }
  return offset;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
