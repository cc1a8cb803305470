import type { Cell, Table } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import type { LabelledRow, Row } from '../formats/tables/table';
import { hasFigures } from '../formats/tables/row';
import { MAX_LABEL } from '../limits';
import { typedColumns } from './columns';

/** SQLite's own limit. */
const MAX_COLUMNS = 2000;
/** A sheet with fewer than one cell in this many filled is a layout, and its grid could be far larger than its file. */
const MAX_SPARSENESS = 50;
const TOTAL = String.raw`(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|итого|[合小总總総][計计])`;
const IS_TOTAL = new RegExp(String.raw`(?:^|\s)${TOTAL}:?$|^(?:grand |sub-? ?)total\b`, 'i');
const NAMES_TOTAL = new RegExp(String.raw`(?:^|\s)${TOTAL}(?:$|[\s:])`, 'i');

const [HIDDEN, RAGGED] = ['Hidden rows', 'Rows with more cells than the header'];

export interface Origin {
  /** The sheet's name, where a workbook has several. */
  sheet?: string;
  title?: string;
  /** A sheet is a table even with no header. In a document, that would more likely be a layout. */
  isSheet?: boolean;
  /** The file is of a kind in which 1.302 more often means 1302, as a CSV with semicolons is. */
  pointGroups?: boolean;
  hiddenColumns?: Set<number>;
}

/** A table for queries from each run of rows that share a header. */
export function tablesOf(rows: LabelledRow[], origin: Origin): Table[] {
  const bodies = new Map<Map<number, string>, { title: string; rows: Row[]; leftOut: Map<string, number> }>();
  let lastTitle = '';
  let header: ReturnType<typeof bodies.get>;
  for (const { row, isHeader, labels, doubt } of rows) {
    if (row.cells.size === 1 && labels.size === 0) lastTitle ||= [...row.cells.values()].join('');
    const body = bodies.get(labels) ?? { title: lastTitle, rows: [], leftOut: new Map<string, number>() };
    bodies.set(labels, body);
    if (isHeader) [header, lastTitle] = [body, ''];
    else if (doubt === 'ragged') header?.leftOut.set(RAGGED, (header.leftOut.get(RAGGED) ?? 0) + 1);
    else if (row.hidden) body.leftOut.set(HIDDEN, (body.leftOut.get(HIDDEN) ?? 0) + 1);
    else body.rows.push(row);
  }
  // Those with a header come first, so that a few figures above one do not take the file's name.
  const ordered = [...bodies].sort(([a], [b]) => Number(b.size > 0) - Number(a.size > 0));
  return ordered.flatMap(([labels, { title, rows: body, leftOut }]) => {
    const records = withoutRemarks(body, labels.size > 0);
    const isCoverSheet =
      origin.sheet && labels.size === 0 && !records.some((row) => row.cells.size > 1 || hasFigures(row));
    if (isCoverSheet) return [];
    const isTable = labels.size > 0 ? records.length > 0 : origin.isSheet && records.length > (header ? 2 : 1);
    const table =
      isTable && tableOf(labels, records, { ...origin, title: oneLine(title || (origin.title ?? ''), MAX_LABEL) });
    const notes = [...leftOut].map(([which, amount]) => `${which} are left out (${amount}).`);
    return table ? [{ ...table, notes: [...table.notes, ...notes] }] : [];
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
  // A header that is merged over several columns names only those that are filled.
  const used = new Set([...labels.keys()].filter((at) => !labels.get(at - 1)?.startsWith(labels.get(at) ?? '')));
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
    columns: typed.map(({ type, note }, at) => ({
      header: labels.get(places[at] ?? -1) ?? '',
      type,
      note: [origin.hiddenColumns?.has(places[at] ?? -1) && 'a hidden column', note].filter(Boolean).join('; '),
    })),
    rows: all.filter((cells, at) => !totals.has(at) && cells.some((cell) => cell !== null)),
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
