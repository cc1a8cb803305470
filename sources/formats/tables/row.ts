import { parseAmount } from '../../tables/numbers';

export interface Row {
  /** The cells that hold something, by column, from left to right. */
  cells: Map<number, string>;
  /** By column, the exact numbers behind cells that a spreadsheet shows rounded or formatted. */
  values?: Map<number, number>;
  /** By its first column, how many columns a merged cell covers. */
  spans?: Map<number, number>;
  /** As a spreadsheet numbers it, counting empty rows. */
  number: number;
  /** In a CSV, how many cells the line has, empty ones included. */
  width?: number;
  /** The document itself says that this row is a header. */
  isHeader?: boolean;
  hidden?: boolean;
}

const NUMERIC = /^[^\p{L}]*\d[^\p{L}]*[kmb]?$/iu;
/** Alone, or with a footnote or a unit: "2024", "2024/25", "2024 €m". */
export const YEAR =
  /^(?:19|20)\d\d(?:[-–/](?:19|20)\d\d)?(?: ?\(\w{1,2}\)| ?\[?\^\w\]?|\*+|B| \(?(?:%|[A-Z]{0,3}\p{Sc} ?(?:[kmb]n?|['’]?000s?)?)\)?)?$/iu;
export const DATE =
  /^(?:(?:19|20)\d\d(?:[-/]\d\d?|([-/.])\d\d?\1\d\d?)|\d\d?([-/.])\d\d?\2\d{2,4}|\d\d?[-/](?:19|20)\d\d)(?: \d\d:\d\d)?$/;
/** Digits that name a column, as "31-60", "90+" and "$'000" do. */
const BAND =
  /^(?:\p{Sc}?\d[\d.,]*[%k]? ?[-–] ?\p{Sc}?\d[\d.,]*[%k]?|[<>≤≥] ?\p{Sc}?[\d.,]+[%k]?|\d+%?\+|\(?(?:[A-Z]{0,3}\p{Sc}|[A-Z]{3})? ?['’,]?000(?:['’]?s)?\)?)$/u;

export function rowOf(texts: Iterable<[number, string]>, number: number): Row {
  const cells = new Map<number, string>();
  for (const [column, written] of texts) {
    const text = /[^\S ]| {2}/.test(written) ? written.replace(/\s+/g, ' ').trim() : written.trim();
    if (text) cells.set(column, text);
  }
  return { cells, number };
}

/** An amount, as opposed to a word, a year, a date or a range. */
export function isFigure(text: string): boolean {
  if (text.length >= 40 || !(NUMERIC.test(text) || parseAmount(text))) return false;
  return !YEAR.test(text) && !DATE.test(text) && !BAND.test(text);
}

export function hasFigures({ cells }: Row): boolean {
  for (const text of cells.values()) if (isFigure(text)) return true;
  return false;
}

export function firstColumn({ cells }: Row): number {
  return cells.keys().next().value ?? 0;
}

/** The columns that the cell which starts at `column` covers. */
export function covered({ spans }: Row, column: number): number[] {
  return Array.from({ length: spans?.get(column) ?? 1 }, (_, at) => column + at);
}

/** The row's text in every column, with a merged cell repeated across its columns. */
export function spread(row: Row): Map<number, string> {
  if (!row.spans?.size) return row.cells;
  return new Map([...row.cells].flatMap(([column, text]) => covered(row, column).map((at) => [at, text] as const)));
}
