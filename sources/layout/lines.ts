import { withColumnsInTurn } from './columns';
import { isFigure, joined, type Phrase, phrasesOf, withSignsJoined } from './phrases';
import { gapBetween, linesOf, type Piece, rightOf } from './piece';
import { withTablesInRows } from './rows';

const BULLET = /^(?:[^\p{L}\d\p{Sc}%]|\(?\w{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?(?= \p{L}{2}))(?= )/u;
/** In multiples of the font's size. */
const MAX_SPACE = 0.5;
const MAX_INDENT = 12;
const MAX_INSERTED = 5;
const MAX_LABEL_LINES = 6;

/** A line of prose, or a table's row. Never empty. */
export type Line = Phrase[];

/**
 * The order in which a page is drawn is nearly always the order in which it is read. The exceptions are columns that
 * are drawn across, and tables that are not drawn row by row.
 */
export function readingOrder(words: Piece[]): Line[] {
  const drawn = linesOf(withTablesInRows(phrasesOf(withColumnsInTurn(withInsertions(words)))));
  const lines: Line[] = [];
  for (const line of topDown(drawn)) lines.push(withLabel(withBullet(withSignsJoined(line)), lines));
  return lines;
}

/** By where they stand, whatever the order in which they are drawn. */
export function linesByPlace(phrases: Phrase[]): Line[] {
  const lines: Line[] = [];
  for (const phrase of phrases.toSorted((a, b) => b.y - a.y)) {
    const first = lines.at(-1)?.[0];
    if (!first || first.y - phrase.y > 0.3 * phrase.size) lines.push([]);
    lines.at(-1)?.push(phrase);
  }
  return lines.map((line) => line.sort((a, b) => a.x - b.x));
}

/** An editor draws its few words last, wherever they stand. They are put after the words that they follow. */
function withInsertions(words: Piece[]): Piece[] {
  const fragments = phrasesOf(words, MAX_SPACE);
  const byHeight = new Map<number, Phrase[]>();
  const followers = new Map<Phrase, Phrase>();
  const rest = fragments.filter((fragment) => {
    const { x, y, size } = fragment;
    const height = Math.round(y);
    const leads = (one: Phrase): boolean => x > rightOf(one) - size / 4 && x < rightOf(one) + MAX_SPACE * size;
    const earlier =
      fragment.words.length > MAX_INSERTED ? [] : [-1, 0, 1].flatMap((off) => byHeight.get(height + off) ?? []);
    const leader = earlier.find((one) => leads(one) && !followers.has(one));
    if (!byHeight.get(height)?.push(fragment)) byHeight.set(height, [fragment]);
    if (leader) followers.set(leader, fragment);
    return !leader;
  });
  const ordered: Piece[] = [];
  for (const fragment of rest) {
    for (let one: Phrase | undefined = fragment; one; one = followers.get(one)) ordered.push(...one.words);
  }
  return followers.size > 0 ? ordered : words;
}

/** Turns round a table that is drawn from the bottom up. */
function topDown(lines: Line[]): Line[] {
  const runs: Line[][] = [];
  for (const line of lines) {
    const below = runs.at(-1)?.at(-1);
    if (!below || line.length < 2 || below.length < 2 || (line[0] as Phrase).y < (below[0] as Phrase).y) runs.push([]);
    runs.at(-1)?.push(line);
  }
  return runs.flatMap((run) => (run.length > 2 && run.every((line) => line.some(isFigure)) ? run.reverse() : run));
}

/** A list's bullet or a clause's number belongs to its text. */
function withBullet(line: Line): Line {
  const [first, second, ...rest] = line;
  const isBullet =
    first &&
    second &&
    BULLET.exec(`${first.text} ${second.text}`)?.[0] === first.text &&
    !isFigure(second) &&
    gapBetween(first, second) <= MAX_INDENT;
  return isBullet && !rest.some(isFigure) ? [joined(first, second), ...rest] : line;
}

/** Figures may stand level with the top or the middle of a label of several lines. Those are taken out of `before`. */
function withLabel(line: Line, before: Line[]): Line {
  const figure = line.find(isFigure);
  if (!figure || line.length < 2) return line;
  const [first = figure] = line;
  const isLabel = (cell: Phrase): boolean => !isFigure(cell) && rightOf(cell) < figure.x;
  const own = line.filter((cell) => isLabel(cell) && gapBetween(first, cell) <= 0);
  const parts = [...own];
  const lowest = own.at(-1) ?? before.at(-1)?.[0];
  // What lies further down than a label can reach is a footer that was drawn first.
  const drop = lowest ? (figure.y - lowest.y) / figure.size : 0;
  if (!lowest || drop < 0.3 || drop > 1.5 * MAX_LABEL_LINES) return line;

  const reach = 2 * figure.y - lowest.y + 0.4 * figure.size;
  const earlier = before.slice(-MAX_LABEL_LINES).reverse();
  const isPart = ([cell, other]: Line): boolean =>
    !!cell && !other && isLabel(cell) && cell.y < reach && cell.y >= lowest.y;
  const count = earlier.findIndex((one) => !isPart(one));
  // A label that ends far below is the foot of another column.
  if (count < 0 && earlier.length === MAX_LABEL_LINES) return line;
  parts.unshift(...before.splice(before.length - (count < 0 ? earlier.length : count)).flat());
  if (parts.length === 0) return line;
  return [{ ...parts.reduce(joined), y: figure.y }, ...line.filter((cell) => !own.includes(cell))];
}
