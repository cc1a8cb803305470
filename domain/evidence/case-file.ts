import { z } from 'zod';
import { citationSchema } from './citation';
import type { SkippedFile, SourceRef } from './source';
import { isLegacy } from '../debate/procedure';

export const coverageSchema = z.object({
  /** Of the sources' text, the part that was put before some model. */
  share: z.number(),
  sources: z.array(z.object({ name: z.string(), share: z.number() })),
  /** Files that were skipped, pages without text, and parts that no model read. */
  unread: z.array(z.object({ name: z.string(), reason: z.string() })),
});
export type Coverage = z.infer<typeof coverageSchema>;

export const conflictSchema = z.object({ about: z.string(), sides: z.array(citationSchema) });
export type Conflict = z.infer<typeof conflictSchema>;

/** Something that a careful analyst would ask for. */
export const gapSchema = z.object({ question: z.string(), why: z.string() });
export type Gap = z.infer<typeof gapSchema>;

export const lookupSchema = z.object({
  seat: z.string(),
  /** The key of the turn that asked for it. */
  turn: z.string(),
  tool: z.string(),
  /** The MCP server that has the tool. Absent for moot's own. */
  server: z.string().optional(),
  arguments: z.record(z.string(), z.unknown()),
  /** Such as `T2`. Its rows are `T2.1` and on. */
  result: z.string(),
  at: z.string(),
  rows: z.array(z.string()),
  /** The sentences that `search` or `read` found, as ranges, and their size. They keep their own IDs. */
  passages: z.object({ ranges: z.string(), tokens: z.int() }).optional(),
  /** What the model was told beside the result, or in its place. */
  note: z.string().optional(),
  /** Why its rows are no evidence, as when a number that went in is in no source. */
  unsourced: z.string().optional(),
});
export type Lookup = z.infer<typeof lookupSchema>;

/** One part that the reader has read. Its reply is a snapshot in the archive. */
const readPartSchema = z.object({ ranges: z.string(), stored: z.string(), question: z.string() });
export type ReadPart = z.infer<typeof readPartSchema>;

/** How the sources were put before the panel. */
export const readingSchema = z.object({
  mode: z.enum(['whole', 'reader', 'search']),
  /** Parts that earlier debates read, of which this one is a fork. */
  inherited: z.array(readPartSchema),
  /** What became of the reader's findings: failed the check, repeated another, or found no room in the case file. */
  findings: z.object({ found: z.int(), failed: z.int(), merged: z.int(), left_out: z.int() }),
});
export type Reading = z.infer<typeof readingSchema>;

/** There is something to cite: a source, or what a tool returns. */
export function hasEvidence({ brief, tools = [] }: { brief: { sources: unknown[] }; tools?: unknown[] }): boolean {
  return brief.sources.length + tools.length > 0;
}

/** Seats see the sources and tools' results with sentence IDs, and cite by those. */
export function citesById(record: Parameters<typeof hasEvidence>[0] & { procedure: number }): boolean {
  return !isLegacy(record) && hasEvidence(record);
}

export function hasToolResults({ lookups }: { lookups: Lookup[] }): boolean {
  return lookups.some(({ server, rows }) => server && rows.length > 0);
}

/** What was lost before any model was asked: skipped files, and pages without text. */
export function unreadable(sources: SourceRef[], skipped: SkippedFile[]): Coverage['unread'] {
  const parts = sources.flatMap(({ name, unread = [] }) =>
    unread.map(({ part, reason }) => ({ name, reason: `${part}: ${reason}` })),
  );
  return [...skipped, ...parts];
}

/** When all of every source, or none of any, has been before a model. */
export function evenCoverage(sources: SourceRef[], skipped: SkippedFile[], share: 0 | 1): Coverage {
  return {
    share: sources.length > 0 ? share : 1,
    sources: sources.map(({ name }) => ({ name, share })),
    unread: unreadable(sources, skipped),
  };
}

/** A lookup's query, as a receipt shows it. */
export function queryOf({ arguments: given }: Lookup): string {
  const values = Object.values(given);
  return values.length === 1 && typeof values[0] === 'string' ? values[0] : JSON.stringify(given);
}
