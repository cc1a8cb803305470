import { oneLine } from '../../domain/text/printable';
import { MAX_LABEL } from '../limits';

export interface Row {
  /** The cells that hold something, by column. */
  cells: Map<number, string>;
  /** By column, the exact numbers behind cells that a spreadsheet shows rounded or formatted. */
  values?: Map<number, number>;
  /** As a spreadsheet numbers it, counting empty rows. */
  number: number;
  /** The document itself says that this row is a header. */
  isHeader?: boolean;
}

const NUMERIC = /^[^\p{L}]*\d[^\p{L}]*[kmb]?$/iu;
const PERIOD = /^(?:19|20)\d\d(?:[-/]\d\d){0,2}$/;

export function rowOf(texts: Iterable<[number, string]>, number: number): Row {
  const cells = [...texts].map(([column, text]) => [column, text.replace(/\s+/g, ' ').trim()] as const);
  return { cells: new Map(cells.filter(([, text]) => text)), number };
}

export interface LabelledRow {
  row: Row;
  isHeader: boolean;
  /** The header in force, by column: one object for all the rows of a table, and empty where it has no clear one. */
  labels: Map<number, string>;
}

/**
 * A line for each row, as `header: value | header: value`, so that a row keeps its meaning in any passage. Titles,
 * headers and the rows of a table with no clear header are just their cells.
 */
export function* tableLines(rows: LabelledRow[]): Generator<{ text: string; number: number }> {
  for (const { row, isHeader, labels } of rows) {
    const cells = [...row.cells].map(([column, text]) => {
      const label = isHeader || (row.cells.size === 1 && column === 0) ? undefined : labels.get(column);
      return label ? `${label.replace(/:$/, '')}: ${text}` : text;
    });
    yield { text: cells.join(' | '), number: row.number };
  }
}

/** The rows that hold something, each with its header. Both the text and the tables for queries are made of these. */
export function* labelRows(allRows: Row[]): Generator<LabelledRow> {
  const rows = allRows.filter(({ cells }) => cells.size > 0);
  let labels = new Map<number, string>();
  let searching = true;
  for (const [index, row] of rows.entries()) {
    const before = rows[index - 1];
    // A sheet may hold a second table, below an empty row.
    if (before && row.number > before.number + 1 && hasFigures(before)) searching = true;
    const isHeader = row.isHeader || (searching && looksLikeHeader(row, rows.slice(index + 1, index + 11)));
    if (isHeader) labels = new Map([...row.cells].map(([column, text]) => [column, oneLine(text, MAX_LABEL)]));
    if (isHeader || (row.cells.size > 1 && (labels.size > 0 || index > 10))) searching = false;

    yield { row, isHeader, labels };
    if (!isHeader && row.cells.size > 2 && row.cells.size >= (rows[index + 1]?.cells.size ?? 0)) searching = false;
  }
}

function looksLikeHeader(row: Row, below: Row[]): boolean {
  const width = Math.max(0, ...below.map(({ cells }) => cells.size));
  if (width < 2 || row.cells.size < Math.max(2, width * 0.7) || hasFigures(row)) return false;
  const texts = [...row.cells.values()];
  if (texts.some((text) => text.length > 150)) return false;
  if (texts.some((text) => text.length === 10 && PERIOD.test(text)) && !below.some(hasFigures)) return false;
  // Two columns of words are more often names and values than a table with a header.
  return width > 2 || below.every(hasFigures);
}

function hasFigures({ cells }: Row): boolean {
  return [...cells.values()].some((text) => text.length < 40 && NUMERIC.test(text) && !PERIOD.test(text));
}
