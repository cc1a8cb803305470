import type { Snapshot } from '../../domain/source';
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

const views = new WeakMap<Snapshot, { whole: Folded; flowing?: Folded }>();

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

  const view = views.get(snapshot) ?? { whole: fold(snapshot.text) };
  views.set(snapshot, view);
  const found = findIn(view.whole);
  if (found) return found;
  if (!view.flowing) {
    const text = withoutFurniture(snapshot);
    view.flowing = text === snapshot.text ? view.whole : fold(text);
  }
  if (view.flowing === view.whole) return undefined;
  // This view is only for a sentence that runs over a page break.
  const across = findIn(view.flowing);
  return across && snapshot.marks.some(({ start }) => across.start < start && start < across.end) ? across : undefined;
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
  const landsOnFigure = /^[^\p{L}\d]*(?:\p{L}+ +){0,2}[^\p{L}\d\s]*\d/u.test(next.text);
  return !hasNegation(omitted) && !(landsOnFigure && /\d/.test(omitted));
}
