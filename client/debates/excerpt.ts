import type { Archive } from '../../archive/archive';
import { NotFoundError } from '../../domain/errors';
import type { SourceRef } from '../../domain/evidence/source';

export interface Excerpt {
  name: string;
  /** Of the whole source. */
  characters: number;
  before: string;
  text: string;
  after: string;
}

/** A stretch of a source as the debate saw it, with `context` characters on either side. */
export async function readExcerpt(
  archive: Archive,
  { name, hash }: Pick<SourceRef, 'name' | 'hash'>,
  { start, end, context }: { start: number; end: number; context: number },
): Promise<Excerpt> {
  const text = (await archive.snapshot(hash))?.text;
  if (text === undefined) throw new NotFoundError(`The archive has no copy of ${name}.`);
  return {
    name,
    characters: text.length,
    before: text.slice(Math.max(0, start - context), start),
    text: text.slice(start, end),
    after: text.slice(end, end + context),
  };
}
