import { InputError } from '../domain/errors';
import {
  hashedTextOf,
  type LoadedSource,
  type Mark,
  MAX_UNREAD_TEXT,
  type Snapshot,
  type SourceRef,
} from '../domain/evidence/source';
import { oneLine } from '../domain/text/printable';
import { ownDate } from './dates';
import { readCsv } from './formats/tables/csv';
import { readMarkdown } from './formats/text';
import { PAGE_CHARACTERS } from './limits';
import { sha256 } from '../disk/sha256';

export type MarkedText = Omit<Snapshot, 'hash'>;

/** The text is kept as it was sent. Where the name says CSV or Markdown, its tables are found too. */
export function sourceFromText(name: string, sent: string): LoadedSource {
  const text = sent.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const read = /\.[ct]sv$/i.test(name) ? readCsv : /\.(md|markdown)$/i.test(name) ? readMarkdown : undefined;
  try {
    return sourceOf(name, { text, marks: [], tables: read?.(text, name).tables });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const reason = oneLine(error.message.replace(name, 'the text'), MAX_UNREAD_TEXT);
    return sourceOf(name, { text, marks: [] }, { unread: [{ part: 'its table, for queries', reason }] });
  }
}

export function sourceOf(
  name: string,
  { text, marks, tables = [] }: MarkedText,
  known: Partial<SourceRef> = {},
): LoadedSource {
  // A database would refuse or change a NUL or half a surrogate pair, and the hash would no longer hold.
  const storable = (words: string): string => words.replace(/[\0\p{Cs}]/gu, '\ufffd');
  const stored = {
    text: storable(text),
    marks: marks.map(({ label, start }) => ({ label: storable(label), start })),
    ...(tables.length > 0 && { tables }),
  };
  const hash = sha256(hashedTextOf(stored));
  const pages = Math.ceil(text.length / PAGE_CHARACTERS);
  const date = ownDate(text);
  return {
    ref: {
      name,
      hash,
      characters: text.length,
      pages,
      ...(date && { date }),
      ...(tables.length > 0 && { tables: tables.length }),
      ...known,
    },
    snapshot: { hash, ...stored },
  };
}

/** The stretches between marks, with any text before the first. */
export function sectionsOf({ text, marks }: MarkedText): (Mark & { end: number })[] {
  const all = marks[0]?.start === 0 ? marks : [{ label: '', start: 0 }, ...marks];
  return all.map((mark, index) => ({ ...mark, end: all[index + 1]?.start ?? text.length }));
}
