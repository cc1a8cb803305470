import type { Snapshot } from '../../../domain/evidence/source';
import { hasNegation, sameNegations, standsAlone } from './fairness';
import { fold, type Folded, occurrences, type Stretch } from './fold';
import { withoutFurniture } from './furniture';

const ELLIPSIS = /\[?(?:\.{3,4}|\. \. \.|…)\]?/;
/** The most characters that one ellipsis may stand for. */
const MAX_OMITTED = 600;
const MAX_PIECES = 6;
const MAX_QUOTE_CHARACTERS = 20_000;
/** Bounds the work on a text that repeats itself without end. */
const MAX_TRIES = 20_000;

/** Ways to read a snapshot. Each blanks out what a fair quote may leave out, and keeps every offset. */
const VIEWS = {
  whole: ({ text }: Snapshot) => text,
  bare: ({ text }: Snapshot) => withoutNoteNumbers(withoutCellLabels(text)),
  flowing: withoutFurniture,
};
type View = keyof typeof VIEWS;

const views = new WeakMap<Snapshot, Partial<Record<View, Folded>>>();

export function findQuote(quote: string, snapshot: Snapshot): Stretch | undefined {
  if (quote.length > MAX_QUOTE_CHARACTERS) return undefined;
  const whole = fold(quote);
  if (isTrivial(whole)) return undefined;
  const pieces = quote
    .split(ELLIPSIS)
    .map(fold)
    .filter(({ key }) => key);
  const mayOmit = pieces.length > 1 && pieces.length <= MAX_PIECES && pieces.every(({ key }) => key.length >= 4);
  const findIn = (source: Folded): Stretch | undefined =>
    findPieces([whole], source) ?? (mayOmit ? findPieces(pieces, source) : undefined);

  const found = findIn(viewOf(snapshot, 'whole')) ?? findIn(viewOf(snapshot, 'bare'));
  if (found) return found;
  // Only a sentence that runs over a page break may pass over a running head.
  const across = findIn(viewOf(snapshot, 'flowing'));
  return across && snapshot.marks.some(({ start }) => across.start < start && start < across.end) ? across : undefined;
}

function viewOf(snapshot: Snapshot, view: View): Folded {
  const known = views.get(snapshot) ?? {};
  views.set(snapshot, known);
  if (known[view]) return known[view];
  const text = VIEWS[view](snapshot);
  return (known[view] = text === known.whole?.text ? known.whole : fold(text));
}

/** So that a table's row can be quoted by its values alone. */
function withoutCellLabels(text: string): string {
  return text.replace(/^[^|\n]{1,500} \| .+/gm, (row) =>
    row.replace(/(?<=^| \| )[^|:]{1,80}: /g, (label) => (hasNegation(label) ? label : blank(label))),
  );
}

/** Straight after a figure it may be an exponent, and stays. */
function withoutNoteNumbers(text: string): string {
  return text.replace(/(?<=[\p{L}\p{P}] ?)\^\d{1,3}(?!\d)/gu, blank);
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}

/** Under three words is trivial, except for a figure with its label, such as "Revenue: $10M". */
function isTrivial({ key, starts }: Folded): boolean {
  const length = key.replace(/[^\p{L}\p{N}]/gu, '').length;
  if (/\p{sc=Han}/u.test(key)) return length < 6;
  return /\d/.test(key) && /\p{L}{3}/u.test(key) ? length < 7 : length < 10 || starts.length < 3;
}

function findPieces(pieces: Folded[], source: Folded): Stretch | undefined {
  let tries = 0;
  const findFrom = (index: number, previousEnd?: number): Stretch | undefined => {
    const piece = pieces[index];
    if (!piece) return undefined;
    for (const stretch of occurrences(source, piece.key, previousEnd, (previousEnd ?? Infinity) + MAX_OMITTED)) {
      if (++tries > MAX_TRIES) return undefined;
      if (previousEnd !== undefined && !isFairOmission(source.text.slice(previousEnd, stretch.start), piece)) continue;
      if (!standsAlone(source.text, stretch)) continue;
      if (!sameNegations(piece.text, source.text.slice(stretch.start, stretch.end))) continue;
      const last = index === pieces.length - 1 ? stretch : findFrom(index + 1, stretch.end);
      if (last) return { start: stretch.start, end: last.end };
    }
    return undefined;
  };
  return findFrom(0);
}

/** An ellipsis may not hide a negation, or skip one figure to land on another: "Revenue was … $5M". */
function isFairOmission(omitted: string, next: Folded): boolean {
  const landsOnFigure = /^[^\p{L}\d]*(?:\p{L}+ +){0,2}[^\p{L}\d\s]*\d/u.test(next.text.slice(0, 200));
  return !hasNegation(omitted) && !(landsOnFigure && /\d/.test(omitted));
}
