import type { Document, Run } from '../library/document';

/** Fewer letters and digits than this would be found almost anywhere. One Chinese or Japanese character counts as three. */
const MIN_LETTERS = 8;
const ELLIPSIS = /\[?(?:\.\s?\.\s?\.|…)\]?/;

/** A document's sentences, and all of them in a row, with nothing but their letters and digits. */
interface Letters {
  sentences: string[];
  text: string;
}

const kept = new WeakMap<Document, Letters>();

function lettersIn(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function lettersOf(document: Document): Letters {
  const known = kept.get(document);
  if (known) return known;
  const sentences = Array.from(document.sentences, (_, index) => lettersIn(document.sentences.text(index)));
  const letters = { sentences, text: sentences.join('') };
  kept.set(document, letters);
  return letters;
}

/**
 * The sentences that a quote was copied from. It only points to them, and is never shown in their place, so signs,
 * stops and spaces do not matter. An ellipsis may skip words, but not the end of a sentence or a row.
 */
export function locate(quote: string, document: Document): Run | undefined {
  const pieces = piecesOf(quote);
  if (!pieces) return undefined;
  const { sentences, text } = lettersOf(document);

  const holding = sentences.flatMap((sentence, index) => (holdsInOrder(sentence, pieces) ? index : []));
  const within = holding.find((index) => document.sentences.text(index).includes(quote.trim())) ?? holding[0];
  if (within !== undefined) return { document, from: within, to: within + 1 };

  const [whole = ''] = pieces;
  const start = pieces.length === 1 ? text.indexOf(whole) : -1;
  if (start < 0) return undefined;
  let end = 0;
  const ends = sentences.map(({ length }) => (end += length));
  const sentenceAt = (letter: number): number => ends.findIndex((after) => after > letter);
  return { document, from: sentenceAt(start), to: sentenceAt(start + whole.length - 1) + 1 };
}

/** The same test, for one row of a tool's result. */
export function holds(row: string, quote: string): boolean {
  const pieces = piecesOf(quote);
  return pieces !== undefined && holdsInOrder(lettersIn(row), pieces);
}

function piecesOf(quote: string): string[] | undefined {
  const pieces = quote.split(ELLIPSIS).map(lettersIn).filter(Boolean);
  return Buffer.byteLength(pieces.join('')) < MIN_LETTERS ? undefined : pieces;
}

function holdsInOrder(text: string, pieces: string[]): boolean {
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}
