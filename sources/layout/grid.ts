import type { Line } from './lines';
import { isFigure, type Phrase, phrasesOf, withoutNotes, YEAR } from './phrases';
import { rightOf } from './piece';

/** In multiples of the font's size. */
const MAX_ROW_STEP = 5;
const MAX_LINES_BETWEEN = 5;

export interface Column {
  left: number;
  right: number;
  hasFigures: boolean;
}

/** Rows with figures that line up. */
export interface Grid {
  /** Indexes of the page's lines. Subheads may stand between them. */
  rows: number[];
  /** Left to right, without the rows' own labels. */
  columns: Column[];
}

export function gridsOf(lines: Line[]): Grid[] {
  const grids: Grid[] = [];
  let rows: number[] = [];
  const close = (): void => {
    if (rows.length > 0) grids.push({ rows, columns: columnsOf(rows.map((at) => lines[at] as Line)) });
    rows = [];
  };
  lines.forEach((line, at) => {
    if (!isRow(line, rows.at(-1) === at - 1)) return;
    if (rows.length > 0 && !goesOn(lines, rows, at)) close();
    rows.push(at);
  });
  close();
  return grids;
}

/** The cells after the row's own label. A total may have no label. */
export function valuesOf(line: Line): Line {
  return line[0] && isFigure(line[0]) && !YEAR.test(line[0].text) && line.every(isFigure) ? line : line.slice(1);
}

/** The column that a cell stands in, or -1. */
export function columnOf(columns: Column[], cell: Phrase): number {
  return columns.findIndex(({ left, right }) => cell.x < right && rightOf(cell) > left);
}

/** The columns that a stretch from side to side reaches into. */
export function overlapped(columns: Pick<Column, 'left' | 'right'>[], left: number, right: number): number[] {
  return columns.flatMap((column, at) => (Math.min(right, column.right) > Math.max(left, column.left) ? [at] : []));
}

/** Cells that stand so close that they were taken for one phrase. */
export function apart(cell: Phrase, columns: Column[]): Phrase[] {
  if (overlapped(columns, cell.x, rightOf(cell)).length < 2) return [cell];
  const parts = phrasesOf(cell.words, 0.45);
  const homes = parts.map((part) => overlapped(columns, part.x, rightOf(part)));
  return homes.every((home, at) => home.length === 1 && home[0] !== homes[at - 1]?.[0]) ? parts : [cell];
}

function isRow(line: Line, followsRow: boolean): boolean {
  const figures = (line.length > 1 ? valuesOf(line) : []).filter(isFigure).map(({ text }) => withoutNotes(text));
  if (figures.every((text) => !/\d/.test(text)) && figures.length < line.length - 1) return false;
  if (!figures.every((text) => YEAR.test(text))) return true;
  // Among rows, 1980 and 2040 are amounts, and one year is a date. Years that follow each other head a new table.
  const years = figures.map((text) => parseInt(text));
  const inTurn = years.length > 1 && years.every((year, at) => Math.abs(year - (years[at - 1] ?? year)) <= 2);
  return followsRow && years.length > 0 && !inTurn && !line.every(isFigure);
}

/** Whether only subheads and wrapped cells stand between a grid's last row and the line `at`. */
function goesOn(lines: Line[], rows: number[], at: number): boolean {
  const last = rows.at(-1) as number;
  if (at - last - 1 > MAX_LINES_BETWEEN) return false;
  const columns = columnsOf([...rows.slice(-20), at].map((row) => lines[row] as Line));
  const figuresBegin = columns.find(({ hasFigures }) => hasFigures)?.left ?? Infinity;
  for (let index = last + 1; index <= at; index++) {
    const [line, above] = [lines[index] as Line, lines[index - 1]?.[0] as Phrase];
    const first = line[0] as Phrase;
    const step = (above.y - first.y) / Math.max(first.size, above.size);
    if (step < -1 || step > MAX_ROW_STEP) return false;
    if (index === at || line.every((cell) => rightOf(cell) < figuresBegin - cell.size)) continue;
    const isLongSubhead = line.length === 1 && first.x < (columns[0]?.left ?? 0) - 10 * first.size && step < 2;
    const isWrapped = line.every((cell) => columns[columnOf(columns, cell)]?.hasFigures === false);
    if (!isWrapped && (!isLongSubhead || /\.$|\b(?:19|20)\d\d\b.*:$/.test(first.text))) return false;
  }
  return true;
}

/** Where the rows' cells overlap from side to side. The fullest rows come first, and a cell across two is passed over. */
function columnsOf(rows: Line[]): Column[] {
  const groups: { left: number; right: number; cells: Phrase[]; rows: Set<Line> }[] = [];
  for (const row of rows.map(valuesOf).sort((a, b) => b.length - a.length)) {
    for (const cell of row) {
      // A centred dash or a percentage can just miss the figures above it, and still be in their column.
      const reached = (slack: number): typeof groups =>
        overlapped(groups, cell.x - slack, rightOf(cell) + slack).flatMap((at) => groups[at] ?? []);
      const fresh = { left: cell.x, right: rightOf(cell), cells: [] as Phrase[], rows: new Set<Line>() };
      const near = reached(0).length > 0 ? reached(0) : reached(0.6 * cell.size).filter((one) => !one.rows.has(row));
      const [group = fresh, another] = near;
      if (another) continue;
      if (group === fresh) groups.push(group);
      group.left = Math.min(group.left, cell.x);
      group.right = Math.max(group.right, rightOf(cell));
      group.cells.push(cell);
      group.rows.add(row);
    }
  }
  return groups
    .sort((a, b) => a.left - b.left)
    .map(({ left, right, cells }) => ({ left, right, hasFigures: cells.filter(isFigure).length > cells.length / 2 }));
}
