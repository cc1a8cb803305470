import type { Picture } from '../ocr/picture';
import type { Colour, Drawing } from './drawing';
import { areaOf, type Box, type Pdfium, shared } from './pdfium';

const WITH_ANNOTATIONS = 0x01;
const RED_FIRST = 0x10;
const WHITE = 0xffffffff;

export interface Page {
  pdf: Pdfium;
  handle: number;
  /** What is not cropped away. */
  box: Box;
  drawing: Drawing;
}

/** A page as a viewer shows it, but with only some of its text. */
export class Rendering {
  private readonly width: number;
  private readonly height: number;
  /** Four bytes a pixel. */
  private readonly pixels: Buffer;

  constructor(
    private readonly page: Page,
    shownTexts: Set<number>,
    { dpi, maxPixels }: { dpi: number; maxPixels: number },
  ) {
    const { pdf, handle, box, drawing } = page;
    const { call } = pdf;
    const scale = Math.min(dpi / 72, Math.sqrt(maxPixels / areaOf(box)));
    this.width = Math.ceil(call.FPDF_GetPageWidthF(handle) * scale);
    this.height = Math.ceil(call.FPDF_GetPageHeightF(handle) * scale);
    for (const text of drawing.texts.keys()) call.FPDFPageObj_SetIsActive(text, shownTexts.has(text));
    const bitmap = call.FPDFBitmap_Create(this.width, this.height, 0);
    call.FPDFBitmap_FillRect(bitmap, 0, 0, this.width, this.height, WHITE);
    call.FPDF_RenderPageBitmap(bitmap, handle, 0, 0, this.width, this.height, 0, WITH_ANNOTATIONS | RED_FIRST);
    this.pixels = Buffer.from(pdf.bytes(call.FPDFBitmap_GetBuffer(bitmap), this.width * this.height * 4));
    call.FPDFBitmap_Destroy(bitmap);
  }

  /** Whether some pixel in the box passes the test, which is given its offset. */
  some(box: Box, test: (offset: number) => boolean): boolean {
    const { left, right, bottom, top } = this.inPixels(box);
    for (let y = bottom; y < top; y++) {
      for (let x = left; x < right; x++) if (test((y * this.width + x) * 4)) return true;
    }
    return false;
  }

  colour(offset: number): Colour {
    return [this.pixels[offset] ?? 0, this.pixels[offset + 1] ?? 0, this.pixels[offset + 2] ?? 0, 255];
  }

  grey(offset: number): number {
    const { pixels } = this;
    return (2 * (pixels[offset] ?? 0) + 5 * (pixels[offset + 1] ?? 0) + (pixels[offset + 2] ?? 0)) >> 3;
  }

  /** Whether the box holds both light and dark. */
  hasInk(box: Box): boolean {
    let [darkest, lightest] = [255, 0];
    return this.some(box, (offset) => {
      darkest = Math.min(darkest, this.grey(offset));
      lightest = Math.max(lightest, this.grey(offset));
      return lightest - darkest > 60;
    });
  }

  picture(box: Box): Picture {
    const { left, right, bottom, top } = this.inPixels(box);
    const grey = new Uint8Array((right - left) * (top - bottom));
    let at = 0;
    this.some(box, (offset) => (grey[at++] = this.grey(offset)) < 0);
    return { width: right - left, height: top - bottom, grey };
  }

  private inPixels(box: Box): Box {
    const { pdf, handle } = this.page;
    const point = (x: number, y: number): [number, number] => {
      pdf.call.FPDF_PageToDevice(handle, 0, 0, this.width, this.height, 0, x, y, pdf.out, pdf.out + 4);
      return [pdf.whole(0) | 0, pdf.whole(1) | 0];
    };
    const [[x1, y1], [x2, y2]] = [point(box.left, box.bottom), point(box.right, box.top)];
    const own = {
      left: Math.min(x1, x2),
      right: Math.max(x1, x2) + 1,
      bottom: Math.min(y1, y2),
      top: Math.max(y1, y2) + 1,
    };
    return shared(own, { left: 0, bottom: 0, right: this.width, top: this.height });
  }
}
