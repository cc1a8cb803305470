// A table row as moot's readers write it: cells between bars, each perhaps after its own header.
import type { Figure } from './figure';
import { labelsIn } from './labels';
import type { Notation } from './notation';
import { soleYear } from './periods';
import { readFigures } from './read';
import { isDuration } from './vocabulary';

export interface Cell {
  start: number;
  end: number;
  header: string;
  /** Without the `header: ` that a row may carry. */
  content: string;
  /** It holds an amount or a dash, and no prose. */
  isValue: boolean;
}

const IS_AMOUNT = /^[^\p{L}\d]*(?:\p{L}{1,4}[^\p{L}\d]*)?\d[^\p{L}]*(?:\p{L}{1,9}\.?[ )]*){0,2}[€%]?$/u;
const IS_EMPTY = /^[$€£ ]*(?:[-–—]+|n\/?[am]|nil)[ %]*$/i;
const MAX_VALUE = 40;

/** A PDF's close columns may share a cell: "(221) (331) 199". This puts a bar in place of each such space. */
export function partCells(row: string, groupsByComma: boolean): string {
  if (!row.includes('|')) return row;
  const gap = groupsByComma ? /(?<=[\d)%—]) (?=[($\d—])(?!\([\d.]+%\))/g : /(?<=[)%—]) (?=[($\d—])|(?<=\d) (?=[$—])/g;
  return row.replace(/(?<=\|)[^|\p{L}]+(?=\||$)/gu, (cell) => cell.replace(gap, '|'));
}

/** Empty for a sentence. A cell takes the headers of each header row that has as many columns, or spans them evenly. */
export function cellsOf(text: string, headerRows: string[] = []): Cell[] {
  const pieces = [...text.matchAll(/[^|]+/g)].filter(([piece]) => piece.trim());
  const cells = pieces.map(({ 0: piece, index: start }): Cell => {
    const colon = piece.lastIndexOf(': ');
    const content = piece.slice(colon + 1).trim();
    const isValue = content.length <= MAX_VALUE && (IS_AMOUNT.test(content) || IS_EMPTY.test(content));
    return { start, end: start + piece.length, header: piece.slice(0, Math.max(0, colon)).trim(), content, isValue };
  });
  if (cells.length === 1 && isSentence(text) && !(cells[0]?.header && cells[0].isValue)) return [];
  const isLabelled = cells[0] !== undefined && (!cells[0].isValue || /^\d{4}$/.test(cells[0].content));
  const values = isLabelled ? cells.slice(1) : cells;
  for (const row of new Set(headerRows)) {
    const headers = row.split('|').filter((header) => header.trim());
    const isDated = headers.every((header) => soleYear(header) !== undefined);
    const span = isDated ? values.length / headers.length : 1;
    // Two years over four columns may be two over each, but over two more they may be a change and its percentage.
    const fits = isDated
      ? span === 1 || (Number.isInteger(span) && repeats(values, span))
      : [0, 1].includes(headers.length - values.length);
    if (!fits || (headers.length > values.length && soleYear(headers[0] ?? '') !== undefined)) continue;
    const own = headers.slice(-values.length / span);
    values.forEach((cell, index) => (cell.header = `${cell.header} ${own[Math.floor(index / span)]}`.trim()));
  }
  return cells;
}

function repeats(cells: Cell[], every: number): boolean {
  return cells.every(({ header }, index) => header !== '' && header === cells[index % every]?.header);
}

/** A row with no amounts. Years, "$000" and "12 months" are headings. */
export function isHeaderRow(line: string, notation: Notation): boolean {
  const amounts = cellsOf(line).flatMap(({ content, isValue }) => {
    return isValue
      ? readFigures(content.replace(/^(?:19|20)\d\d /, '').replace(/\b000\b(?<![\d],000)/, ''), notation)
      : [];
  });
  return line.includes('|') && amounts.every(({ unit }) => isDuration(unit));
}

/** In a spreadsheet, an amount of 1950 has no comma to tell it from a year. Nor has "2000 customers". */
export function yearlikeAmounts(text: string, cells: Cell[], notation: Notation): Figure[] {
  return labelsIn(text).flatMap(({ text: digits, start, end }) => {
    if (!/^\d{4}$/.test(digits)) return [];
    const [figure] = readFigures(`1${text.slice(end, end + 30)}`, notation);
    const cell = cells.find((one) => one.start <= start && end <= one.end && one.content.replace(/^-/, '') === digits);
    const isAmount = cell
      ? (cell.start > 0 || cell.header !== '') && !/year|date|fy|period/i.test(cell.header.replace(/fy ?\d+/i, ''))
      : figure?.counts || figure?.unit;
    if (!figure || !isAmount) return [];
    return [{ ...figure, value: Number(digits), text: digits, start, end, negative: cell?.content[0] === '-' }];
  });
}

export function isSentence(text: string): boolean {
  return /[.!?。;]["'”)]?$/.test(text.trim()) || (text.match(/\p{L}+/gu)?.length ?? 0) > 12;
}
