import type { Archive } from '../../archive/archive';
import { NotFoundError } from '../../domain/errors';
import type { SourceRef } from '../../domain/evidence/source';
import { partsOf, type Part } from './excerpt-parts';

export interface Excerpt {
  name: string;
  /** Of the whole source. */
  characters: number;
  before: string;
  text: string;
  after: string;
  /** All three, laid out for a person. */
  parts: Part[];
}

/** A stretch of a source as the debate saw it, with `context` characters on either side. */
export async function readExcerpt(
  archive: Pick<Archive, 'snapshot'>,
  { name, hash }: Pick<SourceRef, 'name' | 'hash'>,
  { start, end, context }: { start: number; end: number; context: number },
): Promise<Excerpt> {
  const snapshot = await archive.snapshot(hash);
  if (!snapshot) throw new NotFoundError(`The archive has no copy of ${name}.`);
  const { text } = snapshot;
  const from = Math.max(0, start - context);
  return {
    name,
    characters: text.length,
    before: text.slice(from, start),
    text: text.slice(start, end),
    after: text.slice(end, end + context),
    parts: partsOf(snapshot, name, from, end + context),
  };
}
