// What the formats that draw a document (HTML, Word and PDF) have in common.
import type { Heading, Nodes, Table, TableCell } from 'mdast';
import { blocks, bullets, listItem, paragraph, strong, type Block, type Content } from '../../domain/render/document';
import { numberFootnotes, type Footnoted } from '../../domain/render/footnotes';
import { plainText, rewrite } from '../../domain/render/tree';
import { oneLine } from '../../domain/text/printable';
import { parseMarkdown } from './markdown';

/** A document as a file: its content, and what stands on each of its pages. */
export interface DocumentFile {
  title: string;
  /** It begins with the title's heading. */
  content: Block[];
  header: string;
  /** Line by line. */
  footer: string[];
  /** A tag such as `de`, for screen readers and spelling checks. */
  language?: string;
}

/** A wider table fits no page, so its rows become lists. */
const MAX_COLUMNS = 10;
const MAX_COLUMN_NAME = 200;
/** In characters of a table's text: the width of a page, a cell's padding, and the longest word that stays whole. */
export const TABLE = { line: 86, padding: 4, word: 20 };

const RIGHT_TO_LEFT = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]`;
const STARTS_RIGHT_TO_LEFT = new RegExp(String.raw`^\P{L}*${RIGHT_TO_LEFT}`, 'u');
/** Splits a text into stretches, of which every second is read from the right. */
export const RIGHT_TO_LEFT_RUN = new RegExp(String.raw`(${RIGHT_TO_LEFT}(?:\P{L}*?${RIGHT_TO_LEFT})*)`, 'u');

export const isRightToLeft = (node: Nodes): boolean => STARTS_RIGHT_TO_LEFT.test(plainText(node));

/** A text within a line. A footnote's mark follows with no space, so that it never starts a line alone. */
export function runText(node: Nodes, next: Nodes | undefined): string {
  const text = plainText(node).replace(/[\t\n]/g, ' ');
  return next?.type === 'footnoteReference' ? text.trimEnd() : text;
}

/** Parses what models wrote, makes each table a rectangle and numbers the footnotes. `depth` is that of the heading above. */
export function layOut(content: Content, depth = 1): Footnoted {
  const parsed = rewrite(blocks(content), (node) => {
    if (node.type === 'heading') depth = node.depth;
    return node.type === 'modelMarkdown' ? under(depth, parseMarkdown(node.value)) : undefined;
  });
  return numberFootnotes(rewrite(parsed, (node) => (node.type === 'table' ? fitted(node) : undefined)));
}

/** Moves a model's headings below the heading that its text stands under, with no level skipped. */
function under(depth: number, content: Block[]): Block[] {
  let open: number[] = [];
  return rewrite(content, (node) => {
    if (node.type !== 'heading') return undefined;
    open = [...open.filter((outer) => outer < node.depth), node.depth];
    return [{ ...node, depth: Math.min(6, depth + open.length) as Heading['depth'] }];
  });
}

function fitted(table: Table): Block[] {
  const [head = [], ...rows] = table.children.map((row) => row.children);
  const width = Math.max(head.length, ...rows.map((cells) => cells.length));
  if (width <= MAX_COLUMNS) {
    const padded = (cells: TableCell[]): TableCell[] =>
      Array.from({ length: width }, (_, at) => cells[at] ?? { type: 'tableCell', children: [] });
    return [{ ...table, children: table.children.map((row) => ({ ...row, children: padded(row.children) })) }];
  }
  const names = head.map((cell) => oneLine(plainText(cell), MAX_COLUMN_NAME));
  const items = rows.map((cells) => {
    const [first, ...rest] = cells.map(({ children }, at) => [names[at] && strong(`${names[at]}:`), ' ', children]);
    return listItem(paragraph(first), bullets(rest));
  });
  return blocks(bullets(rows.length > 0 ? items : names));
}

/** Each column's share of the page's width: room for its longest word, and then more for longer texts. */
export function columnShares({ children: rows }: Table): number[] {
  const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
  const columns = (rows[0]?.children ?? []).map((_, at) => {
    const texts = rows.map((row) => plainText(row.children[at] as Nodes));
    const longest = (parts: string[], most: number): number =>
      TABLE.padding + parts.reduce((length, part) => Math.min(most, Math.max(length, part.length)), 0);
    const words = texts.flatMap((text) => text.split(' '));
    return { least: longest(words, TABLE.word), wanted: longest(texts, TABLE.line) };
  });
  const spare = Math.max(0, TABLE.line - sum(columns.map(({ least }) => least)));
  const lacking = sum(columns.map(({ least, wanted }) => wanted - least));
  const widths = columns.map(({ least, wanted }) => least + (wanted - least) * (spare < lacking ? spare / lacking : 1));
  return widths.map((width) => width / sum(widths));
}
