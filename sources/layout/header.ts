import { apart, type Column, columnOf, overlapped } from './grid';
import type { Line } from './lines';
import { type Phrase, textOf } from './phrases';
import { rightOf, type Rule } from './piece';

const MAX_SUBHEADS = 5;
const MAX_HEADING = 70;
const MAX_HEADER_LINES = 12;
/** In multiples of the font's size. */
const MAX_STEP_TO_ROWS = 4.5;
const MAX_STEP_WITHIN = 2.6;
const HAS_YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|\bFY ?\d\d\b/;

export interface Header {
  /** For each column. Empty for one that has none. */
  labels: string[];
  /** What heads the rows' own labels. */
  corner: string;
  /** How many of the lines above the rows lie above it too. */
  first: number;
}

/** `above` are the lines between the rows and `floor`, the last row of the grid before, if there is one. */
export function headerOf(
  rows: Line[],
  columns: Column[],
  above: Line[],
  floor: Line | undefined,
  rules: Rule[],
): Header | undefined {
  const scene = { rows, columns, above, floor, rules };
  // A word over the middle column of a group heads the group only if the columns cannot be told apart without it.
  return headerIn({ ...scene, wordsSpan: false }) ?? headerIn({ ...scene, wordsSpan: true });
}

interface Scene {
  rows: Line[];
  columns: Column[];
  above: Line[];
  floor?: Line;
  rules: Rule[];
  wordsSpan: boolean;
}

function headerIn(scene: Scene): Header | undefined {
  const { rows, columns, above, floor } = scene;
  const lines = [...above, ...rows];
  const start = above.length;
  const edge = leftEdge(columns, rows);
  const stacks: string[][] = columns.map(() => []);
  let [first, corner, skipped] = [start, '', 0];
  for (let at = start - 1; at >= 0 && start - at <= MAX_SUBHEADS + MAX_HEADER_LINES; at--) {
    const line = lines[at] as Line;
    const begun = first < start;
    const step = stepBelow(lines, at);
    if (step < -1 || step > (begun ? MAX_STEP_WITHIN : MAX_STEP_TO_ROWS)) break;
    if (isNote(line, columns, stacks)) continue;
    const heads = line.filter((cell) => cell.x + cell.width / 4 > edge).flatMap((cell) => apart(cell, columns));
    // A sentence or a title begins among the rows' labels.
    if (heads.some((cell) => cell.x < edge - 6 * cell.size || cell.text.length > MAX_HEADING)) break;
    if (heads.length === 0) {
      const isProse = line.some((cell) => rightOf(cell) > (columns[0]?.right ?? 0));
      if (isProse || ++skipped > (begun ? 2 : MAX_SUBHEADS)) break;
      continue;
    }
    const spans = spansOf(heads, stacks, scene);
    if (!spans) break;
    spans.forEach(([from, to], index) => {
      const text = textOf(heads[index] as Phrase);
      // What heads every column tells none apart, and stays in the caption.
      if (
        stacks.every((stack) => stack.length > 0) &&
        columns.length > 1 &&
        to - from === columns.length &&
        !HAS_YEAR.test(text)
      )
        return;
      for (let column = from; column < to; column++) stacks[column]?.unshift(text);
    });
    if (!begun)
      corner = line
        .filter((cell) => cell.x + cell.width / 4 <= edge)
        .map(textOf)
        .join(' ');
    [first, skipped] = [at, 0];
  }

  const labels = stacks.map((stack) => stack.join(' ').replace(/:$/, ''));
  for (const column of percentColumns(scene))
    if (labels[column] && labels[column] === labels[column - 1]) labels[column] += ' (%)';
  const named = labels.filter(Boolean);
  if (named.length < columns.length * 0.6 || new Set(named).size < named.length) return undefined;
  // Words hard under another table's rows may as well be one of its rows.
  const isCrowded = floor && first === 0 && stepBelow([floor, ...lines], 0) < 1.25 * stepBelow(lines, start - 1);
  return isCrowded && !named.some((label) => HAS_YEAR.test(label)) ? undefined : { labels, corner, first };
}

/** As "(in millions)" across the table, under its years or over them. Over one column alone, it is part of that heading. */
function isNote([cell, another]: Line, columns: Column[], stacks: string[][]): boolean {
  if (!cell || another || columns.length < 2 || !/^\([^()]*\)$/.test(cell.text) || HAS_YEAR.test(cell.text))
    return false;
  const isOverYears = stacks.every((stack) => HAS_YEAR.test(stack.join(' ')));
  return (
    rightOf(cell) > (columns[0]?.left ?? 0) && (isOverYears || overlapped(columns, cell.x, rightOf(cell)).length !== 1)
  );
}

/** A heading may stand over an amount and its percentage, as "2025 vs. 2024" does. The second of each such pair. */
function percentColumns({ rows, columns }: Scene): number[] {
  const leads = columns.map(() => 0);
  for (const cell of rows.flat().filter(({ text }) => /\d/.test(text))) {
    const column = columnOf(columns, cell);
    if (column >= 0) leads[column] = (leads[column] ?? 0) + (cell.text.includes('%') ? 1 : -1);
  }
  const isPercent = leads.map((lead) => lead > 0);
  return columns.flatMap((_, column) => (isPercent[column] && isPercent[column - 1] === false ? [column] : []));
}

function stepBelow(lines: Line[], at: number): number {
  const [one, below] = [lines[at]?.[0] as Phrase, lines[at + 1]?.[0] as Phrase];
  return (one.y - below.y) / Math.max(one.size, below.size);
}

/** Where the first column's heading may begin: further left than its figures, by about the space between columns. */
function leftEdge([first, second]: Column[], rows: Line[]): number {
  const size = rows[0]?.[0]?.size ?? 0;
  if (!first) return Infinity;
  const labelsBegin = Math.min(...rows.map((row) => row[0]?.x ?? Infinity));
  const room = first.hasFigures ? Math.max(3 * size, second ? second.left - first.right : 8 * size) : 2 * size;
  return first.left - Math.min(room, Math.max(size, (first.left - labelsBegin) / 2));
}

function nearest(columns: Column[], cell: Phrase): number {
  const distances = columns.map(({ left, right, hasFigures }) => {
    const gap = Math.max(left, cell.x) - Math.min(right, rightOf(cell));
    // Figures are set to the right, so their heading lies over them or to their left.
    return gap > 0 && hasFigures && cell.x > right ? 3 * gap : gap;
  });
  return distances.indexOf(Math.min(...distances));
}

/** The columns under each heading of a line, from and up to. Nothing, if two would share a column. */
function spansOf(heads: Phrase[], stacks: string[][], scene: Scene): [number, number][] | undefined {
  const { columns, rules, wordsSpan } = scene;
  const homes = heads.map((head) => nearest(columns, head));
  const below = stacks.map((stack) => stack.join(' '));
  if (below.every((label) => !label) || heads.length >= columns.length) {
    const seconds = heads.length < columns.length ? percentColumns(scene) : [];
    const firsts = [...columns.keys()].filter((column) => !seconds.includes(column));
    const pairs = firsts.map((from, at): [number, number] => [from, firsts[at + 1] ?? columns.length]);
    const headsPair = ([from, to]: [number, number], at: number): boolean => {
      const [head, home] = [heads[at] as Phrase, homes[at] as number];
      const under = overlapped(columns, head.x, rightOf(head));
      return (
        home >= from &&
        home < to &&
        under.every((one) => one >= from && one < to) &&
        (to - from === 1 || isCentred(head, columns.slice(from, to)))
      );
    };
    if (seconds.length > 0 && pairs.length === heads.length && pairs.every(headsPair)) return pairs;
    // A heading over a column that is empty in every row has no column.
    const own = homes.map((home, at): [number, number] => {
      const rivals = heads.filter((_, other) => homes[other] === home);
      const { left, right } = columns[home] as Column;
      const best =
        rivals[
          nearest(
            rivals.map((one) => ({ left: one.x, right: rightOf(one), hasFigures: false })),
            { ...(heads[at] as Phrase), x: left, width: right - left },
          )
        ];
      return best === heads[at] ? [home, home + 1] : [0, 0];
    });
    const isMerged = heads.some((head) => overlapped(columns, head.x, rightOf(head)).length > 1);
    return isMerged && heads.length < columns.length ? undefined : own;
  }

  const groups = repeats(below);
  const headsGroup = ([from, to]: [number, number], at: number): boolean => {
    const [head, home] = [heads[at] as Phrase, homes[at] as number];
    const maySpan = wordsSpan || overlapped(columns, head.x, rightOf(head)).length !== 1;
    // Off centre, it is more likely the top line of one column's own heading.
    return (
      home >= from && home < to && (HAS_YEAR.test(head.text) || (maySpan && isCentred(head, columns.slice(from, to))))
    );
  };
  if (groups.length === heads.length && groups.every(headsGroup)) return groups;
  const spans = heads.map((head, at): [number, number] => {
    const under = underlined(head, heads, columns, rules) ?? overlapped(columns, head.x, rightOf(head));
    if (under.length > 1) return [under[0] as number, (under.at(-1) as number) + 1];
    const home = homes[at] as number;
    const years = below.flatMap((label, column) => (HAS_YEAR.test(label) ? [column] : []));
    const headsYears =
      heads.length === 1 && years.length === columns.length && !HAS_YEAR.test(head.text) && isCentred(head, columns);
    return headsYears ? [0, columns.length] : [home, home + 1];
  });
  return spans.every(([from], at) => from >= (spans[at - 1]?.[1] ?? 0)) ? spans : undefined;
}

/** Q1 Q2 Q1 Q2 is two groups: one begins wherever the first label that recurs does. */
function repeats(labels: string[]): [number, number][] {
  const opening = labels.find((label, at) => label && labels.includes(label, at + 1));
  const starts = labels.flatMap((label, at) => (label === opening ? [at] : []));
  const length = (starts[1] ?? 0) - (starts[0] ?? 0);
  return starts.map((from, at) => [from, starts[at + 1] ?? Math.min(labels.length, from + length)]);
}

/** The columns over which the rule under a heading runs, if it runs under no other. */
function underlined(head: Phrase, heads: Phrase[], columns: Column[], rules: Rule[]): number[] | undefined {
  const near = rules.filter(({ y }) => y < head.y && y > head.y - head.size).sort((a, b) => a.left - b.left);
  const joined: Rule[] = [];
  for (const rule of near) {
    const last = joined.at(-1);
    if (last && rule.left < last.right + 1) last.right = Math.max(last.right, rule.right);
    else joined.push({ ...rule });
  }
  const isOver = ({ left, right }: Rule, { x, width }: Phrase): boolean =>
    x + width / 2 > left && x + width / 2 < right;
  const own = joined.find((rule) => isOver(rule, head));
  if (!own || heads.some((other) => other !== head && isOver(own, other))) return undefined;
  const under = overlapped(columns, own.left, own.right);
  const isItsOwn =
    Math.abs(head.x + head.width / 2 - (own.left + own.right) / 2) < 2 * head.size || head.x - own.left < head.size;
  return isItsOwn ? under : undefined;
}

function isCentred({ x, width }: Phrase, columns: Column[]): boolean {
  const [left, right] = [columns[0]?.left ?? 0, columns.at(-1)?.right ?? 0];
  return Math.abs(x + width / 2 - (left + right) / 2) < (right - left) / 4;
}
