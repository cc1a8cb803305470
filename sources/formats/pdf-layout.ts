import { joinRaised } from './writer';

/** Some text on one baseline. `y` grows upwards; distances below are in multiples of the font's `size`. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

const WORD_GAP = 0.15;
const CELL_GAP = 1.5;
const FIGURE_GAP = 0.7;
const PARAGRAPH_GAP = 1.7;
const BULLET = /^(?:[^\p{L}\d]|\(?\w{1,3}[.)])$/u;
/** A page with more is a map or a chart, and is left in the order in which it is drawn. */
const MAX_CELLS = 5000;

/**
 * A page's text. The order in which it is drawn is nearly always the order in which it is read, columns of prose too.
 * The exception is a table that is not drawn row by row, whose rows are put together again.
 */
export function pageText(pieces: Piece[]): string {
  return withTablesInRows(phrasesOf(pieces))
    .map((phrase, index, all) => {
      const before = all[index - 1];
      if (!before) return phrase.text.trim();
      if (sameLine(before, phrase)) return `${BULLET.test(before.text) ? ' ' : ' | '}${phrase.text.trim()}`;
      const isNewParagraph = before.y - phrase.y > PARAGRAPH_GAP * Math.max(phrase.size, before.size);
      return `${isNewParagraph ? '\n\n' : '\n'}${phrase.text.trim()}`;
    })
    .join('');
}

/** Joins pieces into lines of prose and cells of tables. */
function phrasesOf(pieces: Piece[]): Piece[] {
  const phrases: Piece[] = [];
  let spaced = false;
  for (const piece of pieces) {
    const phrase = phrases.at(-1);
    const isBlank = !piece.text.trim();
    if (!isBlank && phrase && continues(phrase, piece)) extend(phrase, piece, spaced);
    else if (!isBlank) phrases.push({ ...piece });
    spaced = isBlank;
  }
  return phrases;
}

function sameLine(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) < 0.6 * Math.max(a.size, b.size);
}

function gapBetween(a: Piece, b: Piece): number {
  return Math.max(b.x - a.x - a.width, a.x - b.x - b.width) / Math.max(a.size, b.size);
}

function continues(phrase: Piece, piece: Piece): boolean {
  const betweenFigures = /[\d%)]/.test(phrase.text.slice(-1)) && /^[-(\p{Sc}\d]/u.test(piece.text);
  return sameLine(phrase, piece) && gapBetween(phrase, piece) <= (betweenFigures ? FIGURE_GAP : CELL_GAP);
}

function extend(phrase: Piece, piece: Piece, spaced: boolean): void {
  if (spaced || gapBetween(phrase, piece) > WORD_GAP) phrase.text += ` ${piece.text}`;
  else if (Math.abs(piece.y - phrase.y) > 0.15 * phrase.size) phrase.text = joinRaised(phrase.text, piece.text);
  else phrase.text += piece.text;
  const right = Math.max(phrase.x + phrase.width, piece.x + piece.width);
  phrase.x = Math.min(phrase.x, piece.x);
  phrase.width = right - phrase.x;
  if (piece.size > phrase.size) Object.assign(phrase, { y: piece.y, size: piece.size });
}

/** A stack of short cells with other cells beside it gives a table away. All cells at that height are then sorted. */
function withTablesInRows(phrases: Piece[]): Piece[] {
  const stacks = stacksOf(phrases).filter((stack) => !isProse(stack));
  const cells = stacks.flat();
  if (cells.length > MAX_CELLS) return phrases;
  const hasNeighbour = (cell: Piece): boolean => cells.some((other) => other !== cell && sameLine(other, cell));

  let ordered = phrases;
  const sorted = new Set<Piece>();
  for (const column of stacks.filter(isColumnOfCells).sort((a, b) => b.length - a.length)) {
    const beside = column.filter((cell) => !sorted.has(cell) && hasNeighbour(cell));
    const [top, bottom] = [beside[0], beside.at(-1)];
    if (!top || !bottom || beside.length < Math.max(3, column.length * 0.7)) continue;
    const table = new Set(cells.filter(({ y }) => y < top.y + top.size / 2 && y > bottom.y - bottom.size / 2));
    const place = ordered.findIndex((phrase) => table.has(phrase));
    ordered = ordered.filter((phrase) => !table.has(phrase)).toSpliced(place, 0, ...inRows([...table]));
    for (const cell of table) sorted.add(cell);
  }
  return ordered;
}

/** Runs of phrases that are drawn one under the other. */
function stacksOf(phrases: Piece[]): Piece[][] {
  const stacks: Piece[][] = [];
  phrases.forEach((phrase, index) => {
    const above = phrases[index - 1];
    if (!above || sameLine(above, phrase) || phrase.y > above.y || gapBetween(above, phrase) > 1) stacks.push([]);
    stacks.at(-1)?.push(phrase);
  });
  return stacks;
}

/** Lines of prose are long, and many begin in the middle of a sentence. */
function isProse(stack: Piece[]): boolean {
  const runOn = stack.filter(({ text }) => /^\p{Ll}\S*(?: \S+){3}|^\p{Lo}[\p{Lo}\p{P} ]{14}/u.test(text));
  return runOn.length > stack.length / 4;
}

/** As opposed to the lines of one narrow cell, which begin in lower case. */
function isColumnOfCells(stack: Piece[]): boolean {
  const short = stack.filter(({ text }) => !/^\p{Ll}/u.test(text) && text.split(' ').length <= 3);
  return short.length >= Math.max(4, stack.length * 0.75);
}

function inRows(cells: Piece[]): Piece[] {
  const rows: Piece[][] = [];
  for (const cell of cells.sort((a, b) => b.y - a.y)) {
    const first = rows.at(-1)?.[0];
    if (!first || !sameLine(first, cell)) rows.push([]);
    rows.at(-1)?.push(cell);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}
