import { gapBetween, type Piece, sameLine } from './pdf-piece';
import { withTablesInRows } from './pdf-tables';
import { asRaised } from './writer';

/** In multiples of the font's size. */
const WORD_GAP = 0.15;
const CELL_GAP = 1.5;
const FIGURE_GAP = 0.7;
const PARAGRAPH_GAP = 1.7;
const BULLET = /^(?:[^\p{L}\d]|\(?\w{1,3}[.)])$/u;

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

function continues(phrase: Piece, piece: Piece): boolean {
  const betweenFigures = /[\d%)]/.test(phrase.text.slice(-1)) && /^[-(\p{Sc}\d]/u.test(piece.text);
  return sameLine(phrase, piece) && gapBetween(phrase, piece) <= (betweenFigures ? FIGURE_GAP : CELL_GAP);
}

function extend(phrase: Piece, piece: Piece, spaced: boolean): void {
  const isRaised = piece.y - phrase.y > 0.15 * phrase.size && piece.size < phrase.size;
  const leavesRaised = phrase.y - piece.y > 0.15 * piece.size && piece.size > phrase.size;
  const space = spaced || leavesRaised || gapBetween(phrase, piece) > WORD_GAP ? ' ' : '';
  phrase.text += space + (isRaised ? asRaised(piece.text) : piece.text);
  const right = Math.max(phrase.x + phrase.width, piece.x + piece.width);
  phrase.x = Math.min(phrase.x, piece.x);
  phrase.width = right - phrase.x;
  if (piece.size > phrase.size) Object.assign(phrase, { y: piece.y, size: piece.size });
}
