import { z } from 'zod';

/** Where a page, sheet or section begins in a snapshot's text. */
export interface Mark {
  label: string;
  start: number;
}

const cellSchema = z.union([z.string(), z.number(), z.null()]);
export type Cell = z.infer<typeof cellSchema>;

/** A table as `query_tables` sees it. */
export const tableSchema = z.object({
  /** Its sheet, where a workbook has several. Else empty. */
  sheet: z.string(),
  /** The heading or title that it stands under, or empty. */
  title: z.string(),
  columns: z.array(
    z.object({
      /** Empty where the table has none. */
      header: z.string(),
      /** A date is YYYY-MM-DD. A `mixed` column has both numbers and text. */
      type: z.enum(['number', 'date', 'text', 'mixed']),
      /** What whoever queries it must know, such as its currency. Or empty. */
      note: z.string(),
    }),
  ),
  rows: z.array(z.array(cellSchema)),
  notes: z.array(z.string()),
});
export type Table = z.infer<typeof tableSchema>;

/** A document's text as it was read. Debates cite this copy, whatever happens to the file later. */
export interface Snapshot {
  /** SHA-256, in hex, of `hashedTextOf` it. */
  hash: string;
  text: string;
  marks: Mark[];
  /** Absent when it has none. */
  tables?: Table[];
}

export const sourceNameSchema = z.string().trim().min(1).max(2000);

/** A thousand references travel in one payload, so each must stay small. */
export const MAX_FOLDER = 100;
export const MAX_UNREAD_PARTS = 4;
export const MAX_NOTICE = 250;
export const MAX_UNREAD_TEXT = 150;

/** How a source travels: its snapshot stays in the archive. */
export const sourceRefSchema = z.strictObject({
  name: sourceNameSchema,
  hash: z.string().regex(/^[0-9a-f]{64}$/),
  characters: z.int().nonnegative(),
  pages: z.int().nonnegative(),
  /** SHA-256 of the file or download that the snapshot was read from. */
  file_sha256: z.string().max(64).optional(),
  url: z.string().max(2000).optional(),
  /** Absent for a brief's own sources. `context` and `memory` are added by the worker, for the brief's client. */
  origin: z.enum(['context', 'memory', 'review']).optional(),
  /** New in a fork or a review, so every seat is shown some of it whatever it searches for. */
  added: z.boolean().optional(),
  /** Shown whole to every seat that sees sources, and not searched. */
  pinned: z.boolean().optional(),
  /** The n of its IDs, `Dn.1` and on, where that is not its position in the list. See `numberOf`. */
  number: z.int().positive().max(999_999_999).optional(),
  /** The folders that it lies in, below the one that was given. Searched, like its name. */
  folder: z.string().max(MAX_FOLDER).optional(),
  /** The date that the document gives itself. */
  date: z.iso.date().optional(),
  /** What the snapshot lacks, such as `pages 2-4` that have no text. */
  unread: z
    .array(z.strictObject({ part: z.string().max(MAX_UNREAD_TEXT), reason: z.string().max(MAX_UNREAD_TEXT) }))
    .max(MAX_UNREAD_PARTS)
    .optional(),
  /** What it holds besides its text in force, such as `2 comments marked; 1 struck-out passage left out`. */
  notice: z.string().max(MAX_NOTICE).optional(),
  /** How many tables its snapshot holds. */
  tables: z.int().nonnegative().optional(),
});
export type SourceRef = z.infer<typeof sourceRefSchema>;
export type UnreadPart = NonNullable<SourceRef['unread']>[number];

/** A file or folder that was given, and of which nothing was read. */
export const skippedFileSchema = z.strictObject({ name: z.string().max(300), reason: z.string().max(500) });
export type SkippedFile = z.infer<typeof skippedFileSchema>;
export const MAX_SKIPPED = 200;

/** The n of a source's IDs. `index` is its position among the debate's sources, from 0. */
export function numberOf(ref: Pick<SourceRef, 'number'>, index: number): number {
  return ref.number ?? index + 1;
}

/** A reviewer's corrected file has the name of the one that it replaces, which stays only for the trail. */
export function inForce<Source extends { name: string } | { ref: { name: string } }>(sources: Source[]): Source[] {
  const nameOf = (source: Source): string => ('ref' in source ? source.ref.name : source.name);
  const latest = new Map(sources.map((source) => [nameOf(source), source]));
  return sources.filter((source) => latest.get(nameOf(source)) === source);
}

/** A source from a client that cannot reach the archive. Temporal caps a payload at 2 MB. */
export const inlineSourceSchema = z.strictObject({
  name: sourceNameSchema,
  text: z.string().max(1_500_000).regex(/\S/, 'the text is empty'),
});

export const sourceInputSchema = z.union(
  [sourceRefSchema, inlineSourceSchema],
  'expected { name, text }: a workflow cannot be given a path or a URL to read',
);
export type SourceInput = z.infer<typeof sourceInputSchema>;

export interface LoadedSource {
  ref: SourceRef;
  snapshot: Snapshot;
  /** What its reader had to say, when it was read just now. */
  warnings?: string[];
}

/** A stretch of a snapshot: `text.slice(start, end)`. */
export const spanSchema = z.object({
  source: z.string(),
  hash: z.string(),
  /** The label of the mark that the stretch begins under, such as `p. 4`. Empty when the source has no marks. */
  location: z.string(),
  start: z.int(),
  end: z.int(),
});
export type Span = z.infer<typeof spanSchema>;

export const MAX_SOURCES = 1000;

/** What a snapshot's hash is taken of. Every archive and export rests on it, so it can never change. */
export function hashedTextOf({ text, marks, tables }: Omit<Snapshot, 'hash'>): string {
  const tableParts = tables?.map(({ sheet, title, columns, rows, notes }) => [
    sheet,
    title,
    columns.map(({ header, type, note }) => [header, type, note]),
    rows,
    notes,
  ]);
  return JSON.stringify([text, marks.map((mark) => [mark.label, mark.start]), ...(tableParts ? [tableParts] : [])]);
}
