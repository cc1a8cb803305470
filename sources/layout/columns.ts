import { isFigure, type Phrase, phrasesOf } from './phrases';
import { type Piece, rightOf } from './piece';
import { isProse } from './rows';

/** In multiples of the font's size. */
const MIN_GUTTER = 0.8;
const MAX_LINE_STEP = 4;
const MIN_LINES = 3;

/** Columns of prose that are drawn a line of each at a time are put one after the other. */
export function withColumnsInTurn(words: Piece[]): Piece[] {
  const fragments = phrasesOf(words, MIN_GUTTER);
  let moved = false;
  for (let at = 1; at < fragments.length; at++) {
    const [left, right] = [fragments[at - 1] as Phrase, fragments[at] as Phrase];
    if (right.x < rightOf(left) || Math.abs(left.y - right.y) > 1.5 * left.size || !isLong(left) || !isLong(right))
      continue;

    const gutter = right.x - MIN_GUTTER * right.size * 0.5;
    const belongs = (index: number, neighbour: number): boolean => {
      const [one, other] = [fragments[index], fragments[neighbour] as Phrase];
      if (!one || isFigure(one) || Math.abs(one.y - other.y) > MAX_LINE_STEP * one.size) return false;
      return one.x > gutter || rightOf(one) < gutter;
    };
    let [from, to] = [at - 1, at + 1];
    while (belongs(from - 1, from)) from--;
    while (belongs(to, to - 1)) to++;

    const block = fragments.slice(from, to);
    const [first, rest] = [block.filter(({ x }) => x < gutter), block.filter(({ x }) => x > gutter)];
    const second = rest.filter(({ x }) => x < rightOf(right));
    const returns = block.filter(({ x }, index) => x < gutter && (block[index - 1]?.x ?? -Infinity) > gutter).length;
    if (returns >= MIN_LINES - 1 && isColumn(first) && isColumn(second)) {
      fragments.splice(from, block.length, ...first, ...rest);
      // The rest may be two columns again.
      [at, moved] = [from + first.length, true];
    } else at = to - 1;
  }
  return moved ? fragments.flatMap((fragment) => fragment.words) : words;
}

function isLong({ text }: Phrase): boolean {
  return /^\S+ \S+ \S|^[\p{Lo}\p{P}]{8}/u.test(text);
}

/** Its lines run on, and mostly fill its width, as those in a table's cells do not. */
function isColumn(lines: Phrase[]): boolean {
  const widest = Math.max(...lines.map(({ width }) => width));
  return isProse(lines) && lines.filter(({ width }) => width > 0.7 * widest).length >= 0.65 * lines.length;
}
