import { type Box, boxAround, type Matrix, type Pdfium, shared, transformed } from './pdfium';

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const MOVE_TO = 2;
/** In points. */
const MAX_RULE_THICKNESS = 3.5;
/** A path with more is a drawing, and holds no rules. */
const MAX_SEGMENTS = 2000;
const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export type Colour = [red: number, green: number, blue: number, alpha: number];

export interface TextObject {
  handle: number;
  /** Later objects are painted over earlier ones. */
  order: number;
  /** Of its fill and its outline. None if it is drawn invisibly. */
  colours: Colour[];
  clip?: Box;
  /** In a form or an optional layer, either of which can hide it in ways that only a rendering shows. */
  layer?: string;
}

/** Anything that can lie behind text, or cover it. */
export interface Paint {
  box: Box;
  order: number;
  isImage?: boolean;
  /** Only for a plain, opaque rectangle. */
  colour?: Colour;
}

/** What a page draws, in the page's coordinates. */
export interface Drawing {
  texts: Map<number, TextObject>;
  paints: Paint[];
  /** Thin straight lines. */
  rules: Box[];
  /** Paths of many segments, such as letters that were turned into outlines. */
  outlines: Box[];
}

export function drawingOf(pdf: Pdfium, page: number): Drawing {
  const { call, out } = pdf;
  const drawing: Drawing = { texts: new Map(), paints: [], rules: [], outlines: [] };
  let order = 0;

  const addPath = (handle: number, box: Box, outer: Matrix): void => {
    call.FPDFPath_GetDrawMode(handle, out, out + 4);
    const isFilled = pdf.whole(0) !== 0;
    const colour = colourOf(pdf, handle, isFilled);
    const count = call.FPDFPath_CountSegments(handle);
    if (count > 12 && isFilled) drawing.outlines.push(box);
    // A thick stroke covers as well as a fill does.
    call.FPDFPageObj_GetStrokeWidth(handle, out);
    const covers = (isFilled || pdf.float(0) > MAX_RULE_THICKNESS) && !isThin(box);
    if (covers) drawing.paints.push({ box, order, colour: count <= 6 && colour[3] === 255 ? colour : undefined });
    if (count > MAX_SEGMENTS || colour[3] === 0 || Math.min(...colour.slice(0, 3)) > 240) return;
    call.FPDFPageObj_GetMatrix(handle, out);
    const own = pdf.matrix();
    const parts = subpaths(pdf, count, (at) => call.FPDFPath_GetPathSegment(handle, at));
    drawing.rules.push(...parts.map((part) => transformed(transformed(part, own), outer)).filter(isThin));
  };

  const visit = (handle: number, outer: Matrix, form?: string): void => {
    order++;
    const type = call.FPDFPageObj_GetType(handle);
    if (type === TEXT) {
      const mode = call.FPDFTextObj_GetTextRenderMode(handle) % 4;
      const colours = ([[true], [false], [true, false], []][mode] ?? [true]).map((fill) => colourOf(pdf, handle, fill));
      const layer = isOptional(pdf, handle) ? `${form} optional` : form;
      drawing.texts.set(handle, { handle, order, colours, clip: clipOf(pdf, handle, outer), layer });
    } else if (type === FORM) {
      call.FPDFPageObj_GetMatrix(handle, out);
      const [matrix, name] = [product(pdf.matrix(), outer), `form ${order}`];
      const count = call.FPDFFormObj_CountObjects(handle);
      for (let at = 0; at < count; at++) visit(call.FPDFFormObj_GetObject(handle, at), matrix, name);
    } else if (call.FPDFPageObj_GetBounds(handle, out, out + 4, out + 8, out + 12)) {
      const box = transformed(pdf.box(), outer);
      if (type === PATH) addPath(handle, box, outer);
      else drawing.paints.push({ box: shared(box, clipOf(pdf, handle, outer) ?? box), order, isImage: type === IMAGE });
    }
  };

  const count = call.FPDFPage_CountObjects(page);
  for (let at = 0; at < count; at++) visit(call.FPDFPage_GetObject(page, at), IDENTITY);
  return drawing;
}

function isThin({ left, bottom, right, top }: Box): boolean {
  return Math.min(right - left, top - bottom) <= MAX_RULE_THICKNESS;
}

function colourOf(pdf: Pdfium, handle: number, fill: boolean): Colour {
  const { call, out } = pdf;
  const get = fill ? call.FPDFPageObj_GetFillColor : call.FPDFPageObj_GetStrokeColor;
  if (!get(handle, out, out + 4, out + 8, out + 12)) return [0, 0, 0, 255];
  return [pdf.whole(0), pdf.whole(1), pdf.whole(2), pdf.whole(3)];
}

function isOptional(pdf: Pdfium, handle: number): boolean {
  const { call, out } = pdf;
  for (let at = call.FPDFPageObj_CountMarks(handle) - 1; at >= 0; at--) {
    const named = call.FPDFPageObjMark_GetName(call.FPDFPageObj_GetMark(handle, at), out + 8, 6, out);
    if (named && pdf.whole(0) === 6 && pdf.bytes(out + 8, 4).toString('utf16le') === 'OC') return true;
  }
  return false;
}

function clipOf(pdf: Pdfium, handle: number, outer: Matrix): Box | undefined {
  const { call } = pdf;
  const clip = call.FPDFPageObj_GetClipPath(handle);
  const paths = Array.from({ length: Math.max(0, call.FPDFClipPath_CountPaths(clip)) }, (_, path) => {
    const count = call.FPDFClipPath_CountPathSegments(clip, path);
    return boxAround(subpaths(pdf, count, (at) => call.FPDFClipPath_GetPathSegment(clip, path, at)));
  });
  return paths.length > 0 ? transformed(paths.reduce(shared), outer) : undefined;
}

function subpaths(pdf: Pdfium, count: number, segmentAt: (at: number) => number): Box[] {
  const parts: Box[][] = [];
  for (let at = 0; at < count; at++) {
    const segment = segmentAt(at);
    if (at === 0 || pdf.call.FPDFPathSegment_GetType(segment) === MOVE_TO) parts.push([]);
    pdf.call.FPDFPathSegment_GetPoint(segment, pdf.out, pdf.out + 4);
    parts.at(-1)?.push({ left: pdf.float(0), right: pdf.float(0), bottom: pdf.float(1), top: pdf.float(1) });
  }
  return parts.map(boxAround);
}

function product([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}
