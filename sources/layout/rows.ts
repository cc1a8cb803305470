import type { Phrase } from './phrases';
import { gapBetween, type Piece, sameLine } from './piece';

/** A page with more is a map or a chart, and is left in the order in which it is drawn. */
const MAX_CELLS = 5000;

/** All the cells at the height of a table that is drawn out of order are sorted into rows. */
export function withTablesInRows(phrases: Phrase[]): Phrase[] {
  const stacks = stacksOf(phrases).filter((stack) => !isProse(stack));
  const cells = stacks.flat();
  if (cells.length > MAX_CELLS) return phrases;

  const rows = rowsOf(cells);
  const shared = new Set(rows.filter((row) => row.length > 1).flat());
  const columns = stacks.filter(isColumnOfCells).flatMap((column) => {
    const beside = column.filter((cell) => shared.has(cell));
    return beside.length >= Math.max(3, column.length * 0.7) ? [beside] : [];
  });
  const drawn = new Map(phrases.map((phrase, index) => [phrase, index]));
  const scattered = rows.filter((row) => hasScatteredFigures(row, drawn));

  let ordered = phrases;
  for (const { top, bottom } of heightsOf([...columns, ...(scattered.length > 1 ? [scattered.flat()] : [])])) {
    const table = new Set(rows.filter((row) => row.some(({ y }) => y <= top && y >= bottom)).flat());
    const place = ordered.findIndex((phrase) => table.has(phrase));
    ordered = ordered.filter((phrase) => !table.has(phrase)).toSpliced(place, 0, ...table);
  }
  return ordered;
}

function hasScatteredFigures(row: Phrase[], drawn: Map<Phrase, number>): boolean {
  const turns = row.filter(({ text }) => /^[^\p{L}]+$/u.test(text)).map((cell) => drawn.get(cell) ?? 0);
  return turns.length >= 3 && turns.some((turn, index) => turn < (turns[index - 1] ?? 0));
}

/** The stretches of the page that the groups cover, with overlapping ones joined. */
function heightsOf(groups: Phrase[][]): { top: number; bottom: number }[] {
  const heights = groups
    .map((group) => group.map(({ y }) => y))
    .map((ys) => ({ top: Math.max(...ys), bottom: Math.min(...ys) }));
  const joined: typeof heights = [];
  for (const height of heights.sort((a, b) => b.top - a.top)) {
    const last = joined.at(-1);
    if (last && height.top >= last.bottom) last.bottom = Math.min(last.bottom, height.bottom);
    else joined.push(height);
  }
  return joined;
}

/** Runs of phrases that are drawn one under the other. */
function stacksOf(phrases: Phrase[]): Phrase[][] {
  const stacks: Phrase[][] = [];
  phrases.forEach((phrase, index) => {
    const above = phrases[index - 1];
    if (!above || sameLine(above, phrase) || phrase.y > above.y || gapBetween(above, phrase) > 1) stacks.push([]);
    stacks.at(-1)?.push(phrase);
  });
  return stacks;
}

/** Lines of prose are long, and many begin in the middle of a sentence. */
export function isProse(stack: Piece[]): boolean {
  const runOn = stack.filter(({ text }) => /^\p{Ll}\S*(?: \S+){3}|^\p{Lo}[\p{Lo}\p{P} ]{14}/u.test(text));
  return runOn.length > stack.length / 4;
}

/** As opposed to the lines of one narrow cell, which begin in lower case. */
function isColumnOfCells(stack: Phrase[]): boolean {
  const short = stack.filter(({ text }) => !/^\p{Ll}/u.test(text) && text.split(' ').length <= 3);
  return short.length >= Math.max(4, stack.length * 0.75);
}

function rowsOf(cells: Phrase[]): Phrase[][] {
  const rows: Phrase[][] = [];
  for (const cell of cells.toSorted((a, b) => b.y - a.y)) {
    const first = rows.at(-1)?.[0];
    if (!first || !sameLine(first, cell)) rows.push([]);
    rows.at(-1)?.push(cell);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}
