import { MAX_CHARACTERS_A_FILE, tooLong } from '../../limits';
import type { ReadDocument } from '../../read';
import { withClauses } from '../clauses';
import { Grid } from '../tables/grid';
import { type Line, type Look, WHITE } from '../line';
import { child, findAll, isTrue, textOf, treeHandlers, valueAt, type XmlNode } from '../markup';
import { Writer } from '../writer';
import { isOn, shaded, Styles } from './docx-styles';
import { loadGraphics, writeGraphic } from './graphics';
import { mathText } from './math';
import { OfficeFile, pathOf, textLength } from './package';

/** Formatting, the second copy of a drawing that is kept for old readers, and the reading above a Japanese word. */
const NOT_TEXT = /Pr$|^(Fallback|rt)$/;
const CHARACTERS = new Map(Object.entries({ tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));
const CHANGES = new Map(
  Object.entries({ del: 'deleted', moveFrom: 'deleted', ins: 'inserted', moveTo: 'inserted' } as const),
);
const NOTES = { footnote: 'Footnotes', endnote: 'Endnotes' };
/** Some contracts set every clause in a heading's style. */
const MAX_HEADING = 100;

/** The page headers and footers, the body marked at each heading and clause, and then the footnotes and endnotes. */
export async function readDocx(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const file = await OfficeFile.open(bytes, name);
  const main = await file.mainPart();
  await file.precheck([main], MAX_CHARACTERS_A_FILE, tooLong(name), textLength);
  const relations = await file.relations(main);
  const part = (kind: string): Promise<XmlNode | undefined> => file.tree(pathOf(relations, kind));

  const writer = new Writer(name);
  const styles = new Styles(await part('styles'), await part('numbering'));
  const comments = new Map(findAll(await part('comments'), 'comment').map((node) => [node.attributes.id, node]));
  const story = new Story(writer, styles, comments, await loadGraphics(file, relations));
  for (const margin of ['header', 'footer']) {
    const texts: string[] = [];
    for (const { kind, path } of relations) if (kind === margin) texts.push(story.textOf(await file.tree(path)));
    writer.margins(`page ${margin}`, texts);
  }

  story.inBody = true;
  const page: Look = { background: WHITE };
  const isBlock = (tag: string, parent: string): boolean => parent === 'body' || tag === 'background';
  await file.read(
    main,
    treeHandlers(name, isBlock, (node) => {
      if (node.tag === 'background') page.background = node.attributes.color;
      else story.block(node, page);
    }),
  );
  for (const [kind, title] of Object.entries(NOTES)) {
    const notes = findAll(await part(`${kind}s`), kind).filter(({ attributes }) =>
      story.notes.has(`${kind} ${attributes.id}`),
    );
    if (notes.length > 0) writer.mark(title);
    for (const note of notes)
      writer.paragraph(`[^${story.notes.get(`${kind} ${note.attributes.id}`)}] ${story.textOf(note)}`);
  }
  // Whatever is left is anchored nowhere.
  for (const id of [...comments.keys()]) story.comment(id);
  return withClauses(writer.result());
}

/** Writes paragraphs and tables, wherever in the document they stand. */
class Story {
  /** The number of each note that the text refers to. */
  readonly notes = new Map<string, number>();
  inBody = false;
  /** The words that each comment is attached to, while its range is open and after. */
  private readonly anchors = new Map<string | undefined, string>();
  private readonly openAnchors = new Set<string | undefined>();
  /** White text may stand on a shape that lies behind the page's text. */
  private hasBackdrop = false;

  constructor(
    private readonly writer: Writer,
    private readonly styles: Styles,
    private readonly comments: Map<string | undefined, XmlNode>,
    private readonly graphics: Map<string | undefined, XmlNode | undefined>,
  ) {}

  textOf(node: XmlNode | undefined, look: Look = {}): string {
    return this.writer.capture(() => node?.children.forEach((one) => this.block(one, look)));
  }

  block(node: XmlNode, look: Look): void {
    if (node.tag === 'p') this.paragraph(node, look);
    else if (node.tag === 'tbl') this.table(node, look);
    else if (node.tag === 'altChunk')
      this.writer.notices.unread('an inserted file', 'it is merged in only when Word saves the document');
    else if (!NOT_TEXT.test(node.tag)) for (const one of node.children) this.block(one, look);
  }

  comment(id: string | undefined): void {
    const node = this.comments.get(id);
    this.comments.delete(id);
    const anchor = this.anchors.get(id)?.trim();
    this.writer.comment(this.textOf(node), node?.attributes.author, anchor ? `“${anchor.slice(0, 50)}”` : '');
  }

  private paragraph(node: XmlNode, outer: Look): void {
    const properties = child(node, 'pPr');
    const look = this.styles.paragraphLook(outer, properties);
    const line = this.writer.line();
    this.inline(node, look, line);
    const text = line.take().trim();
    const mark = child(properties, 'rPr');
    const isGone = child(mark, 'del') ?? child(mark, 'moveFrom') ?? (!text && this.styles.runLook(look, mark).hidden);
    const number = isGone ? '' : this.styles.nextNumber(properties);
    const isHeading =
      this.styles.isHeading(properties) && !(number && (text.length > MAX_HEADING || /[.;:,]$/.test(text)));
    this.writer[isHeading ? 'heading' : 'paragraph'](text && number ? `${number} ${text}` : text);
  }

  private inline(parent: XmlNode, look: Look, line: Line): void {
    const { writer } = this;
    for (const node of parent.children) {
      const { tag, attributes } = node;
      if (tag === 't' || tag === 'delText') {
        line.add(textOf(node), this.hasBackdrop ? { ...look, background: undefined } : look);
        if (!look.hidden && !look.struck)
          for (const id of this.openAnchors)
            this.anchors.set(id, ((this.anchors.get(id) ?? '') + textOf(node)).slice(0, 100));
      } else if (tag === 'r') this.inline(node, this.styles.runLook(look, child(node, 'rPr')), line);
      else if (CHANGES.has(tag)) this.inline(node, { ...look, change: CHANGES.get(tag) }, line);
      else if (CHARACTERS.has(tag)) line.add(CHARACTERS.get(tag) ?? '', { ...look, font: undefined });
      else if (tag === 'sym')
        line.add(String.fromCharCode(parseInt(attributes.char ?? 'fffd', 16)), { ...look, font: attributes.font });
      else if (tag === 'oMath') line.add(mathText(node).replace(/^(?=\d[^/]*\/)/, ' '), look);
      else if (tag === 'checkBox') line.add(isOn(child(node, 'checked') ?? child(node, 'default')) ? '☒' : '☐', look);
      else if (tag === 'ddList')
        line.add(findAll(node, 'listEntry')[Number(valueAt(node, 'result') ?? 0)]?.attributes.val ?? '', look);
      else if (tag === 'textpath') line.add(` ${attributes.string ?? ''} `);
      else if (tag === 'footnoteReference' || tag === 'endnoteReference') this.noteMark(node, look, line);
      else if (tag === 'commentRangeStart' && this.openAnchors.size < 20) this.openAnchors.add(attributes.id);
      else if (tag === 'commentRangeEnd') this.openAnchors.delete(attributes.id);
      else if (tag === 'commentReference') this.comment(attributes.id);
      else if (tag === 'txbxContent') {
        const text = this.textOf(node, { hidden: look.hidden, change: look.change });
        if (this.inBody) writer.later(() => writer.paragraph(text));
        else line.add(`\n${text}\n`);
      } else if (tag === 'chart' || tag === 'relIds')
        writer.later(() => writeGraphic(writer, this.graphics.get(attributes.dm ?? attributes.id)));
      else if (tag === 'pic' || tag === 'imagedata' || tag === 'OLEObject') {
        if (this.inBody)
          writer.notices.unread(
            tag === 'OLEObject' ? 'embedded objects' : 'pictures',
            'not read: give any that matter as files of their own',
          );
      } else if (!NOT_TEXT.test(tag)) {
        this.hasBackdrop ||= tag === 'anchor' && isTrue(attributes.behindDoc);
        this.inline(
          node,
          tag === 'anchor' && isTrue(child(node, 'docPr')?.attributes.hidden) ? { ...look, hidden: true } : look,
          line,
        );
      }
    }
  }

  private noteMark({ tag, attributes }: XmlNode, look: Look, line: Line): void {
    if (look.hidden || look.struck || look.change === 'deleted') return;
    const key = `${tag.replace('Reference', '')} ${attributes.id}`;
    this.notes.set(key, this.notes.get(key) ?? this.notes.size + 1);
    line.add(`[^${this.notes.get(key)}]`);
  }

  private table(node: XmlNode, outer: Look): void {
    // A table's style may shade any of its cells.
    const style = valueAt(node, 'tblPr', 'tblStyle') ?? 'TableGrid';
    const look = shaded(style === 'TableGrid' ? outer : { ...outer, background: undefined }, child(node, 'tblPr'));
    const rows = findAll(node, 'tr').map((row) => ({ row, cells: findAll(row, 'tc') }));
    const isLayout =
      rows.every(({ cells }) => cells.length < 2) || (findAll(node, 'tbl').length > 0 && rows.length < 3);
    const grid = new Grid(this.writer.name);
    for (const { row, cells } of rows) {
      const skipped = Number(valueAt(row, 'trPr', 'gridBefore'));
      if (skipped) grid.cell('', { columns: skipped });
      for (const cell of cells) {
        const properties = child(cell, 'tcPr');
        const continues = (tag: string): boolean => !!child(properties, tag) && valueAt(properties, tag) !== 'restart';
        if (isLayout) this.block(cell, shaded(look, properties));
        else if (continues('hMerge')) grid.extend();
        else
          grid.cell(this.textOf(cell, shaded(look, properties)), {
            columns: Number(valueAt(properties, 'gridSpan')),
            continues: continues('vMerge'),
          });
      }
      grid.endRow({ isHeader: isOn(child(row, 'trPr', 'tblHeader')), hidden: isOn(child(row, 'trPr', 'hidden')) });
    }
    this.writer.table(grid.rows);
  }
}
