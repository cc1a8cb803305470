import { CsvError, type Options, parse } from 'csv-parse/sync';
import { InputError } from '../../../domain/errors';
import { MAX_COLUMNS, MAX_ROWS, MAX_CELLS, tooManyCells } from '../../limits';
import type { ReadDocument } from '../../read';
import { type Row, rowOf } from './table';
import { Writer } from '../writer';

/** On a tie the earlier wins: a file with semicolons has commas in its numbers. */
const DELIMITERS = ['\t', ';', ',', '|'];
const LENIENT: Options = { relax_column_count: true, relax_quotes: true, ltrim: true, record_delimiter: '\n' };

export function readCsv(written: string, name: string): ReadDocument {
  // A table pasted from a chat comes with its code fence.
  const text = written.startsWith('```') ? written.replace(/^```\w*$/gm, '') : written;
  const delimiter = delimiterOf(text);
  refuseTooLarge(text, delimiter, name);
  const rows: Row[] = [];
  eachCsvRow(text, name, (cells) => rows.push({ ...rowOf(cells.entries(), rows.length + 1), width: cells.length }));
  const writer = new Writer(name);
  writer.sheet('', rows, { pointGroups: delimiter === ';' });
  return writer.result();
}

/** Counts before parsing, which takes twenty times as long. */
function refuseTooLarge(text: string, delimiter: string, name: string): void {
  const cell = new RegExp(`"[^"]*"[^${delimiter}\\n]*|[^${delimiter}\\n]+`, 'g');
  for (let cells = 0; cell.test(text);) if (++cells > MAX_CELLS) throw tooManyCells(name);
  for (let [lines, at] = [0, 0]; (at = text.indexOf('\n', at) + 1);) {
    if (++lines > MAX_ROWS)
      throw new InputError(`${name} is over the limit of ${MAX_ROWS.toLocaleString('en-US')} lines: split it.`);
  }
}

/** `line` is where the row begins. */
export function eachCsvRow(text: string, name: string, onRow: (cells: string[], line: number) => void): void {
  const [hint = '', declared] = /^"?sep=(.)"?\n/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  const delimiter = declared ?? delimiterOf(body);
  let linesRead = 0;
  const nextLine = (): number => linesRead + (hint ? 2 : 1);
  const take = (cells: string[], { lines }: { lines: number }): null => {
    if (cells.length > MAX_COLUMNS)
      throw new InputError(`${name}, line ${lines}: a row has over ${MAX_COLUMNS} cells.`);
    onRow(cells, nextLine());
    linesRead = lines;
    return null;
  };
  try {
    parse(body, { ...LENIENT, delimiter, ltrim: delimiter !== '\t', on_record: take });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(
      `${name}, line ${nextLine()}: a quote mark opens a cell and does not close it. Close or double it.`,
    );
  }
}

/** The one that gives the most of the first rows the same number of cells. */
function delimiterOf(text: string): string {
  const lines = text
    .slice(0, 100_000)
    .replace(/"[^"]*"/g, 'x')
    .split('\n')
    .slice(0, 100);
  const scores = DELIMITERS.map((delimiter) => {
    const widths = lines.map((line) => line.split(delimiter).length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  const best = Math.max(...scores);
  return (best > 0 && DELIMITERS[scores.indexOf(best)]) || ',';
}
