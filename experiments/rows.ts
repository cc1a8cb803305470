import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { z } from 'zod';
import { statOf } from '../config/text-file';
import { parseDocument } from '../config/yaml/parse';
import { InputError, messageOf } from '../domain/errors';
import { decodeText } from '../sources/decode';
import { eachCsvRow } from '../sources/formats/tables/csv';

export type Row = Record<string, unknown>;

const MAX_MEGABYTES = 50;

/** Asked for in this way, a YAML value such as 1.10 or 007 stays as it was written. */
const scalar = z.union([z.string(), z.boolean(), z.null(), z.record(z.string(), z.unknown())]);
const yamlRowsSchema = z.array(z.record(z.string(), scalar.or(z.array(scalar.or(z.array(z.unknown()))))));

/** Names of columns match whatever their case and spacing. */
export const columnKey = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();

export function readDataFile(path: string, name: string): string {
  const stats = statOf(path);
  if (!stats?.isFile()) throw new InputError(`${name}: there is no such file: check the path`);
  if (stats.size > MAX_MEGABYTES * 1e6)
    throw new InputError(`${name}: over the limit of ${MAX_MEGABYTES} MB. Split it.`);
  return decodeText(
    readable(name, () => readFileSync(path)),
    name,
  );
}

export function requireJson(text: string, name: string): unknown {
  return readable(name, () => JSON.parse(text));
}

function readable<Value>(name: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${name}: cannot read this: ${messageOf(error)}`);
  }
}

/** The head is the first row that names the column `needed`: a title may stand above it. */
function csvRows(text: string, name: string, needed: string): Row[] {
  const filled: { cells: string[]; line: number }[] = [];
  eachCsvRow(text, name, (raw, line) => {
    const cells = raw.map((cell) => cell.trim());
    if (cells.some(Boolean)) filled.push({ cells, line });
  });
  const headAt = filled.findIndex(({ cells }) => cells.some((cell) => columnKey(cell) === columnKey(needed)));
  const [{ cells: head } = { cells: [] }, ...body] = filled.slice(Math.max(headAt, 0));
  const keys = head.map(columnKey);
  const twice = head.find((column, index) => column !== '' && keys.indexOf(columnKey(column)) !== index);
  if (twice !== undefined) throw new InputError(`${name}: two columns are called "${twice}". Rename one.`);

  return body
    .filter(({ cells }) => cells.some((cell, index) => cell !== head[index]))
    .map(({ cells, line }) => {
      if (headAt >= 0 && cells.slice(head.length).some(Boolean))
        throw new InputError(`${name}, line ${line}: more cells than columns. Put quotes round text with a comma.`);
      if (headAt >= 0 && cells.length === 1 && head.length > 1)
        throw new InputError(
          `${name}, line ${line}: one cell, where there are ${head.length} columns. Fill or remove it.`,
        );
      return Object.fromEntries(head.map((column, index) => [column, cells[index]]));
    });
}

function valueOf(text: string, name: string, needed: string): unknown {
  switch (extname(name).toLowerCase()) {
    case '.csv':
    case '.tsv':
      return csvRows(text, name, needed);
    case '.json':
      return requireJson(text, name);
    case '.jsonl':
    case '.ndjson':
      return text
        .split('\n')
        .flatMap((line, index) => (line.trim() ? [requireJson(line, `${name}, line ${index + 1}`)] : []));
    case '.yaml':
    case '.yml':
      return parseDocument(text, yamlRowsSchema, name);
    default:
      throw new InputError(`${name}: scenarios come as .csv, .tsv, .json, .jsonl or .yaml.`);
  }
}

/** `needed` is a column that every such file has. */
export function readRows(path: string, name: string, needed: string): Row[] {
  const rows = valueOf(readDataFile(path, name), name, needed);
  if (!Array.isArray(rows) || rows.length === 0) throw new InputError(`${name}: expected a list of scenarios.`);
  const odd = rows.findIndex((row) => typeof row !== 'object' || row === null || Array.isArray(row));
  if (odd >= 0) throw new InputError(`${name}, scenario ${odd + 1}: expected named fields, such as "question".`);
  return rows as Row[];
}
