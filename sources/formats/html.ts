import { Element } from 'domhandler';
import { parseDate } from '../dates';
import type { ReadDocument } from '../read';
import { withClauses } from './clauses';
import { lookOf, StyleSheet } from './css';
import { Grid } from './tables/grid';
import { type Look, WHITE } from './line';
import { type Attributes, markupParser } from './markup';
import { numberIn } from './numbering';
import { Writer } from './writer';

const NOT_TEXT = /^(script|style|template|noscript|svg|iframe|object|select|nav|rt|rp|annotation|xml)$/;
const HEADING = /^h[1-6]$/;
const BLOCK =
  /^(p|div|h[1-6]|title|li|[uod]l|d[td]|pre|hr|blockquote|table|t[rdh]|caption|fig(ure|caption)|section|article|aside|header|footer|main|body|address|details|summary|form|fieldset|center)$/;
const DATE_META = /^(date|article:published_time|dc(terms)?\.(date|issued))$/i;
const LIST_STYLES = new Map(
  Object.entries({
    'lower-alpha': 'a',
    'lower-latin': 'a',
    'upper-alpha': 'A',
    'upper-latin': 'A',
    'lower-roman': 'i',
    'upper-roman': 'I',
    none: '',
  }),
);
/** MathML: what stands between the two parts of each. */
const MATH_SIGNS = new Map(Object.entries({ mfrac: '/', msup: '^', msub: '_' }));

interface Frame {
  element: Element;
  look: Look;
  children: number;
  preformatted: boolean;
  list?: { style: string; next: number; step: number };
  /** Absent in a table that only lays the page out. */
  table?: { grid: Grid; hasData: boolean; inHead: boolean };
}

/** What a reader of the page sees, marked at each heading and clause. */
export function readHtml(html: string, name: string): ReadDocument {
  const writer = new Writer(name);
  const date = writeHtml(writer, html);
  return withClauses({ ...writer.result(), date });
}

/** Returns the date in the page's metadata. `onBlock` may set the writer's status before each paragraph. */
export function writeHtml(
  writer: Writer,
  html: string,
  onBlock?: (text: string, isQuoted: boolean) => void,
): string | undefined {
  const { styles, layouts, isLinked } = survey(writer, html);
  const root: Frame = {
    element: new Element('', {}),
    look: { background: isLinked ? undefined : WHITE },
    children: 0,
    preformatted: false,
  };
  const frames = [root];
  const line = writer.line();
  let [tables, quotes, itemNumber] = [0, 0, ''];
  let date: string | undefined;

  const flush = (isHeading = false): void => {
    const taken = line.take();
    if (!taken.trim()) return;
    const text = frames.at(-1)?.preformatted
      ? taken
      : taken
          .replace(/ +/g, ' ')
          .replace(/ ?\n ?/g, '\n')
          .trim();
    onBlock?.(text, quotes > 0);
    if (isHeading) writer.heading(itemNumber + text.replace(/ ?[#¶]$/, ''));
    else writer.paragraph(itemNumber + text);
    itemNumber = '';
  };

  const open = (tag: string, attributes: Attributes): void => {
    const parent = frames.at(-1) ?? root;
    const element = new Element(tag, attributes as Record<string, string>);
    element.parent = parent === root ? null : parent.element;
    const css = styles.declarationsOf(element);
    const frame: Frame = {
      ...parent,
      element,
      look: lookOf(element, css, parent.look),
      children: 0,
      preformatted: parent.preformatted || tag === 'pre',
    };
    const { name: key, property, content = '', start, value, type, reversed, role } = attributes;
    if (BLOCK.test(tag)) flush();
    frames.push(frame);
    const sign = MATH_SIGNS.get(parent.element.name);
    if (sign && parent.children++ === 1) line.add(sign, frame.look);

    if (tag === 'meta' && DATE_META.test(key ?? property ?? '')) date ??= parseDate(content.slice(0, 10));
    else if (tag === 'br') line.add('\n');
    else if (tag === 'blockquote') quotes++;
    else if (tag === 'mfrac' || (sign && tag === 'mrow')) line.add(tag === 'mrow' ? '(' : ' ', frame.look);
    else if (tag === 'input' && /^(checkbox|radio)$/.test(type ?? ''))
      line.add('checked' in attributes ? '☒ ' : '☐ ', frame.look);
    else if (tag === 'ul') frame.list = undefined;
    else if (tag === 'ol') {
      const style = LIST_STYLES.get(css.get('list-style-type') ?? css.get('list-style') ?? '') ?? type ?? '1';
      // A list that counts down starts from its length, which is not known yet.
      frame.list =
        reversed !== undefined && !start
          ? undefined
          : { style, next: Number(start ?? 1) || 0, step: reversed === undefined ? 1 : -1 };
    } else if (tag === 'li' && frame.list?.style && !frame.look.hidden) {
      const { style, step } = frame.list;
      const count = Number(value) || frame.list.next;
      itemNumber = /^[ai]$/.test(style) ? `(${numberIn(style, count)}) ` : `${numberIn(style, count)}. `;
      frame.list.next = count + step;
    } else if (tag === 'table')
      frame.table =
        layouts.has(tables++) || role === 'presentation'
          ? undefined
          : { grid: new Grid(writer.name), hasData: false, inHead: false };
    else if (frame.table && tag === 'thead') frame.table.inHead = true;
    else if (frame.table && (tag === 'td' || tag === 'th')) writer.startCapture();
    // Cells that are set side by side by a style are still separate.
    else if (/^(inline-block|table-cell|block|flex)$/.test(css.get('display') ?? '')) line.add(' ');
  };

  const close = (tag: string): void => {
    if (BLOCK.test(tag)) flush(HEADING.test(tag));
    const { table, element, look } = frames.pop() ?? root;
    if (tag === 'blockquote') quotes--;
    else if (tag === 'li') itemNumber = '';
    else if (tag === 'mrow' && MATH_SIGNS.has(frames.at(-1)?.element.name ?? '')) line.add(')', look);
    else if (!table) return;
    else if (tag === 'thead') table.inHead = false;
    else if (tag === 'td' || tag === 'th') {
      const [text, { colspan, rowspan }] = [writer.endCapture(), element.attribs];
      table.hasData ||= tag === 'td' && text !== '';
      table.grid.cell(text, { columns: Number(colspan), rows: rowspan === '0' ? Infinity : Number(rowspan) });
    } else if (tag === 'tr' || tag === 'table') {
      table.grid.endRow({ isHeader: table.inHead || !table.hasData });
      table.hasData = false;
      if (tag === 'table') writer.table(table.grid.rows);
    }
  };

  const text = (piece: string): void => {
    const { look, preformatted } = frames.at(-1) ?? root;
    line.add(preformatted ? piece : piece.replace(/[ \t\r\n\f]+/g, ' '), look);
  };

  markupParser(writer.name, 'html', { skip: (tag) => NOT_TEXT.test(tag), open, close, text }).end(html);
  flush();
  return date;
}

/** What has to be known before the text is read: the styles, and which tables, by number, only lay the page out. */
function survey(writer: Writer, html: string): { styles: StyleSheet; layouts: Set<number>; isLinked: boolean } {
  const styles = new StyleSheet();
  const layouts = new Set<number>();
  const tables: { number: number; cells: number; widest: number }[] = [];
  let [count, css, isLinked] = [0, '', false];
  markupParser(writer.name, 'html', {
    skip: (tag, { media = '' }) => (tag === 'style' ? media === 'print' : NOT_TEXT.test(tag)),
    open(tag, { rel }) {
      const table = tables.at(-1);
      isLinked ||= tag === 'link' && /stylesheet/i.test(rel ?? '');
      if (table && (tag === 'table' || HEADING.test(tag)) && table.widest < 3) layouts.add(table.number);
      if (tag === 'table') tables.push({ number: count++, cells: 0, widest: 0 });
      else if (table && tag === 'tr') table.cells = 0;
      else if (table && (tag === 'td' || tag === 'th')) table.widest = Math.max(table.widest, ++table.cells);
    },
    text: (text, parent) => parent === 'style' && (css += text),
    close(tag) {
      const table = tag === 'table' ? tables.pop() : undefined;
      if (table && table.widest < 2) layouts.add(table.number);
      if (tag !== 'style') return;
      if (!styles.add(css))
        writer.notices.unread('a style sheet', 'it cannot be parsed, so what it hides is read as text');
      css = '';
    },
  }).end(html);
  return { styles, layouts, isLinked };
}
