import type { Mark, Table } from '../../domain/evidence/source';
import { count } from '../../domain/render/words';
import { oneLine } from '../../domain/text/printable';
import { MAX_CHARACTERS_A_FILE, MAX_LABEL, MAX_READ_CELLS, tooLong } from '../limits';
import type { ReadDocument } from '../read';
import { sentencesOf } from '../sentences';
import { type Origin, tablesOf } from '../tables/extract';
import { Line } from './line';
import { Notices } from './notices';
import { type LabelledRow, labelRows, type Row, sideBySide, tableLines } from './tables/table';

const ROWS_A_MARK = 25;
/** A table of up to this many cells is always written out. */
const SMALL_TABLE = 5000;
/** Of a table that is too large to read, the rows that are shown. */
const [FIRST_ROWS, LAST_ROWS] = [20, 3];

/** Builds a snapshot's text, marks and tables from paragraphs, headings and rows. */
export class Writer {
  readonly notices: Notices;
  /** While set, it stands in brackets before each sentence and row, as "hidden slide" does. */
  status?: string;
  private text = '';
  private readonly marks: Mark[] = [];
  private readonly tables: Table[] = [];
  /** The text of the cells, notes and boxes that are being read, innermost last. */
  private readonly captures: string[] = [];
  private readonly waiting: (() => void)[] = [];
  private cellsWritten = 0;

  constructor(readonly name: string) {
    this.notices = new Notices(name);
  }

  result(): ReadDocument {
    this.flush();
    return { text: this.text, marks: this.marks, tables: this.tables, ...this.notices.result() };
  }

  line(): Line {
    return new Line(this.notices);
  }

  mark(label: string): void {
    this.marks.push({ label: oneLine(label, MAX_LABEL), start: this.text.length });
  }

  heading(text: string): void {
    if (text.trim() && this.captures.length === 0) this.mark(this.status ? `[${this.status}] ${text}` : text);
    this.paragraph(text);
  }

  paragraph(text: string): void {
    if (this.captures.length > 0) {
      if (text.trim()) this.captures.push(`${this.captures.pop()}${text.trim()}\n\n`);
      return;
    }
    if (text.trim()) this.append(`${this.status ? withStatus(this.status, text) : text.trimEnd()}\n\n`);
    this.flush();
  }

  /** Runs `write` after the paragraph or table that is being read, so that it splits no sentence or row. */
  later(write: () => void): void {
    this.waiting.push(write);
  }

  /** Text that is no part of the body. Each of its sentences says so, since each can be cited alone. */
  aside(status: string, text: string): void {
    if (text.trim()) this.append(`${withStatus(status, text)}\n\n`);
  }

  comment(text: string, author = '', on = ''): void {
    if (!text.trim()) return;
    this.notices.add('comment', text);
    const plain = (words: string): string => oneLine(words.replace(/[[\]!?。]|\.(?!\d)/g, ''), 60);
    const status = `comment${author && ` by ${plain(author)}`}${on.trim() && ` on ${plain(on)}`}`;
    this.later(() => this.aside(status, text));
  }

  /** Page headers, footers and watermarks, each once. A bare page number says nothing. */
  margins(status: string, texts: string[]): void {
    const lines = new Set(texts.flatMap((text) => text.split('\n').map((line) => oneLine(line))));
    for (const line of lines)
      if (!/^(?:page|seite)?\W*\d{0,3}\W*(?:(?:of|von|sur)\W*\d{0,3})?$/i.test(line)) this.aside(status, line);
  }

  startCapture(): void {
    this.captures.push('');
  }

  endCapture(): string {
    return this.captures.pop()?.trimEnd() ?? '';
  }

  /** What `write` writes, which is kept out of the document. */
  capture(write: () => void): string {
    this.startCapture();
    write();
    return this.endCapture();
  }

  table(rows: Row[], title = this.marks.at(-1)?.label): void {
    const labelled = this.label(rows, '', { title });
    let lines = '';
    for (const { text } of tableLines(labelled)) {
      lines += `${text}\n`;
      if (lines.length > MAX_CHARACTERS_A_FILE) throw tooLong(this.name);
    }
    this.paragraph(lines);
  }

  /** A spreadsheet's rows, with a mark for each stretch of a long one. */
  sheet(title: string, allRows: Row[], origin: Origin = {}): void {
    const place = (words: string | false): string => [oneLine(title, MAX_LABEL), words].filter(Boolean).join(', ');
    for (const rows of sideBySide(allRows)) {
      const known = this.tables.length;
      const labelled = this.label(rows, title, { isSheet: true, ...origin });
      const { shown, cuts } =
        this.tables.length > known ? this.shorten(labelled) : { shown: labelled, cuts: undefined };
      const stretches: { first: number; last: number; start: number }[] = [];
      let written = 0;
      for (const { text, number } of tableLines(shown, origin.hiddenColumns)) {
        if (written++ % ROWS_A_MARK === 0) stretches.push({ first: number, last: number, start: this.text.length });
        Object.assign(stretches.at(-1) ?? {}, { last: number });
        this.append(`${this.status ? `[${this.status}] ` : ''}${text}\n`);
        const cut = cuts?.get(number);
        if (!cut) continue;
        this.append(`\n[Not shown: ${cut.part}. The whole table, of ${cut.size}, is there to be queried.]\n\n`);
        this.notices.unread(place(cut.part), 'queried, not read: the table is too large to read');
        written = 0;
      }
      for (const { first, last, start } of stretches) {
        const label = place(stretches.length > 1 && `rows ${first}-${last}`);
        if (label) this.marks.push({ label, start });
      }
      if (stretches.length > 0) this.append('\n');
    }
    this.flush();
  }

  private label(rows: Row[], title: string, origin: Origin): LabelledRow[] {
    const labelled = [...labelRows(rows)];
    for (const { row, doubt } of labelled) {
      const kind = row.hidden ? 'hiddenRow' : doubt;
      if (kind) this.notices.add(kind, `${title && `${title}, `}row ${row.number}`);
    }
    for (const table of tablesOf(labelled, origin))
      this.tables.push(this.status ? { ...table, notes: [...table.notes, `Marked "${this.status}".`] } : table);
    return labelled;
  }

  /** Leaves out the middle of each table that is too large to read. `cuts` are by the row that they follow. */
  private shorten(rows: LabelledRow[]): { shown: LabelledRow[]; cuts: Map<number, { part: string; size: string }> } {
    const bodies = new Map<LabelledRow['labels'], Row[]>();
    for (const { row, labels, isHeader, doubt } of rows) {
      if (!bodies.has(labels)) bodies.set(labels, []);
      if (!isHeader && doubt !== 'ragged') bodies.get(labels)?.push(row);
    }
    const skipped = new Set<Row>();
    const cuts = new Map<number, { part: string; size: string }>();
    for (const [labels, body] of bodies) {
      const cells = body.reduce((sum, row) => sum + row.cells.size, 0);
      const middle = body.slice(FIRST_ROWS, -LAST_ROWS);
      if (cells <= SMALL_TABLE || this.cellsWritten + cells <= MAX_READ_CELLS || middle.length === 0) {
        this.cellsWritten += cells;
        continue;
      }
      for (const row of middle) skipped.add(row);
      cuts.set(body[FIRST_ROWS - 1]?.number ?? 0, {
        part: `rows ${middle[0]?.number}-${middle.at(-1)?.number}`,
        size: `${count(body.length, 'row')} and ${count(labels.size || (body[0]?.cells.size ?? 0), 'column')}`,
      });
    }
    return { shown: rows.filter(({ row }) => !skipped.has(row)), cuts };
  }

  private flush(): void {
    for (const write of this.waiting.splice(0)) write();
  }

  private append(text: string): void {
    this.text += text;
    if (this.text.length > MAX_CHARACTERS_A_FILE) throw tooLong(this.name);
  }
}

function withStatus(status: string, text: string): string {
  const sentences = sentencesOf({ text, marks: [] });
  const lines = Array.from({ length: sentences.length }, (_, at) => {
    const isRow = sentences.kind(at) === 'row' && sentences.kind(at + 1) === 'row';
    return `[${status}] ${sentences.text(at)}${isRow ? '\n' : '\n\n'}`;
  });
  return lines.join('').trimEnd();
}

/** A raised footnote number or exponent is written `^2`, so that $10 and a raised 2 do not read as $102. */
export function asRaised(text: string): string {
  return /^[-−]?\d/.test(text) ? `^${text}` : text;
}
