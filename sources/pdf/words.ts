import { gapBetween, type Piece, WORD_GAP } from '../layout/piece';
import { type Box, boxAround, type Matrix, type Pdfium, transformed } from './pdfium';

const UPRIGHT_SCRIPT = /^[\u3000-\u9fff\uff00-\uffef]/;
/** Turns a column of Chinese or Japanese into a line. */
const DOWNWARDS: Matrix = [0, 1, -1, 0, 0, 0];
/** The Symbol font's signs, as Word exports them: in the private use area. */
const SYMBOLS: Record<number, string> = {
  ...{ 0xf025: '%', 0xf028: '(', 0xf029: ')', 0xf02b: '+', 0xf02d: '−', 0xf03c: '<', 0xf03d: '=', 0xf03e: '>' },
  ...{ 0xf0a3: '≤', 0xf0b1: '±', 0xf0b3: '≥', 0xf0b4: '×', 0xf0b7: '•', 0xf0b8: '÷', 0xf0b9: '≠', 0xf0bb: '≈' },
};

export interface Word extends Piece {
  box: Box;
  /** The text object that draws it. */
  handle: number;
  /** From the page's coordinates to those along the text, in which a turned page reads like any other. */
  turn: Matrix;
}

/** A page's words, in the order in which they are drawn. A character that its font does not name is U+FFFD. */
export function wordsOf(pdf: Pdfium, page: number, rules: Box[], strikeOuts: Box[]): Word[] {
  const glyphs = glyphsOf(pdf, page);
  turnColumns(glyphs);
  strike(glyphs, rules, strikeOuts);
  const words: Word[] = [];
  for (const glyph of glyphs) {
    const word = words.at(-1);
    const isSame = word?.handle === glyph.handle && word.struck === glyph.struck && !glyph.spaced;
    if (!isSame || Math.abs(word.y - glyph.y) > 0.1 * word.size || gapBetween(word, glyph) > WORD_GAP) {
      words.push(glyph);
      continue;
    }
    word.text += glyph.text;
    word.width = Math.max(word.x + word.width, glyph.x + glyph.width) - Math.min(word.x, glyph.x);
    word.x = Math.min(word.x, glyph.x);
    word.box = boxAround([word.box, glyph.box]);
  }
  return words;
}

function glyphsOf(pdf: Pdfium, page: number): Word[] {
  const { call, out } = pdf;
  const textPage = call.FPDFText_LoadPage(page);
  const glyphs: Word[] = [];
  let style = { handle: 0, size: 0, turn: DOWNWARDS };
  let space: 'drawn' | 'guessed' | undefined;
  for (let at = 0, count = call.FPDFText_CountChars(textPage); at < count; at++) {
    const text = characterAt(pdf, textPage, at);
    if (!text.trim()) {
      if (space !== 'drawn') space = call.FPDFText_IsGenerated(textPage, at) ? 'guessed' : 'drawn';
      continue;
    }
    const handle = call.FPDFText_GetTextObject(textPage, at);
    if (handle !== style.handle) {
      call.FPDFText_GetMatrix(textPage, at, out);
      const [a, b, c, d] = pdf.matrix();
      const [scale, points] = [Math.hypot(a, b) || 1, call.FPDFText_GetFontSize(textPage, at)];
      const [cos, sin] = [a, b].map((side) => (points < 0 ? -side : side) / scale) as [number, number];
      style = { handle, size: Math.abs((points * (a * d - b * c)) / scale) || 0.01, turn: [cos, -sin, sin, cos, 0, 0] };
    }
    call.FPDFText_GetLooseCharBox(textPage, at, out);
    const box = pdf.box();
    const { turn } = style;
    const { left, right, bottom, top } = transformed(box, turn);
    call.FPDFText_GetCharOrigin(textPage, at, out, out + 8);
    const y = turn[1] * pdf.double(0) + turn[3] * pdf.double(1);
    // A Type 3 font has a scale of its own, so its nominal size says nothing.
    if (top - bottom > 3 * style.size) style.size = top - bottom;
    const glyph = {
      text,
      x: left,
      y,
      width: right - left,
      size: style.size,
      spaced: false,
      struck: false,
      box,
      handle,
      turn,
    };
    const last = glyphs.at(-1);
    glyph.spaced = space === 'drawn' || (space === 'guessed' && !!last && gapBetween(last, glyph) > WORD_GAP / 3);
    glyphs.push(glyph);
    space = undefined;
  }
  call.FPDFText_ClosePage(textPage);
  return glyphs;
}

function characterAt(pdf: Pdfium, textPage: number, at: number): string {
  const { call, out } = pdf;
  const code = call.FPDFText_GetUnicode(textPage, at);
  if (code === 0xad || (code < 32 && call.FPDFText_IsHyphen(textPage, at))) return '-';
  if (code > 0x10ffff || (code !== 32 && call.FPDFText_HasUnicodeMapError(textPage, at))) return '\ufffd';
  if (code < 32) return ' ';
  if (code < 0x2e80) return String.fromCharCode(code);
  const font = (): string => pdf.string((to, room) => call.FPDFText_GetFontInfo(textPage, at, to, room, out), 'latin1');
  if (SYMBOLS[code] && /symbol/i.test(font())) return SYMBOLS[code];
  // Ligatures, and the radicals that some fonts give in place of the Chinese characters that look the same.
  return String.fromCodePoint(code).replace(/[\u2e80-\u2fdf\ufb00-\ufb06]/, (form) => form.normalize('NFKC'));
}

/** Three or more Chinese or Japanese characters, each straight under the last, are vertical writing. */
function turnColumns(glyphs: Word[]): void {
  const isUnder = ({ x, y, size, text }: Word, glyph?: Word): boolean => {
    if (!glyph) return false;
    // Punctuation is set off centre.
    const slack = (/[、。「」（）ー]/.test(text + glyph.text) ? 0.8 : 0.15) * size;
    return Math.abs(glyph.x - x) < 0.35 * size + slack && Math.abs(y - glyph.y - size) < slack;
  };
  for (let from = 0, to = 1; from < glyphs.length; from = to++) {
    while (isUnder(glyphs[to - 1] as Word, glyphs[to])) to++;
    if (to - from < 3) continue;
    const column = glyphs.slice(from, to);
    if (column.filter(({ text }) => UPRIGHT_SCRIPT.test(text)).length < column.length / 2) continue;
    const { x, y, size } = column[0] as Word;
    column.forEach((glyph, at) =>
      Object.assign(glyph, { x: at * size - y, y: x, width: size, turn: DOWNWARDS, spaced: false }),
    );
  }
}

/** A rule strikes out the letters whose middle it crosses. One that runs on past them is part of a table or a chart. */
function strike(glyphs: Word[], rules: Box[], strikeOuts: Box[]): void {
  for (const turned of groupsOf(glyphs, ({ turn }) => Math.round(Math.atan2(turn[2], turn[0]) * 50))) {
    const { turn } = turned[0] as Word;
    const lines = groupsOf(turned, ({ y }) => Math.round(y));
    const crossedBy = ({ left, right, bottom, top }: Box, low: number, high: number): Word[] => {
      const middle = (bottom + top) / 2;
      const isCrossed = ({ y, size }: Word): boolean => middle > y + low * size && middle < y + high * size;
      return lines
        .filter(([first]) => first && isCrossed(first))
        .flatMap((line) => line.filter(({ x, width }) => x + width / 2 > left && x + width / 2 < right));
    };
    for (const area of strikeOuts)
      for (const glyph of crossedBy(transformed(area, turn), -0.2, 0.9)) glyph.struck = true;
    for (const rule of rules.map((one) => transformed(one, turn))) {
      if (rule.right - rule.left < 2 * (rule.top - rule.bottom)) continue;
      const crossed = crossedBy(rule, 0.15, 0.56);
      const reaches = (end: number): boolean => crossed.some(({ x, size }) => Math.abs(x - end) < 2 * size);
      if (reaches(rule.left) && reaches(rule.right)) for (const glyph of crossed) glyph.struck = true;
    }
  }
}

function groupsOf(glyphs: Word[], keyOf: (glyph: Word) => number): Word[][] {
  const groups = new Map<number, Word[]>();
  for (const glyph of glyphs) {
    const key = keyOf(glyph);
    if (!groups.get(key)?.push(glyph)) groups.set(key, [glyph]);
  }
  return [...groups.values()];
}
