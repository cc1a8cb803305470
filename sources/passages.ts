import { estimateTokens } from '../domain/models/call';
import type { LoadedSource, Span } from '../domain/evidence/source';
import { sectionsOf } from './snapshot';

/** About 500 characters of English, so that two passages fit the smallest useful room. */
const PASSAGE_TOKENS = 170;
/** Places to cut, best first: a paragraph's end, a sentence's, a line's, a table cell's, a word's. */
const CUTS = [/\n\n/g, /[.!?]["”’)]?\s(?!\p{Ll})|[。！？]/gu, /\n/g, / \| |; /g, /\s/g];

/** A source whole, as one span for each page or section. */
export function wholeSpans({ ref, snapshot }: LoadedSource): Span[] {
  return sectionsOf(snapshot).flatMap(({ label, start, end }) =>
    trimmed({ source: ref.name, hash: snapshot.hash, location: label, start, end }, snapshot.text),
  );
}

export function* passagesOf(section: Span, text: string): Generator<Span> {
  for (let start = section.start; start < section.end;) {
    const end = cutAfter(text, start, section.end);
    yield* trimmed({ ...section, start, end }, text);
    start = end;
  }
}

function cutAfter(text: string, start: number, limit: number): number {
  let window = text.slice(start, Math.min(limit, start + PASSAGE_TOKENS * 3));
  while (estimateTokens(window) > PASSAGE_TOKENS) window = window.slice(0, Math.floor(window.length * 0.9));
  if (start + window.length === limit) return limit;

  const isTable = window.split(' | ').length > 3 && window.includes('\n');
  if (isTable) return start + window.lastIndexOf('\n') + 1;
  for (const pattern of CUTS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last && last.index > window.length / 3) return start + last.index + last[0].length;
  }
  return start + window.replace(/[\ud800-\udbff]$/, '').length;
}

function trimmed(span: Span, text: string): Span[] {
  const stretch = text.slice(span.start, span.end);
  const start = span.end - stretch.trimStart().length;
  const end = span.start + stretch.trimEnd().length;
  return start < end ? [{ ...span, start, end }] : [];
}
