import { parseDate } from '../dates';
import type { ReadDocument } from '../read';
import { type Attributes, markupParser } from './markup';
import { asRaised, Writer } from './writer';

const UNSEEN = /^(script|style|template|noscript|svg|iframe|object|select|nav)$/;
const HIDDEN_STYLE = /display\s*:\s*none|visibility\s*:\s*hidden/i;
const HEADING = /^h[1-6]$/;
const BLOCK =
  /^(p|div|h[1-6]|title|li|[uod]l|d[td]|pre|hr|blockquote|table|t[rdh]|caption|fig(ure|caption)|section|article|aside|header|footer|main|body|address|details|summary|form|fieldset|center)$/;
const DATE_META = /^(date|article:published_time|dc(terms)?\.(date|issued))$/i;
const MAX_SPAN = 100;

interface TableState {
  row: number;
  /** For each column, the last row that a cell from above reaches into. */
  filledTo: number[];
  columns: number;
  hasData: boolean;
}

/** What a reader of the page sees, marked at each heading. */
export function readHtml(html: string, name: string): ReadDocument {
  const writer = new Writer(name);
  const tables: TableState[] = [];
  let pieces: string[] = [];
  let date: string | undefined;
  let [preformatted, raised] = [0, false];

  const flush = (isHeading: boolean): void => {
    const text = pieces.join('');
    pieces = [];
    const tidy = preformatted
      ? text
      : text
          .replace(/ +/g, ' ')
          .replace(/ ?\n ?/g, '\n')
          .trim();
    if (isHeading) writer.heading(tidy.replace(/ ?[#¶]$/, ''));
    else writer.paragraph(tidy);
  };

  const open = (tag: string, { colspan, rowspan, name: key, property, content = '' }: Attributes): void => {
    if (tag === 'meta' && DATE_META.test(key ?? property ?? '')) date ??= parseDate(content.slice(0, 10));
    if (BLOCK.test(tag)) flush(false);
    const table = tables.at(-1);
    if (tag === 'br') pieces.push('\n');
    else if (tag === 'pre') preformatted++;
    else if (tag === 'sup') raised = true;
    else if (tag === 'table') {
      tables.push({ row: 0, filledTo: [], columns: 1, hasData: false });
      writer.openTable();
    } else if (table && (tag === 'td' || tag === 'th')) {
      const column = writer.skipColumns((at) => (table.filledTo[at] ?? -1) >= table.row);
      table.columns = spanOf(colspan);
      table.hasData ||= tag === 'td';
      if (spanOf(rowspan) === 1) return;
      for (let at = column; at < column + table.columns; at++) table.filledTo[at] = table.row + spanOf(rowspan) - 1;
    }
  };

  const close = (tag: string): void => {
    if (BLOCK.test(tag)) flush(HEADING.test(tag));
    const table = tables.at(-1);
    if (tag === 'pre') preformatted--;
    else if (tag === 'sup') raised = false;
    else if (!table) return;
    else if (tag === 'td' || tag === 'th') writer.closeCell(table.columns);
    else if (tag === 'tr' || tag === 'caption') {
      if (tag === 'caption') writer.closeCell(1);
      writer.closeRow(!table.hasData);
      Object.assign(table, { row: table.row + 1, hasData: false });
    } else if (tag === 'table') {
      tables.pop();
      writer.closeTable();
    }
  };

  const text = (piece: string): void => {
    const words = preformatted ? piece : piece.replace(/[ \t\n\f]+/g, ' ');
    pieces.push(raised ? asRaised(words) : words);
    raised = false;
  };

  const skip = (tag: string, { hidden, style = '' }: Attributes): boolean =>
    UNSEEN.test(tag) || hidden !== undefined || HIDDEN_STYLE.test(style);

  markupParser(name, 'html', { skip, open, close, text }).end(html);
  flush(false);
  return { ...writer.result(), date };
}

function spanOf(attribute = '1'): number {
  return Math.max(1, Math.min(MAX_SPAN, parseInt(attribute, 10) || 1));
}
