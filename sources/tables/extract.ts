import type { Cell, Table } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import type { LabelledRow, Row } from '../formats/table';
import { MAX_LABEL } from '../limits';
import { typedColumns } from './columns';

/** SQLite's own limit. */
const MAX_COLUMNS = 2000;
/** A sheet with fewer than one cell in this many filled is a layout, and its grid could be far larger than its file. */
const MAX_SPARSENESS = 50;
const TOTAL = String.raw`(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|итого|[合小总總総][計计])`;
const IS_TOTAL = new RegExp(String.raw`(?:^|\s)${TOTAL}:?$|^(?:grand |sub-? ?)total\b`, 'i');
const NAMES_TOTAL = new RegExp(String.raw`(?:^|\s)${TOTAL}(?:$|[\s:])`, 'i');

export interface Origin {
  /** The sheet's name, where a workbook has several. */
  sheet?: string;
  title?: string;
  /** A sheet is a table even with no header. In a document, that would more likely be a layout. */
  isSheet?: boolean;
  /** The file is of a kind in which 1.302 more often means 1302, as a CSV with semicolons is. */
  pointGroups?: boolean;
}

/** A table for queries from each run of rows that share a header. */
export function tablesOf(rows: LabelledRow[], origin: Origin): Table[] {
  const bodies = new Map<Map<number, string>, Row[]>();
  for (const { row, isHeader, labels } of rows) {
    if (!isHeader)
      bodies
        .set(labels, bodies.get(labels) ?? [])
        .get(labels)
        ?.push(row);
  }
  const hasHeader = [...bodies.keys()].some(({ size }) => size > 0);
  const opening = rows[0]?.row.cells.size === 1 && !rows[0].isHeader ? [...rows[0].row.cells.values()][0] : '';
  const title = oneLine(opening || (origin.title ?? ''), MAX_LABEL);
  return [...bodies].flatMap(([labels, body]) => {
    const records = withoutRemarks(body, labels.size > 0);
    const isTable = labels.size > 0 ? records.length > 0 : origin.isSheet && !hasHeader && records.length > 1;
    return (isTable && tableOf(labels, records, { ...origin, title })) || [];
  });
}

/** A lone cell is a title or a footnote, unless it stands among the rows. */
function withoutRemarks(rows: Row[], hasHeader: boolean): Row[] {
  if (rows.every(({ cells }) => cells.size === 1)) return rows;
  const isFull = ({ cells }: Row): boolean => cells.size > 1;
  const [first, last] = [hasHeader ? 0 : rows.findIndex(isFull), rows.findLastIndex(isFull)];
  const lastNumber = rows[last]?.number ?? 0;
  const follows = (row: Row, at: number): boolean =>
    row.number - lastNumber === at - last && [...row.cells.values()].every((text) => !/[:.]( |$)|^\*/.test(text));
  return rows.filter((row, at) => at >= first && (at <= last || follows(row, at)));
}

function tableOf(labels: Map<number, string>, body: Row[], origin: Origin): Table | undefined {
  const used = new Set(labels.keys());
  for (const { cells } of body) for (const column of cells.keys()) used.add(column);
  const filled = body.reduce((sum, { cells }) => sum + cells.size, 0);
  if (used.size > MAX_COLUMNS || used.size * body.length > filled * MAX_SPARSENESS) return undefined;

  const places = [...used].sort((a, b) => a - b);
  const typed = typedColumns(body, places, origin.pointGroups);
  const all = body.map((_, at) => typed.map(({ cells }) => cells[at] ?? null));
  const names = body.map(({ cells }) => [...cells.values()][0] ?? '');
  const totals = totalsAmong(all, names);
  const doubtful = names.find((name, at) => !totals.has(at) && NAMES_TOTAL.test(name));
  const notes = [
    totals.size > 0 && `Rows of totals are left out (${totals.size}).`,
    doubtful && `Rows such as "${oneLine(doubtful, 40)}" may add up other rows: keep them out of sums.`,
  ];
  return {
    sheet: origin.sheet ?? '',
    title: origin.title ?? '',
    columns: typed.map(({ type, note }, at) => ({ header: labels.get(places[at] ?? -1) ?? '', type, note })),
    rows: all.filter((_, at) => !totals.has(at)),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** Rows that are called a total and do add up those above. Left in, they would double every sum. */
function totalsAmong(rows: Cell[][], names: string[]): Set<number> {
  const totals = new Set<number>();
  const overall: number[] = [];
  let sinceLast: number[] = [];
  rows.forEach((row, at) => {
    const addsUp = (sums: number[]): boolean =>
      row.some(
        (cell, column) => typeof cell === 'number' && Math.abs(cell - (sums[column] ?? NaN)) < Math.abs(cell) / 200,
      );
    if (IS_TOTAL.test(names[at] ?? '') && (addsUp(overall) || addsUp(sinceLast))) {
      totals.add(at);
      sinceLast = [];
      return;
    }
    row.forEach((cell, column) => {
      if (typeof cell === 'number') for (const sums of [overall, sinceLast]) sums[column] = (sums[column] ?? 0) + cell;
    });
  });
  return totals;
}
