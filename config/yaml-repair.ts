import { spelledAs } from './shape';

/** Under these keys, at any depth, a `#` may be part of what a person wrote, so it never silently cuts it. */
export const PROSE_KEYS = ['question', 'options', 'constraints', 'background', 'success_criteria'];
/** Text as well, but here a `#` starts a comment unless it numbers something, as in "Report #2". */
const TEXT_KEYS = ['client', 'sources', 'name', 'instructions', 'system_prompt', 'ranker_prompt', 'chairman_prompt'];
const SINGLE_TEXT_KEYS = ['question', 'background'];

/** Marks that are text where they stand pass the parser as Unicode noncharacters, which exist for such use. */
const MARKS = '#:,"\'[{@`%*&!>|';
const FIRST_MASK = 0xfdd0;
const mask = (mark: string): string => String.fromCharCode(FIRST_MASK + MARKS.indexOf(mark));

export function unmask(text: string): string {
  return text.replace(/[\ufdd0-\ufdde]/g, (masked) => MARKS.charAt(masked.charCodeAt(0) - FIRST_MASK));
}

const KEY = /^(?:"([^"]*)"|'([^']*)'|([^\s#"'[{](?:(?!\s#).)*?)):(?:[ \t]+|$)/;
const BLOCK_HEADER = /^(?:[&!]\S+\s+){0,2}[|>](?:[+-]?\d?|\d[+-])(?:\s+#.*|\s*)$/;
const QUOTED: Record<string, RegExp> = { '"': /^"(?:[^"\\]|\\.)*"/, "'": /^'(?:[^']|'')*'(?!')/ };

interface Section {
  column: number;
  key: string;
}

/**
 * Mends what people type and YAML refuses or misreads: tabs as indentation, and punctuation in unquoted text.
 * Lines keep their numbers, and block scalars and quoted text keep every character.
 */
export function repair(text: string, tabWidth: number): string {
  const spaces = (indent: string): string => indent.replaceAll('\t', ' '.repeat(tabWidth)).replaceAll('\u00a0', ' ');
  const json = text
    .replace(/^\/\/.*/gm, '')
    .trimStart()
    .startsWith('{');
  const aliases = new Set(Array.from(text.matchAll(/\*([\w.-]+)/g), ([, name]) => name));
  let section: Section | undefined;
  let block: { column: number; indent?: string } | undefined;
  let openQuote = '';
  let parent = 0;

  return text
    .split('\n')
    .map((written) => {
      const indent = /^[ \t\u00a0]*/.exec(written)?.[0] ?? '';
      const body = written.slice(indent.length);
      if (block) {
        if (body === '') return indent.startsWith('\t') ? '' : written;
        if (spaces(indent).length > block.column) {
          block.indent ??= indent.startsWith(' ') ? '' : indent;
          return written.startsWith(block.indent) ? spaces(block.indent) + written.slice(block.indent.length) : written;
        }
        block = undefined;
      }
      if (openQuote) {
        if (QUOTED[openQuote]?.test(openQuote + body)) openQuote = '';
        return spaces(indent) + body;
      }
      if (json && body.startsWith('//')) return '';
      if (body === '' || body.startsWith('#')) return spaces(indent) + body;

      const dashes = /^(?:-[ \t\u00a0]+)*/.exec(body)?.[0] ?? '';
      const lead = spaces(indent) + dashes.replace(/\s/g, ' ');
      let rest = body.slice(dashes.length).replace(/^([\w./-]+):\u00a0/, '$1: ');
      if (lead === '') rest = rest.replace(/^(\w+):(?=[^\s/])/, spaceAfterKnownKey);
      const pair = KEY.exec(rest);
      const label = pair?.[0] ?? '';
      const value = rest.slice(label.length);

      if (section && lead.length <= section.column) section = undefined;
      const key = spelledAs(pair?.[1] ?? pair?.[2] ?? pair?.[3] ?? '', [...PROSE_KEYS, ...TEXT_KEYS]);
      if (!section && key) section = { column: lead.length, key };
      if (pair || dashes) parent = pair ? lead.length : lead.lastIndexOf('-');

      if (BLOCK_HEADER.test(value)) {
        block = { column: parent };
        return lead + rest;
      }
      const starts = Boolean(pair || dashes);
      const opensQuote = QUOTED[value.charAt(0)]?.test(value) === false;
      if (opensQuote && starts) openQuote = value.charAt(0);
      if (!section || opensQuote) return lead + rest;
      return lead + label + maskText(value, section.key, starts, aliases);
    })
    .join('\n');
}

function spaceAfterKnownKey(label: string, key: string): string {
  return spelledAs(key, [...PROSE_KEYS, ...TEXT_KEYS]) ? `${label} ` : label;
}

function maskText(value: string, key: string, starts: boolean, aliases: Set<string | undefined>): string {
  if (value.startsWith('#') && !/^#\d/.test(value)) return value;
  const quoted = QUOTED[value.charAt(0)]?.exec(value)?.[0];
  if (quoted && /^\s*($|#|[\]}]|,\s*($|["'#]))/.test(value.slice(quoted.length))) return value;
  const tagged = /^\[[^[\]"']*\]\s*[^\s#,\]}]/.test(value);
  const inBrackets = /^[[{]/.test(value) && !tagged && !SINGLE_TEXT_KEYS.includes(key);
  // After the comma that ends an entry, a `#` is a comment.
  const beforeWord = inBrackets || !starts ? /#(?=\d)|#(?<![,[{]\s+#)(?=[^\s#])/g : /#(?=[^\s#])/g;
  const hash = PROSE_KEYS.includes(key) ? beforeWord : /#(?=\d)/g;

  if (inBrackets) {
    const end = Math.max(value.lastIndexOf(']'), value.lastIndexOf('}')) + 1 || value.length;
    return maskThousands(value.slice(0, end).replace(hash, mask)) + value.slice(end);
  }
  const comment = value.replace(hash, mask).search(/\s#/);
  const end = comment < 0 ? value.length : comment;
  const words = maskThousands(value.slice(0, end).replace(hash, mask));
  // In `a: 1, b: 2,` the line belongs to a { } mapping that began above it.
  if (/[,}]\s*$/.test(words) && !SINGLE_TEXT_KEYS.includes(key)) return words + value.slice(end);
  const plain = words.replace(/:(?=\s|$)/g, mask);
  const anchor = /^&(\S*)\s+\S/.exec(plain)?.[1];
  const misread = anchor === undefined || aliases.has(anchor) ? /^(?:["'[{@`%>|]|!(?!!)|\*(?![\w-]+\s*$))/ : /^&/;
  return (starts ? plain.replace(misread, mask) : plain) + value.slice(end);
}

/** In `{ budget: $10,000 }` the comma does not end the value. In `[100,200]` it does. */
function maskThousands(text: string): string {
  const figure = /,\s|^\{/.test(text) ? /(?<![\d,])\d{1,3}(?:,\d{3})+\b/g : /\p{Sc}\d{1,3}(?:,\d{3})+\b/gu;
  return text.replace(figure, (digits) => digits.replace(/,/g, mask));
}
