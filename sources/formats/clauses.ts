import type { Mark } from '../../domain/evidence/source';
import { LINES_LABEL } from '../sentences/lines';
import type { MarkedText } from '../snapshot';

const NUMBERED =
  /^[ \t>*_#-]{0,20}(?:(?<word>§|section|clause|article|artikel)[ \u00a0]?)?(?:(?<number>\d{1,3}(?:\.\d{1,3}){0,5})(?<stop>[.:)]?)|(?<open>\(?)(?<item>[a-z]{1,2}|[ivx]{1,6}|\d{1,2})\))[*_]{0,2}(?:[ \t\u00a0]+(?:\| )?|(?=\([a-z]\)))(?<rest>.{0,200})/i;
const OPENS_SENTENCE = /^[*_]{0,2}[\p{Lu}\p{Lo}"“‘„«[(]/u;
const ROMAN = ['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix', 'x', 'xi', 'xii', 'xiii', 'xiv', 'xv'];

interface Numbered {
  start: number;
  number?: number[];
  item?: string;
  /** It says "Section" or "§", so it is a clause even with no parts. */
  isNamed: boolean;
}

/** Adds a mark such as `§ 2.1(b)` at each numbered clause, whether its number was typed or counted. */
export function withClauses<T extends MarkedText>(document: T): T {
  const { text } = document;
  const lines: Numbered[] = [];
  for (const { 0: line, index } of text.matchAll(/^.{1,300}/gm)) {
    const { word, number, stop, item, rest = '' } = NUMBERED.exec(line)?.groups ?? {};
    const before = text.slice(Math.max(0, index - 8), index);
    const isWrapped = /[\p{L},]\n$/u.test(before) && !/\b(?:and|or)\n$/.test(before);
    if (rest.includes(' | ')) continue;
    if (item) lines.push({ start: index, item, isNamed: false });
    else if (number && OPENS_SENTENCE.test(rest) && (word || stop || number.includes('.') || !isWrapped)) {
      lines.push({ start: index, number: number.split('.').map(Number), isNamed: Boolean(word) });
      const inline = /^\(([a-z]|\d)\)/.exec(rest)?.[1];
      if (inline) lines.push({ start: index, item: inline, isNamed: false });
    }
  }
  const clauses = clausesAmong(lines);
  return clauses.size > 0 ? { ...document, marks: merged(document, clauses) } : document;
}

/** By their starts. A figure that happens to begin a line is told from a clause by the numbers around it. */
function clausesAmong(lines: Numbered[]): Map<number, string> {
  const numbers = lines.filter(({ number }) => number);
  const withItems = new Set(lines.filter((_, at) => lines[at + 1]?.item));
  const inSequence = new Set(
    numbers.filter(({ number = [], isNamed }, at) => {
      const isAfter = numbers.slice(Math.max(0, at - 3), at).some((other) => follows(number, other.number));
      const isBefore = numbers.slice(at + 1, at + 4).some((other) => follows(other.number, number));
      const hasItems = number.length > 1 && withItems.has(numbers[at] as Numbered);
      return isNamed || isAfter || isBefore || hasItems;
    }),
  );
  const clauses = new Map<number, string>();
  let [parent, items, hasParts] = ['', [] as string[], false];
  for (const line of lines) {
    if (line.number) [parent, items] = [inSequence.has(line) ? line.number.join('.') : '', []];
    else if (line.item) items = nested(items, line.item);
    if (!parent) continue;
    hasParts ||= line.isNamed || parent.includes('.') || items.length > 0;
    clauses.set(line.start, `§ ${parent}${items.map((item) => `(${item})`).join('')}`);
  }
  // "1. 2. 3." with no parts is an ordinary list.
  return hasParts ? clauses : new Map();
}

function follows(next: number[] = [], last: number[] = []): boolean {
  const level = next.findIndex((part, at) => part !== last[at]);
  const step = (next[level] ?? 0) - (last[level] ?? 0);
  return level >= 0 && step >= 1 && step <= 2 && next.slice(level + 1).every((part) => part <= 1);
}

/** Where an item goes among the open ones. "(i)" after "(h)" is a letter, and after "(b)" it opens a level. */
function nested(open: string[], item: string): string[] {
  const isNext = (last: string): boolean =>
    Number(item) === Number(last) + 1 ||
    (item.length === 1 && last.length === 1 && item.charCodeAt(0) === last.charCodeAt(0) + 1) ||
    (ROMAN.includes(last) && ROMAN[ROMAN.indexOf(last) + 1] === item);
  const styleOf = (text: string): string =>
    ROMAN.includes(text)
      ? 'i'
      : text
          .replace(/[a-z]+/, 'a')
          .replace(/[A-Z]+/, 'A')
          .replace(/\d+/, '1');
  let level = open.findLastIndex(isNext);
  if (level < 0) level = open.findLastIndex((last) => styleOf(last) === styleOf(item));
  return [...open.slice(0, level < 0 ? 3 : level), item];
}

/** A paragraph with no number may close the clause above it or a larger one, so it is only "after" it. */
function merged({ text, marks }: MarkedText, clauses: Map<number, string>): Mark[] {
  const labels = new Map(marks.map(({ start, label }) => [start, label]));
  const headings = [...labels].filter(([, label]) => !LINES_LABEL.test(label)).map(([start]) => start);
  const starts = [...new Set([...clauses.keys(), ...headings])].sort((a, b) => a - b);
  const result = marks.filter(({ start, label }) => LINES_LABEL.test(label) && start < (starts[0] ?? 0));
  for (const [index, start] of starts.entries()) {
    const [heading, clause] = [
      LINES_LABEL.test(labels.get(start) ?? '') ? undefined : labels.get(start),
      clauses.get(start),
    ];
    result.push({ label: heading ?? clause ?? '', start });
    if (heading !== undefined) continue;
    const body = text.slice(start, starts[index + 1]);
    const gap = /\n\s*\n(?=[^\n])/.exec(body.slice(0, 100_000).trimEnd());
    // A short line with no full stop is the clause's title, and its text comes next.
    const isTitle = gap && gap.index < 80 && !/[.;,。]$|\b(?:and|or)$/.test(body.slice(0, gap.index));
    if (gap && !(isTitle && !clause?.endsWith(')')))
      result.push({ label: `after ${clause}`, start: start + gap.index + gap[0].length });
  }
  return result;
}
