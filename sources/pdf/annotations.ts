import { type Box, boxAround, type Pdfium } from './pdfium';

/** PDFium's numbers for the kinds of annotation. */
const KIND = { link: 2, strikeOut: 12, stamp: 13, caret: 14, popup: 16, file: 17, widget: 20, redact: 28 };
const FIELD = { button: 1, checkBox: 2, radio: 3 };
/** Hidden, and not for viewing. */
const UNSHOWN = 0x02 | 0x20;
const NAMES: Record<number, string> = { [KIND.stamp]: 'stamp', [KIND.caret]: 'comment, to insert' };

export interface Annotations {
  /** `on` is the text that it marks. */
  comments: { kind: string; author: string; text: string; on: Box[] }[];
  fields: { name: string; value: string; box: Box }[];
  strikeOuts: Box[];
  /** What may hide the text under it. */
  covers: Box[];
  files: number;
}

/** `form` is the document's form environment, or 0. */
export function annotationsOf(pdf: Pdfium, page: number, form: number): Annotations {
  const { call, wrapped, out } = pdf;
  const found: Annotations = { comments: [], fields: [], strikeOuts: [], covers: [], files: 0 };
  for (let at = 0, count = call.FPDFPage_GetAnnotCount(page); at < count; at++) {
    const handle = call.FPDFPage_GetAnnot(page, at);
    const kind = call.FPDFAnnot_GetSubtype(handle);
    const entry = (key: string): string =>
      pdf.string((to, room) => wrapped.FPDFAnnot_GetStringValue(handle, key, to, room));
    call.FPDFAnnot_GetRect(handle, out);
    const box = pdf.box();
    const isShown = !(call.FPDFAnnot_GetFlags(handle) & UNSHOWN) && kind !== KIND.link && kind !== KIND.popup;
    if (isShown && kind === KIND.widget) {
      const value = form ? valueOf(pdf, form, handle) : '';
      if (value.trim()) found.fields.push({ name: nameOf(pdf, form, handle), value, box });
    } else if (isShown) {
      const on = quadsOf(pdf, handle);
      if (kind === KIND.strikeOut || kind === KIND.redact) found.strikeOuts.push(...(on.length > 0 ? on : [box]));
      else found.covers.push(box);
      if (kind === KIND.file) found.files++;
      const text =
        entry('Contents') || entry('RC').replace(/<[^<>]*>/g, ' ') || (kind === KIND.stamp ? entry('Name') : '');
      if (text.trim()) found.comments.push({ kind: NAMES[kind] ?? 'comment', author: entry('T'), text, on });
    }
    call.FPDFPage_CloseAnnot(handle);
  }
  return found;
}

function valueOf(pdf: Pdfium, form: number, handle: number): string {
  const { call } = pdf;
  const type = call.FPDFAnnot_GetFormFieldType(form, handle);
  if (type === FIELD.checkBox || type === FIELD.radio) return call.FPDFAnnot_IsChecked(form, handle) ? '☒' : '☐';
  return type === FIELD.button
    ? ''
    : pdf.string((to, room) => call.FPDFAnnot_GetFormFieldValue(form, handle, to, room));
}

function nameOf(pdf: Pdfium, form: number, handle: number): string {
  const { call } = pdf;
  return (
    pdf.string((to, room) => call.FPDFAnnot_GetFormFieldAlternateName(form, handle, to, room)) ||
    pdf.string((to, room) => call.FPDFAnnot_GetFormFieldName(form, handle, to, room))
  );
}

function quadsOf(pdf: Pdfium, handle: number): Box[] {
  return Array.from({ length: pdf.call.FPDFAnnot_CountAttachmentPoints(handle) }, (_, quad) => {
    pdf.call.FPDFAnnot_GetAttachmentPoints(handle, quad, pdf.out);
    const corners = [0, 2, 4, 6].map((at) => [pdf.float(at), pdf.float(at + 1)] as const);
    return boxAround(corners.map(([x, y]) => ({ left: x, right: x, bottom: y, top: y })));
  });
}
