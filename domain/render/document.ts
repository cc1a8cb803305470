// Builders for the document model: an mdast tree (https://github.com/syntax-tree/mdast), which every format is made from.
// A string is always plain text, never Markdown. An empty or false part is left out, and a builder that is left with
// nothing returns nothing, so `condition && paragraph(…)` and `bullets(…) ?? 'None.'` both work.
import type * as mdast from 'mdast';
import type { Span } from '../evidence/source';
import { oneLine, printable } from '../text/printable';

/** Markdown that a model wrote. Each format parses it with `parseMarkdown`, which makes it inert. */
export interface ModelMarkdown extends mdast.Literal {
  type: 'modelMarkdown';
}

/** Names a stretch of a source, as in "lease.pdf, p. 2". The web page opens it, and the HTML file carries an excerpt. */
export interface SourceLink extends mdast.Literal {
  type: 'sourceLink';
  span: Span;
}

/** What follows starts on a new page, in the formats that have pages. */
export interface PageBreak extends mdast.Node {
  type: 'pageBreak';
}

export type RiskLevels = Record<'likelihood' | 'impact', 'low' | 'medium' | 'high'>;

declare module 'mdast' {
  interface BlockContentMap {
    footnoteDefinition: mdast.FootnoteDefinition;
    modelMarkdown: ModelMarkdown;
    pageBreak: PageBreak;
  }
  interface PhrasingContentMap {
    sourceLink: SourceLink;
  }
  interface RootContentMap {
    modelMarkdown: ModelMarkdown;
    pageBreak: PageBreak;
    sourceLink: SourceLink;
  }
  interface BlockquoteData {
    callout?: true;
  }
  interface TableData {
    /** One for each row below the head. */
    risks?: RiskLevels[];
  }
}

export type Block = mdast.BlockContent;
type Nothing = false | null | undefined;
/** What can stand in a line. */
export type Inline = string | number | mdast.PhrasingContent | Nothing | Inline[];
/** What can stand in a section. A string is a paragraph. */
export type Content = string | Block | Nothing | Content[];

/** Joins neighbouring text nodes, so that a format can escape each run of text as a whole. */
export function mergeText<Node extends mdast.Nodes>(nodes: Node[]): Node[] {
  const merged: Node[] = [];
  for (const node of nodes) {
    const last = merged.at(-1);
    if (last?.type === 'text' && node.type === 'text')
      merged.splice(-1, 1, { ...last, value: last.value + node.value });
    else merged.push(node);
  }
  return merged;
}

function phrasing(part: Inline): mdast.PhrasingContent[] {
  if (Array.isArray(part)) return mergeText(part.flatMap(phrasing));
  if (typeof part === 'number') return phrasing(String(part));
  if (!part) return [];
  return [typeof part === 'string' ? { type: 'text', value: printable(part.replace(/\s+/g, ' ')) } : part];
}

/** One line, with no space at either end. */
function line(part: Inline): mdast.PhrasingContent[] {
  return phrasing(part).flatMap((node, index, nodes): mdast.PhrasingContent[] => {
    if (node.type !== 'text') return [node];
    const rest = index === 0 ? node.value.trimStart() : node.value;
    const value = index === nodes.length - 1 ? rest.trimEnd() : rest;
    return value ? [{ type: 'text', value }] : [];
  });
}

function parent<Type extends string, Child>(
  type: Type,
  children: Child[],
): { type: Type; children: Child[] } | undefined {
  return children.length > 0 ? { type, children } : undefined;
}

/** A template that can hold nodes: inline`${strong(name)}: “${quote}”`. Strings put into it are trimmed. */
export function inline(literals: TemplateStringsArray, ...values: Inline[]): mdast.PhrasingContent[] {
  const trimmed = values.map((value) => (typeof value === 'string' ? oneLine(value) : value));
  return phrasing(literals.map((literal, index) => [literal, trimmed[index]]));
}

export const strong = (text: Inline): mdast.Strong | undefined => parent('strong', line(text));
export const emphasis = (text: Inline): mdast.Emphasis | undefined => parent('emphasis', line(text));
export const code = (text: string): mdast.InlineCode => ({ type: 'inlineCode', value: oneLine(text) });

export function sourceLink(span: Span): SourceLink {
  return { type: 'sourceLink', span, value: oneLine([span.source, span.location].filter(Boolean).join(', ')) };
}

/** The mark of a footnote. `identifier` is any string: readers see numbers, in the order of first mention. */
export function footnoteReference(identifier: string): mdast.FootnoteReference {
  return { type: 'footnoteReference', identifier };
}

/**
 * Word and PDF print it at the foot of the page that first mentions it. Markdown and HTML list all footnotes where the
 * first is defined, so they can be a `section` of their own. One that is never mentioned, or defined again, is left out.
 */
export function footnoteDefinition(identifier: string, ...content: Content[]): mdast.FootnoteDefinition {
  return { type: 'footnoteDefinition', identifier, children: blocks(content) };
}

export const paragraph = (text: Inline): mdast.Paragraph | undefined => parent('paragraph', line(text));
export const quote = (...content: Content[]): mdast.Blockquote | undefined => parent('blockquote', blocks(content));
export const rule = (): mdast.ThematicBreak => ({ type: 'thematicBreak' });

export const pageBreak = (): PageBreak => ({ type: 'pageBreak' });

/** A shaded box, for what the reader must not miss. In Markdown it is a quote. */
export function callout(...content: Content[]): mdast.Blockquote | undefined {
  const box = quote(content);
  return box && { ...box, data: { callout: true } };
}

export function blocks(...content: Content[]): Block[] {
  return content.flatMap((part) =>
    Array.isArray(part)
      ? part.flatMap((item) => blocks(item))
      : (typeof part === 'string' ? paragraph(part) : part) || [],
  );
}

/** Plain text in which a blank line starts a new paragraph. */
export function paragraphs(text: string): Block[] {
  return blocks(text.split(/\n\s*\n/));
}

export function modelMarkdown(markdown: string): ModelMarkdown | undefined {
  const value = printable(markdown).trim();
  return value ? { type: 'modelMarkdown', value } : undefined;
}

export function heading(depth: mdast.Heading['depth'], text: Inline): mdast.Heading {
  return { type: 'heading', depth, children: line(text) };
}

/** Left out, title and all, when it has no content. */
export function section(title: Inline, ...content: Content[]): Block[] {
  const body = blocks(content);
  return body.length > 0 ? [heading(2, title), ...body] : [];
}

/** A list item that holds more than a line, such as a list of its own. */
export function listItem(...content: Content[]): mdast.ListItem {
  return { type: 'listItem', spread: false, children: blocks(content) };
}

type Item = Inline | mdast.ListItem;

function list(items: Item[], ordered: boolean): mdast.List | undefined {
  const children = items
    .map((item) => (isListItem(item) ? item : listItem(paragraph(item))))
    .filter((item) => item.children.length > 0);
  return children.length > 0 ? { type: 'list', ordered, spread: false, children } : undefined;
}

const isListItem = (item: Item): item is mdast.ListItem => (item as mdast.Node | undefined)?.type === 'listItem';

export const bullets = (items: Item[]): mdast.List | undefined => list(items, false);
export const numbered = (items: Item[]): mdast.List | undefined => list(items, true);

export function table(head: Inline[], rows: Inline[][]): mdast.Table | undefined {
  const row = (cells: Inline[]): mdast.TableRow => ({
    type: 'tableRow',
    children: cells.map((cell) => ({ type: 'tableCell', children: line(cell) })),
  });
  return rows.length > 0 ? { type: 'table', children: [head, ...rows].map(row) } : undefined;
}

/** A table with a row for each risk, whose first cell names it. HTML draws a matrix of the risks beside it. */
export function riskTable<Risk extends RiskLevels>(
  head: Inline[],
  risks: Risk[],
  cells: (risk: Risk) => Inline[],
): mdast.Table | undefined {
  const rows = table(head, risks.map(cells));
  return rows && { ...rows, data: { risks: risks.map(({ likelihood, impact }) => ({ likelihood, impact })) } };
}
