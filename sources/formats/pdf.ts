import { printable } from '../../domain/text/printable';
import { marked } from '../layout/phrases';
import { eachPdfPage } from '../pdf/pages';
import type { ReadDocument } from '../read';
import { PagedWriter } from './paged';

/** What a person sees on each page: its text, its comments and form fields, and by OCR what is only a picture. */
export async function readPdf(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const writer = new PagedWriter(name);
  let files = 0;
  const attached = await eachPdfPage(bytes, name, async (content) => {
    writer.nextPage();
    if (!content) return writer.remark('unreadable');
    const { pieces, rules, notes, ocrLayer, picture, hidden } = content;
    writer.write(pieces, { rules, notes: notes.map(({ kind, text }) => printable(marked(kind, text))) });
    writer.write(ocrLayer, { isOcr: true });
    const recognized = picture ? await writer.recognize(picture, picture.role) : [];

    // Unseen words that only repeat what is seen are a shadow, a tag for screen readers, or an OCR layer out of place.
    const seen = hidden.length > 0 ? [...pieces, ...recognized].map(({ text }) => text).join('') : '';
    if (hidden.filter((word) => !seen.includes(word)).length > (recognized.length > 0 ? hidden.length / 5 : 0))
      writer.remark('hidden');
    if (notes.some(({ kind }) => kind.startsWith('comment'))) writer.remark('comment');
    files += content.files;
  });

  const { warnings = [], unread = [], ...document } = writer.result();
  if (files + attached > 0) {
    warnings.push(`${name} has attached files, which were not read: save them, and give them as sources.`);
    unread.push({ part: 'attached files', reason: 'files inside a PDF are not opened' });
  }
  return { ...document, warnings, unread };
}
