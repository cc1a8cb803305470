import { oneLine } from '../../domain/text/printable';
import type { Mark, Table } from '../../domain/evidence/source';
import { MAX_CHARACTERS, MAX_LABEL, tooLong } from '../limits';
import type { MarkedText } from '../snapshot';
import { type Origin, tablesOf } from '../tables/extract';
import { labelRows, type Row, rowOf, tableLines } from './table';

const ROWS_A_MARK = 25;

interface OpenTable {
  rows: Row[];
  cells: [number, string][];
  column: number;
  text: string;
}

/** Builds a snapshot's text and marks from paragraphs, headings and tables. */
export class Writer {
  private text = '';
  private readonly marks: Mark[] = [];
  private readonly tables: OpenTable[] = [];
  private readonly kept: Table[] = [];

  constructor(private readonly name: string) {}

  result(): MarkedText {
    return { text: this.text, marks: this.marks, tables: this.kept };
  }

  mark(label: string): void {
    this.marks.push({ label: oneLine(label, MAX_LABEL), start: this.text.length });
  }

  heading(text: string): void {
    if (text.trim() && this.tables.length === 0) this.mark(text);
    this.paragraph(text);
  }

  paragraph(text: string): void {
    if (!text.trim()) return;
    const table = this.tables.at(-1);
    if (table) table.text += `${text}\n`;
    else this.append(`${text.trimEnd()}\n\n`);
  }

  /** A spreadsheet's rows, with a mark for each stretch of a long one. */
  sheet(title: string, allRows: Row[], origin: Origin = {}): void {
    const rows = [...labelRows(allRows)];
    const stretches: { first: number; last: number; start: number }[] = [];
    let count = 0;
    for (const { text, number } of tableLines(rows)) {
      if (count++ % ROWS_A_MARK === 0) stretches.push({ first: number, last: number, start: this.text.length });
      Object.assign(stretches.at(-1) ?? {}, { last: number });
      this.append(`${text}\n`);
    }
    for (const { first, last, start } of stretches) {
      const label = [oneLine(title, MAX_LABEL), stretches.length > 1 && `rows ${first}-${last}`].filter(Boolean);
      if (label.length > 0) this.marks.push({ label: label.join(', '), start });
    }
    if (count > 0) this.append('\n');
    for (const table of tablesOf(rows, { isSheet: true, ...origin })) this.kept.push(table);
  }

  openTable(): void {
    this.tables.push({ rows: [], cells: [], column: 0, text: '' });
  }

  /** Steps over columns that a cell above still fills. */
  skipColumns(isFilled: (column: number) => boolean): number {
    const table = this.tables.at(-1);
    while (table && isFilled(table.column)) table.column++;
    return table?.column ?? 0;
  }

  closeCell(columns: number): void {
    const table = this.tables.at(-1);
    if (!table) return;
    table.cells.push([table.column, table.text]);
    table.column += columns;
    table.text = '';
  }

  closeRow(isHeader: boolean): void {
    const table = this.tables.at(-1);
    if (!table) return;
    const row = rowOf(table.cells, table.rows.length + 1);
    table.rows.push({ ...row, isHeader: isHeader && row.cells.size > 1 });
    Object.assign(table, { cells: [], column: 0 });
  }

  closeTable(): void {
    if (this.tables.at(-1)?.text) this.closeCell(1);
    this.closeRow(false);
    let lines = '';
    const rows = [...labelRows(this.tables.pop()?.rows ?? [])];
    for (const { text } of tableLines(rows)) {
      lines += `${text}\n`;
      if (lines.length > MAX_CHARACTERS) throw tooLong(this.name);
    }
    this.paragraph(lines);
    for (const table of tablesOf(rows, { title: this.marks.at(-1)?.label })) this.kept.push(table);
  }

  private append(text: string): void {
    this.text += text;
    if (this.text.length > MAX_CHARACTERS) throw tooLong(this.name);
  }
}

/** A raised footnote number or exponent is written `^2`, so that $10 and a raised 2 do not read as $102. */
export function asRaised(text: string): string {
  return /^[-−]?\d/.test(text) ? `^${text}` : text;
}
