import { oneLine } from '../../domain/text/printable';
import type { Piece, Rule } from '../layout/piece';
import type { Picture } from '../ocr/picture';
import { type Annotations, annotationsOf } from './annotations';
import { drawingOf } from './drawing';
import { areaOf, type Box, boxAround, holdsCentre, type Matrix, type Pdfium, shared, transformed } from './pdfium';
import { type Page, Rendering } from './render';
import { unseenWords } from './visibility';
import { type Word, wordsOf } from './words';

const FOR_OCR = { dpi: 300, maxPixels: 16e6 };
/** Of the page. Less is a logo or a signature. */
const MIN_PICTURE = 0.04;
const MIN_SCAN = 0.3;
/** A stamp, a page number or a fax header has no more. */
const MAX_STAMP_WORDS = 40;
const MIN_OUTLINED_LETTERS = 100;
/** Of the words in a scan's own OCR layer, the share that must lie on ink for the layer to be believed. */
const MIN_FIT = 0.9;

export interface PageContent {
  /** The text that a person sees. */
  pieces: Piece[];
  rules: Rule[];
  /** The text that came with a scan. */
  ocrLayer: Piece[];
  /** Words that a person does not see. */
  hidden: string[];
  /** Comments, and the form fields that stand beside no text. */
  notes: { kind: string; text: string }[];
  files: number;
  /** What only OCR can read. A `scan` is the substance of its page, and a `backdrop` lies behind typed text. */
  picture?: Picture & { role: 'scan' | 'inset' | 'backdrop' };
}

export function contentOf(pdf: Pdfium, handle: number, form: number): PageContent {
  pdf.call.FPDF_GetPageBoundingBox(handle, pdf.out);
  const page: Page = { pdf, handle, box: pdf.box(), drawing: drawingOf(pdf, handle) };
  const { paints, rules } = page.drawing;
  const annotations = annotationsOf(pdf, handle, form);
  for (const box of annotations.covers) paints.push({ box, order: Infinity });
  const words = wordsOf(pdf, handle, rules, annotations.strikeOuts);
  const { unseen, withoutText } = unseenWords(page, words);

  const visible = words.filter((word) => !unseen.has(word));
  const garbled = garbledAmong(visible);
  const seen = visible.filter((word) => !garbled.has(word.handle));
  const images = paints.filter(({ isImage }) => isImage).map(({ box }) => shared(box, page.box));
  const shareOf = (boxes: Box[]): number => boxes.reduce((sum, box) => sum + areaOf(box), 0) / areaOf(page.box);
  const isBare = seen.length <= MAX_STAMP_WORDS;
  const isScan = isBare && (shareOf(images) >= MIN_SCAN || seen.length === 0);

  const layer = isScan ? [...unseen].filter(({ box }) => images.some((image) => holdsCentre(image, box))) : [];
  const onInk = layer.filter(({ box }) => withoutText().hasInk(box));
  const ocrLayer = onInk.length >= MIN_FIT * layer.length && garbledAmong(layer).size === 0 ? onInk : [];
  for (const word of ocrLayer) unseen.delete(word);

  const outlines = page.drawing.outlines.length >= MIN_OUTLINED_LETTERS && isBare;
  const insets = images.filter((box) => shareOf([box]) >= MIN_PICTURE);
  let picture: PageContent['picture'];
  if (garbled.size > 0 || outlines || (isScan && ocrLayer.length === 0 && paints.length > 0)) {
    picture = pictureOf(page, page.box, garbled, 'scan');
  } else if (insets.length > 0 && ocrLayer.length === 0) {
    const over = seen.filter(({ box }) => insets.some((inset) => holdsCentre(inset, box)));
    picture = pictureOf(page, boxAround(insets), garbled, over.length > MAX_STAMP_WORDS ? 'backdrop' : 'inset');
  }

  const turn: Matrix = seen[seen.length >> 1]?.turn ?? [1, 0, 0, 1, 0, 0];
  const { pieces, loose } = withFields(seen.map(pieceOf), annotations.fields, turn);
  return {
    pieces,
    rules: rules.map((rule) => transformed(rule, turn)).map(({ left, right, top }) => ({ left, right, y: top })),
    ocrLayer: ocrLayer.map(pieceOf),
    hidden: [...unseen].map(({ text }) => text).filter((text) => /[\p{L}\p{N}]/u.test(text)),
    notes: [
      ...loose.map(({ name, value }) => ({ kind: `form field ${oneLine(name, 80)}`, text: value })),
      ...annotations.comments.map((comment) => noteOf(comment, seen)),
    ],
    files: annotations.files,
    picture,
  };
}

function pieceOf({ text, x, y, width, size, spaced, struck }: Word): Piece {
  return { text, x, y, width, size, spaced, struck };
}

/** The text objects whose fonts do not say what their letters are. A lone unknown sign is only a bullet. */
function garbledAmong(words: Word[]): Set<number> {
  const garbled = words.filter(({ text }) => /[\ufffd\p{Co}]{2}/u.test(text));
  const unknown = words.filter(({ text }) => /^[\ufffd\p{Co}]/u.test(text));
  return new Set((unknown.length > words.length / 2 ? unknown : garbled).map(({ handle }) => handle));
}

/** Nothing, if it is blank. */
function pictureOf(
  page: Page,
  box: Box,
  texts: Set<number>,
  role: 'scan' | 'inset' | 'backdrop',
): PageContent['picture'] {
  const rendering = new Rendering(page, texts, FOR_OCR);
  return texts.size > 0 || rendering.hasInk(box) ? { ...rendering.picture(box), role } : undefined;
}

function noteOf(
  { kind, author, text, on }: Annotations['comments'][number],
  words: Word[],
): PageContent['notes'][number] {
  const marked = words.filter(({ box }) => on.some((quad) => holdsCentre(quad, box))).map((word) => word.text);
  const about = marked.length > 0 ? ` on "${oneLine(marked.join(' '), 60).replace(/[.!?](?= |$)/g, '')}"` : '';
  return { kind: `${kind}${author && ` by ${oneLine(author, 60)}`}${about}`, text };
}

/** Puts what was filled in after the words to its left, or else before those to its right. */
function withFields(
  words: Piece[],
  fields: Annotations['fields'],
  turn: Matrix,
): { pieces: Piece[]; loose: Annotations['fields'] } {
  const pieces = [...words];
  const loose = fields.filter(({ value, box }) => {
    const { left, right, bottom, top } = transformed(box, turn);
    const isBeside = ({ y, size }: Piece): boolean =>
      y + size / 3 > bottom && y + size / 3 < top && top - bottom < 3 * size;
    const before = pieces.findLastIndex((piece) => isBeside(piece) && piece.x < left);
    const at = before >= 0 ? before : pieces.findIndex(isBeside);
    const beside = pieces[at];
    if (!beside) return true;
    const piece = { text: oneLine(value), x: left, y: beside.y, width: right - left, size: beside.size, spaced: true };
    pieces.splice(before >= 0 ? at + 1 : at, 0, piece);
    return false;
  });
  return { pieces, loose };
}
