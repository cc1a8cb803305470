import { MAX_CELLS, tooManyCells } from '../../limits';
import { isFigure, type Row, rowOf } from './row';

const MAX_SPAN = 100;
const BEFORE_FIGURE = /^(?:[A-Z]{0,2}\p{Sc} ?\(?|\(\p{Sc}?)$/u;
const AFTER_FIGURE = /^(?:\)%?|%\)?)$/;

interface Merge {
  columns?: number;
  rows?: number;
  /** The cell is the lower part of the one above it. */
  continues?: boolean;
}

/** Lays the cells of a document's table out in columns, as they come. */
export class Grid {
  readonly rows: Row[] = [];
  private cells: [number, string][] = [];
  private spans = new Map<number, number>();
  private column = 0;
  /** By column, the latest cell that began there, and the last row that it reaches. */
  private readonly above = new Map<number, { text: string; columns: number; lastRow: number }>();

  private placed = 0;

  constructor(private readonly name: string) {}

  cell(written: string, merge: Merge = {}): void {
    this.fillFromAbove();
    const limited = (span = 1): number => Math.max(1, Math.floor(span) || 1);
    const columns = Math.min(MAX_SPAN, limited(merge.columns));
    const text = merge.continues ? (this.above.get(this.column)?.text ?? '') : written;
    // A name holds for every row that it is merged over. A figure must count only once.
    const repeated = isFigure(text.trim()) ? '' : text;
    this.above.set(this.column, { text: repeated, columns, lastRow: this.rows.length + limited(merge.rows) - 1 });
    this.place(text, columns);
  }

  /** Widens the cell before by one column. */
  extend(): void {
    const [start] = this.cells.at(-1) ?? [];
    if (start !== undefined) this.spans.set(start, ++this.column - start);
  }

  endRow(flags: Pick<Row, 'isHeader' | 'hidden'> = {}): void {
    this.fillFromAbove();
    const row = { ...rowOf(this.cells, this.rows.length + 1), spans: this.spans };
    joinSigns(row);
    for (const column of row.spans.keys()) if (!row.cells.has(column)) row.spans.delete(column);
    this.rows.push({
      ...row,
      hidden: flags.hidden,
      isHeader: flags.isHeader && (row.cells.size > 1 || (row.cells.size === 1 && !row.cells.has(0))),
    });
    [this.cells, this.spans, this.column] = [[], new Map(), 0];
  }

  private fillFromAbove(): void {
    for (let cell; (cell = this.above.get(this.column)) && cell.lastRow >= this.rows.length;)
      this.place(cell.text, cell.columns);
  }

  private place(text: string, columns: number): void {
    if ((this.placed += columns) > MAX_CELLS) throw tooManyCells(this.name);
    this.cells.push([this.column, text]);
    if (columns > 1) this.spans.set(this.column, columns);
    this.column += columns;
  }
}

/** Filings put the "$" and the ")" of "$(12)" in cells of their own. */
function joinSigns({ cells, spans }: Required<Pick<Row, 'cells' | 'spans'>>): void {
  let last: [number, string] | undefined;
  for (const [column, text] of [...cells]) {
    const [start = 0, before = ''] = last ?? [];
    const touches = last && start + (spans.get(start) ?? 1) === column;
    const opens = BEFORE_FIGURE.test(before) && /^[-−–—(]?\s?[\d.]|^[-–—]$/.test(text);
    const closes = AFTER_FIGURE.test(text) && /\d\)?$/.test(before) && (text !== '%' || isFigure(before));
    last = touches && (opens || closes) ? [start, before + text] : [column, text];
    if (last[0] === column) continue;
    cells.set(...last).delete(column);
    spans.set(start, column + (spans.get(column) ?? 1) - start);
  }
}
