import { cosine, stemsOf } from '../../domain/text/similarity';
import type { Document } from '../library/document';

/** A corrected sentence is at least this like the one that it replaces. */
const SAME_SENTENCE = 0.5;

const stems = new WeakMap<Document, Set<string>[]>();

/** Where a sentence of a replaced document stands in its corrected version: the likest, and of those the nearest. */
export function successorOf(old: Document, index: number, corrected: Document): number | undefined {
  const { sentences } = corrected;
  const known = stems.get(corrected) ?? Array.from(sentences, (_, at) => stemsOf(sentences.text(at)));
  stems.set(corrected, known);
  const text = old.sentences.text(index);
  const own = stemsOf(text);
  const [best] = known
    .map((other, at) => ({ at, likeness: sentences.text(at) === text ? 2 : cosine(own, other) }))
    .filter(({ likeness }) => likeness >= SAME_SENTENCE)
    .sort((a, b) => b.likeness - a.likeness || Math.abs(a.at - index) - Math.abs(b.at - index));
  return best?.at;
}
