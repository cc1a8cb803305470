import { type Block, blocksOf, BULLET } from './sentences/lines';
import { cappedEnds, sentenceEnds } from './sentences/prose';
import type { MarkedText } from './snapshot';
import { Stepwise } from './stepwise';

const MAX_ROW = 4000;
const MAX_TITLE = 100;
/** A `title` is a short line that stands alone and ends in no stop: what a heading looks like where none is marked. */
const KINDS = ['prose', 'heading', 'title', 'row', 'code'] as const;
export type SentenceKind = (typeof KINDS)[number];

export interface Sentence {
  start: number;
  end: number;
  /** The label of the mark that it begins under. */
  location: string;
}

/** A snapshot's sentences and table rows, in 13 bytes each. */
export class Sentences implements Iterable<Sentence> {
  readonly length: number;

  constructor(
    private readonly snapshot: MarkedText,
    private readonly starts: Uint32Array,
    private readonly ends: Uint32Array,
    private readonly marks: Int32Array,
    private readonly kinds: Uint8Array,
  ) {
    this.length = starts.length;
  }

  at(index: number): Sentence | undefined {
    if (this.starts[index] === undefined) return undefined;
    return { start: this.start(index), end: this.end(index), location: this.location(index) };
  }

  *[Symbol.iterator](): Iterator<Sentence> {
    for (let index = 0; index < this.length; index++) yield this.at(index) as Sentence;
  }

  start(index: number): number {
    return this.starts[index] ?? 0;
  }

  end(index: number): number {
    return this.ends[index] ?? 0;
  }

  /** The index of the mark that it begins under, or -1. */
  mark(index: number): number {
    return this.marks[index] ?? -1;
  }

  location(index: number): string {
    return this.snapshot.marks[this.mark(index)]?.label ?? '';
  }

  kind(index: number): SentenceKind | undefined {
    return KINDS[this.kinds[index] ?? -1];
  }

  /** The snapshot's own text, from sentence `from` up to, but not including, `to`. */
  stretch(from: number, to: number): string {
    return this.snapshot.text.slice(this.start(from), this.end(to - 1));
  }

  /** Its words, on one line. Chinese and Japanese are wrapped with no space. */
  text(index: number): string {
    return this.stretch(index, index + 1)
      .replace(/(?<=[\u3000-\u9fff\uff00-\uffef])\n+(?=[\u3000-\u9fff\uff00-\uffef])/g, '')
      .replace(/\s{2,}|[^\S ]/g, ' ');
  }

  /** The sentences that a stretch of the text touches: from `from` up to, but not including, `to`. */
  touching({ start, end }: { start: number; end: number }): { from: number; to: number } {
    const from = countAtMost(this.ends, start);
    return { from, to: start < end ? Math.max(from, countAtMost(this.starts, end - 1)) : from };
  }
}

const cuttings = new WeakMap<MarkedText, Stepwise<Sentences>>();

/** IDs count these, and old debates hold IDs: the same snapshot must always be cut in the same places. */
export function sentencesOf(snapshot: MarkedText): Sentences {
  return cuttingOf(snapshot).now();
}

export function cuttingOf(snapshot: MarkedText): Stepwise<Sentences> {
  const cutting = cuttings.get(snapshot) ?? new Stepwise(cut(snapshot));
  cuttings.set(snapshot, cutting);
  return cutting;
}

function* cut(snapshot: MarkedText): Generator<void, Sentences> {
  const [starts, ends, marks, kinds]: [number[], number[], number[], number[]] = [[], [], [], []];
  let mark = -1;
  for (const block of blocksOf(snapshot)) {
    const text = snapshot.text.slice(block.start, block.end);
    let from = 0;
    for (const to of block.kind === 'prose' ? sentenceEnds(text) : cappedEnds(text, MAX_ROW)) {
      const piece = text.slice(from, to);
      const [start, end] = [block.start + to - piece.trimStart().length, block.start + from + piece.trimEnd().length];
      from = to;
      if (start >= end) continue;
      while ((snapshot.marks[mark + 1]?.start ?? Infinity) <= start) mark++;
      starts.push(start);
      ends.push(end);
      marks.push(mark);
      kinds.push(KINDS.indexOf(piece === text && isTitle(block, text) ? 'title' : block.kind));
      if (starts.length % 100 === 0) yield;
    }
  }
  return new Sentences(
    snapshot,
    new Uint32Array(starts),
    new Uint32Array(ends),
    new Int32Array(marks),
    new Uint8Array(kinds),
  );
}

function isTitle({ kind }: Block, text: string): boolean {
  if (kind !== 'prose' || text.length > MAX_TITLE || BULLET.test(text)) return false;
  return /\p{L}{2}/u.test(text) && !/[.!?,;。！？，；][”’"')」]?$|: .*\d/.test(text);
}

function countAtMost(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
