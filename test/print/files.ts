import { execFileSync } from 'node:child_process';
import { strFromU8, unzipSync } from 'fflate';

/** PDFium loads as an ES module, which jest's own process cannot do. */
const READ_PAGES = `
  const { readFileSync } = require('node:fs');
  const wasmBinary = readFileSync(require.resolve('@embedpdf/pdfium/pdfium.wasm'));
  require('@embedpdf/pdfium').init({ wasmBinary }).then((lib) => {
    const bytes = readFileSync(0);
    lib.PDFiumExt_Init();
    const [input, output] = [bytes.length, 100000].map((size) => lib.pdfium.wasmExports.malloc(size));
    lib.pdfium.HEAPU8.set(bytes, input);
    const pdf = lib.FPDF_LoadMemDocument(input, bytes.length, '');
    const pages = Array.from({ length: lib.FPDF_GetPageCount(pdf) }, (_, index) => {
      const text = lib.FPDFText_LoadPage(lib.FPDF_LoadPage(pdf, index));
      lib.FPDFText_GetText(text, 0, lib.FPDFText_CountChars(text), output);
      return lib.pdfium.UTF16ToString(output);
    });
    console.log(JSON.stringify(pages));
  });`;

/** A PDF's text, page by page, with no white space. */
export function pagesOf(input: Buffer): string[] {
  return JSON.parse(String(execFileSync(process.execPath, ['-e', READ_PAGES], { input, cwd: __dirname }))).map(
    squeezed,
  );
}

export const squeezed = (text: string) => text.replace(/\s/g, '');

export function partsOf(docx: Buffer) {
  return Object.fromEntries(Object.entries(unzipSync(docx)).map(([name, bytes]) => [name, strFromU8(bytes)]));
}

/** A TrueType font whose one letter is a square. */
export function fontWith(letter: string) {
  const words = (...values: number[]) => Buffer.from(values.flatMap((value) => [(value >> 8) & 255, value & 255]));
  const zeros = (count: number) => Array<number>(count).fill(0);
  const code = [letter.codePointAt(0)! >> 16, letter.codePointAt(0)!];
  const name = Buffer.from('Square', 'utf16le').swap16();
  const tables = {
    cmap: words(0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, ...code, ...code, 0, 1),
    glyf: words(1, 0, 0, 700, 700, 3, 0, 0x101, 0x101, 0, 0, 700, 0, 0, 700, 0, -700, 0),
    head: words(1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000, ...zeros(8), 0, 0, 700, 700, 0, 8, 2, 0, 0),
    hhea: words(1, 0, 800, -200, 0, 800, 0, 0, 700, 1, ...zeros(7), 2),
    hmtx: words(800, 0, 800, 0),
    loca: words(0, 0, 18),
    maxp: words(1, 0, 2, 4, 1, 0, 0, 2, ...zeros(8)),
    name: Buffer.concat([words(0, 2, 30, ...[1, 6].flatMap((id) => [3, 1, 0x409, id, name.length, 0])), name]),
  };
  let offset = 12 + 16 * 8;
  const directory = Object.entries(tables).map(([tag, { length }]) =>
    Buffer.concat([Buffer.from(tag), words(0, 0, 0, (offset += length) - length, 0, length)]),
  );
  return Buffer.concat([words(1, 0, 8, 128, 3, 0), ...directory, ...Object.values(tables)]);
}
