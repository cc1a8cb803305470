import { buffer } from 'node:stream/consumers';

const NEEDLE = 'The Lisbon warehouse lease ends in March and cannot be renewed.';
const SYLLABLES = 'ba co di fe gu ha jo ki lu me na po qui ra se ti vo wa xe zu'.split(' ');

/** About 3,000 characters a page, from 50,000 words of which a few are common and most are rare. */
export async function report(pages: number): Promise<Buffer> {
  let seed = 1;
  const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const word = (): string =>
    [...Math.floor(50_000 ** random()).toString(20)].map((digit) => SYLLABLES[parseInt(digit, 20)]).join('');
  const sentence = (): string => `The ${Array.from({ length: 15 }, word).join(' ')} ${Math.floor(random() * 999)}%.`;

  const { default: PDFDocument } = await import('pdfkit');
  const pdf = new PDFDocument({ autoFirstPage: false });
  for (let page = 1; page <= pages; page++) {
    pdf.addPage().fontSize(10).text(`Annual report, page ${page}`);
    pdf.text(Array.from({ length: 30 }, sentence).join(' ') + (page === pages - 1 ? ` ${NEEDLE}` : ''));
  }
  pdf.end();
  return buffer(pdf);
}
