import { createHash } from 'node:crypto';
import { hashedTextOf, type LoadedSource, type Mark, type Snapshot, type SourceRef } from '../domain/evidence/source';
import { ownDate } from './dates';
import { PAGE_CHARACTERS } from './limits';

export type MarkedText = Pick<Snapshot, 'text' | 'marks'>;

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

export function sourceFromText(name: string, text: string): LoadedSource {
  return sourceOf(name, { text: text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'), marks: [] });
}

export function sourceOf(name: string, { text, marks }: MarkedText, known: Partial<SourceRef> = {}): LoadedSource {
  // A database would refuse or change a NUL or half a surrogate pair, and the hash would no longer hold.
  const storable = (words: string): string => words.replace(/[\0\p{Cs}]/gu, '\ufffd');
  const stored = { text: storable(text), marks: marks.map(({ label, start }) => ({ label: storable(label), start })) };
  const hash = sha256(hashedTextOf(stored));
  const pages = Math.ceil(text.length / PAGE_CHARACTERS);
  const date = ownDate(text);
  return {
    ref: { name, hash, characters: text.length, pages, ...(date && { date }), ...known },
    snapshot: { hash, ...stored },
  };
}

/** The stretches between marks, with any text before the first. */
export function sectionsOf({ text, marks }: MarkedText): (Mark & { end: number })[] {
  const all = marks[0]?.start === 0 ? marks : [{ label: '', start: 0 }, ...marks];
  return all.map((mark, index) => ({ ...mark, end: all[index + 1]?.start ?? text.length }));
}
