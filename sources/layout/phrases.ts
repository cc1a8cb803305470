import { asRaised } from '../formats/writer';
import { parseAmount } from '../tables/numbers';
import { gapBetween, type Piece, rightOf, sameLine, WORD_GAP } from './piece';

/** In multiples of the font's size. */
const CELL_GAP = 1.5;
const FIGURE_GAP = 0.7;
const CURRENCY = /^[-−(]?[A-Z]{0,2}\p{Sc}\(?$/u;
const DASH = /^(?:\p{Sc} ?)?(?:[-–—−]{1,3}|n\/?[am]|n\.[am]\.)(?: ?%)?$/iu;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
export const YEAR = /^(?:19|20)\d\d(?: ?\^\d+|\*+)?$/;
const LEADER = /^[.…·]+$/;
const NOTE_MARKS = /(?<=[\d)%])(?: ?\((?:\d\d?|[a-z])\))+$/;

/** A line of prose, or a table's cell. */
export interface Phrase extends Piece {
  words: Piece[];
  /** A currency sign that stands apart, to its left. */
  currency?: string;
}

/** Its number, or the dash that stands for none. */
export function isFigure({ text }: Pick<Piece, 'text'>): boolean {
  return DASH.test(text) || /^\d+$/.test(text) || parseAmount(withoutNotes(text)) !== undefined;
}

export function withoutNotes(text: string): string {
  return text.replace(NOTE_MARKS, '');
}

/** Joins words into phrases, across gaps of at most `widest`. */
export function phrasesOf(words: Piece[], widest = CELL_GAP): Phrase[] {
  const phrases: Phrase[] = [];
  withoutLeaders(words).forEach((word, at, all) => {
    const phrase = phrases.at(-1);
    if (phrase && !opensCell(phrase, all, at) && continues(phrase, word, widest)) extend(phrase, word);
    else phrases.push({ ...word, words: [word] });
  });
  return phrases;
}

/** Accounts set a currency sign at its column's left edge, and a closing bracket or % in a cell of its own. */
export function withSignsJoined(line: Phrase[]): Phrase[] {
  const cells: Phrase[] = [];
  for (const phrase of line) {
    const before = cells.at(-1);
    // In a header's corner, a sign is the table's unit, and no part of the first year.
    const isCorner =
      cells.length === 1 && line.slice(1).every(({ text }) => !isFigure({ text }) || YEAR.test(withoutNotes(text)));
    if (before && !isCorner && CURRENCY.test(before.text) && isFigure(phrase))
      cells.splice(-1, 1, { ...phrase, currency: before.text });
    else if (before && /^[)%]+$/.test(phrase.text) && /[\d)—]$/.test(before.text)) before.text += phrase.text;
    else cells.push(phrase);
  }
  return cells;
}

/** One phrase of two, where the second stands. */
export function joined(first: Phrase, second: Phrase): Phrase {
  const words = [...first.words, ...second.words.map((word, at) => ({ ...word, spaced: at === 0 || word.spaced }))];
  const x = Math.min(first.x, second.x);
  const width = Math.max(rightOf(first), rightOf(second)) - x;
  return { ...second, text: `${first.text} ${second.text}`, x, width, words };
}

/** The dots that lead the eye from a label to its figure. */
function withoutLeaders(words: Piece[]): Piece[] {
  const isDots = (at: number): boolean => LEADER.test(words[at]?.text ?? '');
  const inRun = (at: number): boolean =>
    [-3, -2, -1, 0].some((from) => [0, 1, 2, 3].every((step) => isDots(at + from + step)));
  return words.flatMap((word, at) => {
    if (isDots(at) && inRun(at)) return [];
    const [whole, label = '', after = ''] =
      (word.text.includes('.....') && /^([^.]*)\.{5,}(.*)$/.exec(word.text)) || [];
    if (!whole) return [word];
    const widthOf = (text: string): number => Math.min(text.length * word.size * 0.5, word.width / 3);
    return [
      { ...word, text: label, width: widthOf(label) },
      { ...word, text: after, x: rightOf(word) - widthOf(after), width: widthOf(after), spaced: true },
    ].filter(({ text }) => text);
  });
}

/** In "2,853 $     3,053" the sign belongs to the next column, unless the line ends in one, as "12 €   13 €" does. */
function opensCell(phrase: Phrase, words: Piece[], at: number): boolean {
  const [sign, next] = [words[at] as Piece, words[at + 1]];
  if (!CURRENCY.test(sign.text) || !next || !sameLine(sign, next) || !isFigure(next)) return false;
  const last = words.slice(at, at + 50).findLast((word) => sameLine(sign, word)) as Piece;
  return !CURRENCY.test(last.text) && (isFigure(phrase) || gapBetween(sign, next) > FIGURE_GAP);
}

function continues(phrase: Phrase, word: Piece, widest: number): boolean {
  if (!sameLine(phrase, word)) return false;
  const last = phrase.words.at(-1) as Piece;
  const gap = gapBetween(phrase, word);
  if (isRaised(phrase, word)) return gap <= widest && word.x > phrase.x;
  if (word.x < last.x - word.size / 2 && !RIGHT_TO_LEFT.test(phrase.text + word.text)) return false;
  const betweenFigures = /(?:[\d%)]|^[-–—−]+)$/.test(last.text) && /^[-–—−(△▲\p{Sc}\d]/u.test(word.text);
  return gap <= Math.min(widest, betweenFigures ? FIGURE_GAP : CELL_GAP);
}

function isRaised(phrase: Phrase, word: Piece): boolean {
  const isSmaller = word.size < 0.95 * phrase.size;
  return (
    word.y - phrase.y > 0.15 * phrase.size && (isSmaller || (word.text.length <= 3 && gapBetween(phrase, word) < 0.5))
  );
}

function extend(phrase: Phrase, word: Piece): void {
  const last = phrase.words.at(-1) as Piece;
  const raised = isRaised(phrase, word);
  const drops = last.y - word.y > 0.15 * word.size;
  // A note's number before its text, or a lowered digit after a figure, must not run into it.
  const parts =
    drops &&
    (phrase.words.length === 1 ? word.size >= phrase.size : /\d$/.test(last.text)) &&
    /^[\p{L}\d]/u.test(word.text);
  const spaced = word.spaced || parts || gapBetween(phrase, word) > WORD_GAP;
  const goesOnRaised = !spaced && phrase.words.length > 1 && last.y === word.y;
  const text = raised && !goesOnRaised ? asRaised(word.text) : word.text;
  phrase.words.push({ ...word, text, spaced });
  phrase.text += spaced ? ` ${text}` : text;
  const right = Math.max(rightOf(phrase), rightOf(word));
  phrase.x = Math.min(phrase.x, word.x);
  phrase.width = right - phrase.x;
  if (word.size > phrase.size || (drops && word.size === phrase.size))
    Object.assign(phrase, { y: word.y, size: word.size });
}

/** As the panel reads it, with what is struck out or in doubt marked. */
export function textOf({ words, currency = '', text }: Phrase): string {
  if (!words.some(({ struck, doubtful }) => struck || doubtful)) return currency + text;
  const runs: Piece[] = [];
  for (const word of words) {
    const [run, own] = [runs.at(-1), word.doubtful ? `${word.text} [doubtful figure]` : word.text];
    if (run && run.struck === word.struck) run.text += word.spaced ? ` ${own}` : own;
    else runs.push({ ...word, text: own });
  }
  const parts = runs.map(
    (run, at) => (at > 0 && run.spaced ? ' ' : '') + (run.struck ? marked('struck out', run.text) : run.text),
  );
  return currency + parts.join('');
}

/** Each sentence is marked, since each can be cited alone. */
export function marked(kind: string, text: string): string {
  const plain = (words: string): string => words.replaceAll('[', '(').replaceAll(']', ')').replace(/\s+/g, ' ').trim();
  return plain(text)
    .split(/(?<=[.!?][”’"')]?) (?=[^\p{Ll}\d])|(?<=[。！？])(?=.)/u)
    .map((sentence) => `[${plain(kind)}: ${sentence}]`)
    .join(' ');
}
