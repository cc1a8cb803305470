import { InputError } from '../../domain/errors';
import { printable } from '../../domain/text/printable';
import type { ReadDocument } from '../read';
import { pageText } from './pdf-layout';
import { eachPdfPage } from './pdf-pages';
import { Writer } from './writer';

export async function readPdf(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const writer = new Writer(name);
  const blank: number[] = [];
  let pages = 0;
  await eachPdfPage(bytes, name, (pieces) => {
    const text = printable(pageText(pieces));
    pages++;
    if (!/[\p{L}\p{N}]/u.test(text)) return void blank.push(pages);
    writer.mark(`p. ${pages}`);
    writer.paragraph(text);
  });

  if (blank.length === pages) throw new InputError(`${name} has no text, as with a scan: run OCR on it first.`);
  const where = `${blank.length === 1 ? 'page' : 'pages'} ${ranges(blank)}`;
  const warnings = blank.length > 0 ? [`${name} has no text on ${where}. A scanned page needs OCR to be read.`] : [];
  const unread = blank.length > 0 ? [{ part: where, reason: 'no text, as with a scan or a picture' }] : [];
  return { ...writer.result(), pages, warnings, unread };
}

/** As in "2-4, 7". */
function ranges(numbers: number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  const all = firsts.map((first, index) => (first === lasts[index] ? `${first}` : `${first}-${lasts[index]}`));
  return all.length > 20 ? `${all.slice(0, 20).join(', ')} and more` : all.join(', ');
}
