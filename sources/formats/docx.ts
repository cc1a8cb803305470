import type { MarkedText } from '../snapshot';
import type { Attributes, MarkupHandlers } from './markup';
import { OfficeFile } from './office';
import { asRaised, Writer } from './writer';

/** Tracked deletions, former formatting, tab stops, and the second copy of a text box that is kept for old readers. */
const UNSEEN = /^(del|moveFrom|\w+PrChange|tabs|Fallback)$/;
const CHARACTERS = new Map(Object.entries({ tab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' }));
const NOTES = { footnotes: 'Footnotes', endnotes: 'Endnotes' };

interface Paragraph {
  pieces: string[];
  isHeading: boolean;
  /** The paragraphs of text boxes that are anchored in this one. They follow it, so as not to split a sentence. */
  boxes: string[];
}

/** The body with its changes accepted, marked at each heading, and then the footnotes and endnotes. */
export async function readDocx(bytes: Uint8Array, name: string): Promise<MarkedText> {
  const file = await OfficeFile.open(bytes, name);
  const main = await file.mainPart();
  const relations = await file.relations(main);
  const partOf = (wanted: string): string | undefined => relations.find(({ kind }) => kind === wanted)?.path;

  const writer = new Writer(name);
  const noteNumbers = new Map<string, number>();
  const handlers = storyHandlers(writer, await headingStyles(file, partOf('styles')), noteNumbers);
  await file.read(main, handlers);
  for (const [kind, title] of Object.entries(NOTES)) {
    const part = partOf(kind);
    if (!part || ![...noteNumbers.keys()].some((key) => key[0] === kind[0])) continue;
    writer.mark(title);
    await file.read(part, handlers);
  }
  return writer.result();
}

/** A style's ID is in the author's language; its name is always in English. */
async function headingStyles(file: OfficeFile, part?: string): Promise<Set<string>> {
  const styles = new Set<string>();
  let id = '';
  const open = (tag: string, { styleId = '', val = '' }: Attributes): void => {
    if (tag === 'style') id = styleId;
    if ((tag === 'name' && /^(heading \d|title)$/i.test(val)) || (tag === 'outlineLvl' && val !== '9')) styles.add(id);
  };
  if (part) await file.read(part, { open });
  return styles;
}

function storyHandlers(writer: Writer, headings: Set<string>, noteNumbers: Map<string, number>): MarkupHandlers {
  const paragraphs: Paragraph[] = [];
  const rows: { isHeader: boolean; columns: number }[] = [];
  let run = { hidden: false, raised: false };
  let note = '';

  const write = (text: string): void => {
    const pieces = paragraphs.at(-1)?.pieces;
    if (!run.hidden) pieces?.push(run.raised ? asRaised(text) : text);
    run.raised = false;
  };

  const open = (tag: string, { val = '', id }: Attributes): void => {
    const [paragraph, row] = [paragraphs.at(-1), rows.at(-1)];
    const isOn = !/^(0|false|off)$/.test(val);
    if (tag === 'p') paragraphs.push({ pieces: [], isHeading: false, boxes: [] });
    else if (tag === 'r') run = { hidden: false, raised: false };
    else if (tag === 'vanish') run.hidden = isOn;
    else if (tag === 'vertAlign') run.raised = val === 'superscript';
    else if (tag === 'pStyle' && paragraph) paragraph.isHeading = headings.has(val) || /^Heading\d$/.test(val);
    else if (tag === 'tbl') writer.openTable();
    else if (tag === 'tr') rows.push({ isHeader: false, columns: 1 });
    else if (tag === 'tblHeader' && row) row.isHeader = isOn;
    else if (tag === 'gridSpan' && row) row.columns = Number(val) || 1;
    else if (tag === 'gridBefore') writer.closeCell(Number(val) || 0);
    else if (tag === 'footnote' || tag === 'endnote') note = `${tag[0]}${id}`;
    else if (tag === 'footnoteRef' || tag === 'endnoteRef') write(`[^${noteNumbers.get(note)}]`);
    else if (tag === 'footnoteReference' || tag === 'endnoteReference') {
      const number = noteNumbers.get(`${tag[0]}${id}`) ?? noteNumbers.size + 1;
      noteNumbers.set(`${tag[0]}${id}`, number);
      write(`[^${number}]`);
    } else if (CHARACTERS.has(tag)) write(CHARACTERS.get(tag) ?? '');
  };

  const closeParagraph = ({ pieces, isHeading, boxes }: Paragraph): void => {
    const text = pieces.join('').trim();
    const anchor = rows.length === 0 ? paragraphs.at(-1) : undefined;
    if (anchor) anchor.boxes.push([text, ...boxes].join('\n'));
    else {
      writer[isHeading ? 'heading' : 'paragraph'](text);
      for (const box of boxes) writer.paragraph(box);
    }
  };

  const close = (tag: string): void => {
    const row = rows.at(-1);
    const paragraph = tag === 'p' ? paragraphs.pop() : undefined;
    if (paragraph) closeParagraph(paragraph);
    else if (tag === 'tbl') writer.closeTable();
    else if (tag === 'tr') writer.closeRow(rows.pop()?.isHeader ?? false);
    else if (tag === 'tc' && row) {
      writer.closeCell(row.columns);
      row.columns = 1;
    }
  };

  const skip = (tag: string, { id }: Attributes): boolean =>
    UNSEEN.test(tag) || ((tag === 'footnote' || tag === 'endnote') && !noteNumbers.has(`${tag[0]}${id}`));
  return { skip, open, close, text: (text, parent) => parent === 't' && write(text) };
}
