import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { statOf } from '../config/text-file';
import { parseDocument } from '../config/yaml';
import { InputError, messageOf } from '../domain/errors';
import { decodeText } from '../sources/decode';

export type Row = Record<string, unknown>;

const MAX_MEGABYTES = 50;
const DELIMITERS = [',', ';', '\t'];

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

export function parseJson(text: string, name: string): unknown {
  return readable(name, () => JSON.parse(text));
}

function readable<Value>(name: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${name}: cannot read this: ${messageOf(error)}`);
  }
}

function csvRows(text: string, name: string): unknown[] {
  const head = text.trimStart().split('\n', 1)[0] ?? '';
  const delimiter = DELIMITERS.reduce((best, mark) =>
    head.split(mark).length > head.split(best).length ? mark : best,
  );
  const columns = (names: string[]): string[] => {
    const twice = names.find((column, index) => column !== '' && names.indexOf(column) !== index);
    if (twice !== undefined) throw new Error(`two columns are called "${twice}"`);
    return names;
  };
  const lenient = { skip_empty_lines: true, skip_records_with_empty_values: true, relax_quotes: true, trim: true };
  return readable(name, () => parse(text, { columns, delimiter, ...lenient }));
}

function valueOf(text: string, name: string): unknown {
  switch (extname(name).toLowerCase()) {
    case '.csv':
    case '.tsv':
      return csvRows(text, name);
    case '.json':
      return parseJson(text, name);
    case '.jsonl':
    case '.ndjson':
      return text
        .split('\n')
        .flatMap((line, index) => (line.trim() ? [parseJson(line, `${name}, line ${index + 1}`)] : []));
    case '.yaml':
    case '.yml':
      return parseDocument(text, z.array(z.record(z.string(), z.unknown())), name);
    default:
      throw new InputError(`${name}: scenarios come as .csv, .tsv, .json, .jsonl or .yaml.`);
  }
}

export function readRows(path: string, name: string): Row[] {
  const rows = valueOf(readDataFile(path, name), name);
  if (!Array.isArray(rows) || rows.length === 0) throw new InputError(`${name}: expected a list of scenarios.`);
  const odd = rows.findIndex((row) => typeof row !== 'object' || row === null || Array.isArray(row));
  if (odd >= 0) throw new InputError(`${name}, scenario ${odd + 1}: expected named fields, such as "question".`);
  return rows as Row[];
}
