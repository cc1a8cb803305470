// Prints the first page of the PDF on stdin as a PNG, as a scanner would see it.
const { readFileSync } = require('node:fs');
const sharp = require('sharp');
const { drawingOf } = require('../../dist/sources/pdf/drawing');
const { Pdfium } = require('../../dist/sources/pdf/pdfium');
const { Rendering } = require('../../dist/sources/pdf/render');

Pdfium.load().then((pdf) => {
  const bytes = readFileSync(0);
  const { pointer } = pdf.allocate(bytes.length);
  pdf.bytes(pointer, bytes.length).set(bytes);
  const handle = pdf.call.FPDF_LoadPage(pdf.wrapped.FPDF_LoadMemDocument(pointer, bytes.length, ''), 0);
  pdf.call.FPDF_GetPageBoundingBox(handle, pdf.out);
  const page = { pdf, handle, box: pdf.box(), drawing: drawingOf(pdf, handle) };
  const rendering = new Rendering(page, new Set(page.drawing.texts.keys()), { dpi: 200, maxPixels: 1e7 });
  const { grey, width, height } = rendering.picture(page.box);
  sharp(grey, { raw: { width, height, channels: 1 } })
    .png()
    .pipe(process.stdout);
});
