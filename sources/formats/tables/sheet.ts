import { MAX_CELLS } from '../../limits';
import { isFigure, type Row } from './row';
import type { Writer } from '../writer';

/** Rows count from 1 and columns from 0. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** A worksheet, from XLSX or ODS. */
export interface Sheet {
  title: string;
  hidden: boolean;
  rows: Row[];
  merges: Area[];
  hiddenColumns: Set<number>;
  comments: { row: number; column: number; text: string; author?: string }[];
}

const MAX_SPAN = 1000;

export function writeSheet(writer: Writer, sheet: Sheet, isOnlySheet: boolean): void {
  const { title, hidden, rows, hiddenColumns } = sheet;
  const label = `sheet ${title}`;
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  merge(byNumber, sheet.merges);
  if (hidden && rows.length > 0) writer.notices.add('hiddenSheet', title);
  const filled = new Set<number>();
  if (hiddenColumns.size > 0) for (const { cells } of rows) for (const column of cells.keys()) filled.add(column);
  for (const column of hiddenColumns)
    if (filled.has(column)) writer.notices.add('hiddenColumn', `${label}, column ${lettersOf(column)}`);
  for (const { row, column, text, author } of sheet.comments) {
    const [name] = byNumber.get(row)?.cells.values() ?? [];
    writer.comment(text, author, `${lettersOf(column)}${row}${name ? ` (${name})` : ''}`);
  }
  writer.status = hidden ? 'hidden sheet' : undefined;
  writer.sheet(hidden ? `${label} (hidden)` : label, rows, { sheet: isOnlySheet ? '' : title, hiddenColumns });
}

/** A name holds for every row that it is merged over. A figure must count only once. */
function merge(rows: Map<number, Row>, merges: Area[]): void {
  const changed = new Set<Row>();
  let steps = 0;
  for (const { top, left, bottom, right } of merges) {
    const text = rows.get(top)?.cells.get(left);
    const columns = Math.min(MAX_SPAN, right - left + 1);
    for (let number = top; text && number <= bottom && (steps += columns) < MAX_CELLS * 5; number++) {
      const row = rows.get(number);
      // A merged cell can still hold the values that it covers, which nobody sees.
      for (let column = left + Number(number === top); column < left + columns; column++) {
        row?.cells.delete(column);
        row?.values?.delete(column);
      }
      if (!row?.cells.size || (number > top && isFigure(text))) continue;
      if (number > top) changed.add(row);
      row.cells.set(left, text);
      if (columns > 1) (row.spans ??= new Map()).set(left, columns);
    }
  }
  for (const row of changed) row.cells = new Map([...row.cells].sort(([a], [b]) => a - b));
}

function lettersOf(column: number): string {
  return (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
}
