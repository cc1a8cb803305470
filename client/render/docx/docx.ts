import { Document, Footer, Header, Packer, PageNumber, Paragraph, Tab, TextRun } from 'docx';
import type { PrintConfig } from '../../../domain/config/config';
import { layOut, type DocumentFile } from '../layout';
import { Writer, xmlText } from './writer';
import { MARGIN, PAPERS, stylesFor } from './styles';

/** A Word file that uses styles throughout, so that it can be edited and restyled. */
export function toDocx(
  { title, content, header, footer, language = 'en' }: DocumentFile,
  { paper }: PrintConfig,
): Promise<Buffer> {
  const size = PAPERS[paper];
  const width = size.width - 2 * MARGIN;
  const { before, notes, after } = layOut(content);
  const writer = new Writer(width);
  const children = writer.blocks([...before, ...after]);
  const footnotes = Object.fromEntries(notes.map((note) => [note.identifier, { children: writer.footnote(note) }]));

  const pageNumber = [new Tab(), PageNumber.CURRENT, ' / ', PageNumber.TOTAL_PAGES];
  const footerLines = footer.map(
    (line, index) =>
      new Paragraph({
        style: 'Footer',
        tabStops: [{ type: 'right', position: width }],
        children: [xmlText(line), ...(index === 0 ? pageNumber : [])].map((part) => new TextRun({ children: [part] })),
      }),
  );
  const section = {
    properties: { page: { size, margin: { top: MARGIN, right: MARGIN, bottom: MARGIN, left: MARGIN, footer: 560 } } },
    headers: {
      default: new Header({ children: [new Paragraph({ style: 'Header', alignment: 'right', text: header })] }),
    },
    footers: { default: new Footer({ children: footerLines }) },
    children,
  };
  return Packer.toBuffer(
    new Document({
      title: xmlText(title),
      creator: 'moot',
      lastModifiedBy: 'moot',
      styles: stylesFor(language),
      numbering: { config: writer.lists },
      footnotes,
      sections: [section],
    }),
  );
}
