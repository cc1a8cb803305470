// Cuts what an MCP tool returned into rows that can each be cited alone.
import { isObject, parseJson } from '../domain/text/json';
import { oneLine } from '../domain/text/printable';
import { cappedEnds, MAX_SENTENCE, sentenceEnds } from './sentences/prose';

/** A longer field is prose, and is cut into sentences. */
const MAX_FIELD = 200;
/** Of what each row repeats about the record that it lies in. */
const MAX_OWNER = 120;
const MAX_DEPTH = 20;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const RULE = /^\|?(?:\s*:?-+:?\s*\|)+[\s:-]*$/;

const isRecords = (text: string): boolean => /^\s*[[{]/.test(text) && parseJson(text) !== undefined;

export function* rowsIn(text: string): Generator<string> {
  if (!isRecords(text)) return yield* proseRows(text);
  // As text, a number keeps every digit.
  yield* recordRows(JSON.parse(text.replace(TOKEN, (token) => (token[0] === '"' ? token : `"${token}"`))), '', 0);
}

function* sentencesIn(text: string): Generator<string> {
  let start = 0;
  for (const end of sentenceEnds(text)) {
    const sentence = oneLine(text.slice(start, (start = end)));
    if (/[\p{L}\p{N}]/u.test(sentence)) yield sentence;
  }
}

function* capped(row: string, owner = ''): Generator<string> {
  let start = 0;
  for (const end of cappedEnds(row, MAX_SENTENCE))
    yield (start > 0 ? owner : '') + row.slice(start, (start = end)).trim();
}

/** Each sentence or line. A row of a Markdown table gets its header's labels. */
function* proseRows(text: string): Generator<string> {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const cellsOf = (line: string): string[] =>
    line
      .replace(/^\||\|$/g, '')
      .split('|')
      .map((cell) => oneLine(cell));
  const isRule = (line = ''): boolean => line.length <= MAX_SENTENCE && RULE.test(line);
  let header: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (isRule(line)) continue;
    const cells = cellsOf(line);
    if (isRule(lines[index + 1])) header = cells;
    else if (line.includes('|') && cells.length === header.length)
      yield* capped(
        cells.flatMap((cell, at) => (cell ? (header[at] ? `${header[at]}: ${cell}` : cell) : [])).join(' | '),
      );
    else yield* sentencesIn(line);
    if (!line.includes('|')) header = [];
  }
}

const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null;

/** A record's fields, with those of the objects inside it as `address.city`. A list of plain values is one field. */
function* fieldsOf(value: unknown, path: string, depth: number): Generator<[path: string, value: unknown]> {
  if (depth > MAX_DEPTH) yield [path, '(nested too deep to show)'];
  else if (isObject(value))
    for (const [key, field] of Object.entries(value)) yield* fieldsOf(field, path ? `${path}.${key}` : key, depth + 1);
  else if (Array.isArray(value) && !value.every(isPlain)) yield [path, value];
  else
    yield [
      path,
      [value]
        .flat()
        .map((item) => String(item ?? 'empty'))
        .join(', ') || 'empty',
    ];
}

/** One row for each record. What lies in a record is led by that record's first fields, so that it names its subject. */
function* recordRows(value: unknown, owner: string, depth: number): Generator<string> {
  if (Array.isArray(value) && depth <= MAX_DEPTH && (depth === 0 || !value.every(isPlain))) {
    for (const item of value) yield* recordRows(item, owner, depth + 1);
    return;
  }
  const fields = [...fieldsOf(value, '', depth)];
  const isShort = (field: unknown): boolean => typeof field === 'string' && field.length <= MAX_FIELD;
  const own = fields
    .filter(([, field]) => isShort(field))
    .map(([path, field]) => oneLine(path ? `${path}: ${field}` : `${field}`));
  let size = 0;
  const subject = own.slice(0, 2).filter(({ length }) => (size += length) <= MAX_OWNER);
  const inner = owner + subject.map((field) => `${field} | `).join('');
  if (own.length > 0) yield* capped(owner + own.join(' | '), inner);
  for (const [path, field] of fields.filter(([, one]) => !isShort(one))) {
    const lead = path ? `${inner}${oneLine(path, MAX_OWNER)}: ` : inner;
    if (typeof field !== 'string') yield* recordRows(field, lead, depth + 1);
    else for (const row of proseRows(field)) yield lead + row;
  }
}
