import { InputError } from '../../../domain/errors';
import { MAX_CHARACTERS_A_FILE, tooLong } from '../../limits';
import type { ReadDocument } from '../../read';
import { withClauses } from '../clauses';
import { Grid } from '../tables/grid';
import { type Line, type Look, WHITE } from '../line';
import { child, findAll, textOf, treeHandlers, type XmlNode } from '../markup';
import { Counter, type Level } from '../numbering';
import { Writer } from '../writer';
import { mathText } from './math';
import { OdfStyles } from './odf-styles';
import { OfficeFile, textLength } from './package';

/** Declarations, templates, and descriptions for screen readers. */
const NOT_TEXT = /-decls$|-source$|^(forms|title|desc|ruby-text|number|binary-data|page-number|page-count)$/;
const MAX_REPEAT = 100;
const MAX_HEADING = 100;

/** Opens an ODT or ODS, and reads the styles that it keeps outside its content. */
export async function openOdf(
  bytes: Uint8Array,
  name: string,
): Promise<{ file: OfficeFile; text: OdfText; pages?: XmlNode }> {
  const file = await OfficeFile.open(bytes, name);
  if (findAll(await file.tree('META-INF/manifest.xml'), 'encryption-data').length > 0)
    throw new InputError(`${name} is locked with a password: save an unlocked copy.`);
  const [root, styles] = [await file.tree('styles.xml'), new OdfStyles()];
  styles.add(root);
  return { file, text: new OdfText(new Writer(name), styles), pages: child(root, 'master-styles') };
}

/** The page headers and footers, the body marked at each heading and clause, and then the notes. */
export async function readOdt(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const { file, text, pages } = await openOdf(bytes, name);
  await file.precheck(['content.xml'], MAX_CHARACTERS_A_FILE, tooLong(name), textLength);
  const { writer } = text;
  for (const margin of ['header', 'footer']) {
    const parts = findAll(pages, 'master-page').flatMap(({ children }) => children);
    const shown = parts.filter(({ tag, attributes }) => tag.startsWith(margin) && attributes.display !== 'false');
    writer.margins(
      `page ${margin}`,
      shown.map((part) => text.of(part, {})),
    );
  }
  for (let number = 1, path; file.has((path = `Object ${number}/content.xml`)); number++) {
    const object = await file.tree(path);
    if (object?.tag === 'math') text.equations.set(`./Object ${number}`, mathText(object));
  }
  const isBlock = (tag: string, parent: string): boolean => parent === 'text' || tag === 'automatic-styles';
  await file.read(
    'content.xml',
    treeHandlers(name, isBlock, (node) =>
      node.tag === 'automatic-styles' ? text.styles.add(node) : text.block(node, { background: WHITE }),
    ),
  );
  if (text.notes.length > 0) writer.mark('Footnotes');
  text.notes.forEach((note, at) => writer.paragraph(`[^${at + 1}] ${note}`));
  return withClauses(writer.result());
}

interface List {
  levels?: Level[];
  counter: Counter;
  depth: number;
}

/** Writes OpenDocument paragraphs, lists and tables. */
class OdfText {
  readonly notes: string[] = [];
  readonly equations = new Map<string | undefined, string>();
  private readonly changes = new Map<string | undefined, XmlNode>();
  private readonly openInsertions = new Set<string | undefined>();
  /** By a list's ID, and by its style for the latest list of that style. */
  private readonly counters = new Map<string | undefined, Counter>();
  private readonly headings = new Counter();

  constructor(
    readonly writer: Writer,
    readonly styles: OdfStyles,
  ) {}

  /** The text of a cell, note or box. */
  of(node: XmlNode | undefined, look: Look): string {
    return this.writer.capture(() => node?.children.forEach((one) => this.block(one, look)));
  }

  block(node: XmlNode, look: Look, list?: List): void {
    const { tag, attributes } = node;
    if (tag === 'p' || tag === 'h') this.paragraph(node, look);
    else if (tag === 'list') this.list(node, look, list);
    else if (tag === 'table') this.table(node, look);
    else if (tag === 'changed-region') this.changes.set(attributes.id, node);
    else if (/^(change|frame$|custom-shape$)/.test(tag))
      this.paragraph({ tag: 'p', attributes: {}, children: [node] }, look);
    else if (tag !== 'annotation' && !NOT_TEXT.test(tag)) {
      const inner = attributes.display === 'none' ? { ...look, hidden: true } : look;
      for (const one of node.children) this.block(one, inner, list);
    }
  }

  private paragraph(node: XmlNode, look: Look, listed?: string): void {
    const { 'style-name': style, 'outline-level': level = '1', 'is-list-header': unnumbered } = node.attributes;
    const line = this.writer.line();
    this.inline(node, this.styles.look(style, look), line);
    const text = line.take().trim();
    const isOutlined =
      node.tag === 'h' && listed === undefined && unnumbered !== 'true' && this.styles.listOf(style) !== '';
    const number = isOutlined ? this.headings.next(this.styles.outline, Number(level) - 1) : listed;
    const isHeading =
      (node.tag === 'h' || /^(Heading_20_\d|Title)$/.test(style ?? '')) &&
      !(number && (text.length > MAX_HEADING || /[.;:,]$/.test(text)));
    this.writer[isHeading ? 'heading' : 'paragraph'](text && number ? `${number} ${text}` : text);
  }

  private list({ attributes, children }: XmlNode, look: Look, outer?: List): void {
    const { 'style-name': style, 'continue-list': continued, 'continue-numbering': continues, id } = attributes;
    const earlier = this.counters.get(continued ?? (continues === 'true' ? `style ${style}` : ''));
    const counter = outer?.counter ?? earlier ?? new Counter();
    if (!outer) this.counters.set(id, counter).set(`style ${style}`, counter);
    const list = { levels: this.styles.levels(style) ?? outer?.levels, counter, depth: (outer?.depth ?? -1) + 1 };
    for (const item of children) {
      const first = item.children.find(({ tag }) => tag && tag !== 'soft-page-break' && tag !== 'number');
      for (const node of item.children) {
        if (node !== first || !/^[ph]$/.test(node.tag)) {
          this.block(node, look, list);
          continue;
        }
        const levels =
          list.levels ??
          this.styles.levels(this.styles.listOf(node.attributes['style-name'])) ??
          (node.tag === 'h' ? this.styles.outline : []);
        const start = item.attributes['start-value'];
        this.paragraph(
          node,
          look,
          item.tag === 'list-item' ? counter.next(levels, list.depth, start ? Number(start) : undefined) : '',
        );
      }
    }
  }

  private inline(parent: XmlNode, outer: Look, line: Line): void {
    const { writer } = this;
    for (const node of parent.children) {
      const { tag, attributes } = node;
      const look: Look = this.openInsertions.size > 0 && !outer.change ? { ...outer, change: 'inserted' } : outer;
      const change = this.changes.get(attributes['change-id'] ?? '');
      if (node.text !== undefined) line.add(node.text.replace(/[ \t\r\n]+/g, ' '), look);
      else if (tag === 's' || tag === 'tab' || tag === 'line-break')
        line.add({ s: ' ', tab: '\t', 'line-break': '\n' }[tag], look);
      else if (tag === 'change-start' && child(change, 'insertion')) this.openInsertions.add(attributes['change-id']);
      else if (tag === 'change-end') this.openInsertions.delete(attributes['change-id']);
      else if (tag === 'change') {
        const deleted = child(change, 'deletion')?.children.filter((one) => one.tag !== 'change-info') ?? [];
        line.add(deleted.map(textOf).join(' '), { ...look, change: 'deleted' });
      } else if (tag === 'note')
        line.add(
          `[^${this.notes.push(this.of(child(node, 'note-body'), { hidden: look.hidden, struck: look.struck }))}]`,
        );
      else if (tag === 'annotation') writer.comment(this.of(node, {}), textOf(child(node, 'creator')));
      else if (tag === 'hidden-text') line.add(textOf(node), { ...look, hidden: attributes['is-hidden'] === 'true' });
      else if (tag === 'text-box' || tag === 'custom-shape') {
        const text = this.of(node, { hidden: look.hidden });
        writer.later(() => writer.paragraph(text));
      } else if (tag === 'frame' && !child(node, 'text-box')) {
        const equation = this.equations.get(child(node, 'object')?.attributes.href);
        if (equation) line.add(` ${equation} `, look);
        else
          writer.notices.unread(
            'pictures and embedded objects',
            'not read: give any that matter as files of their own',
          );
      } else if (!NOT_TEXT.test(tag) || (tag === 'title' && parent.tag !== 'frame'))
        this.inline(node, tag === 'span' ? this.styles.look(attributes['style-name'], outer) : outer, line);
    }
  }

  private table(node: XmlNode, outer: Look): void {
    const headers = new Set(findAll(child(node, 'table-header-rows'), 'table-row'));
    const rows = findAll(node, 'table-row');
    const isLayout = rows.every((row) => findAll(row, 'table-cell').length < 2);
    const grid = new Grid(this.writer.name);
    for (const row of rows) {
      for (const cell of findAll(row, 'table-cell')) {
        const { 'style-name': style, 'number-columns-spanned': columns, 'number-rows-spanned': down } = cell.attributes;
        const look = this.styles.look(style, this.styles.look(row.attributes['style-name'], outer));
        if (isLayout) this.block(cell, look);
        const text = isLayout ? '' : this.of(cell, look);
        const copies = Math.min(MAX_REPEAT, Number(cell.attributes['number-columns-repeated']) || 1);
        for (let copy = 0; copy < copies; copy++) grid.cell(text, { columns: Number(columns), rows: Number(down) });
      }
      grid.endRow({ isHeader: headers.has(row) });
    }
    this.writer.table(grid.rows);
  }
}
