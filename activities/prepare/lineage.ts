// What a fork takes over from its parent.
import type { Archive } from '../../archive/archive';
import type { DebateRecord } from '../../domain/debate/record';
import type { ReadPart } from '../../domain/evidence/case-file';
import { formatRanges, parseRanges } from '../../domain/evidence/ranges';
import { inForce, numberOf, type SourceRef } from '../../domain/evidence/source';
import { shortHash } from '../../domain/text/hash';
import { findingsReply } from '../../prompts/reading';
import { MAX_PARTS } from '../../workflows/planning/sizing';

/** A source keeps the number that it had in `earlier`, so that its IDs stay. Any other gets one that was never used. */
export function numbered(sources: SourceRef[], earlier: SourceRef[], taken: SourceRef[] = []): SourceRef[] {
  const known = new Map(earlier.map((ref, index) => [`${ref.hash} ${ref.name}`, numberOf(ref, index)]));
  let last = Math.max(0, ...known.values(), ...taken.map(numberOf));
  return sources.map(({ number: _given, ...ref }, index) => {
    const number = known.get(`${ref.hash} ${ref.name}`) ?? ++last;
    return number === taken.length + index + 1 ? ref : { ...ref, number };
  });
}

/** Marks the sources that the parent did not have. */
export function markAdded(sources: SourceRef[], parent: DebateRecord | undefined): SourceRef[] {
  const earlier = new Set(inForce(parent?.brief.sources ?? []).map(({ hash }) => hash));
  return sources.map(({ added: _given, ...ref }) =>
    parent && !ref.origin && !earlier.has(ref.hash) ? { ...ref, added: true } : ref,
  );
}

/** Undefined for another client's debate, whose findings a fork may not use. */
export async function parentOf(
  archive: Archive,
  { parent, brief }: { parent?: string | null; brief: { client?: string } },
): Promise<DebateRecord | undefined> {
  const record = parent ? await archive.record(parent) : undefined;
  const theirs = record?.brief.client;
  if (theirs === undefined) return record;
  const identify = await archive.identifier();
  return brief.client !== undefined && identify(theirs) === identify(brief.client) ? record : undefined;
}

export function readBy({ turns, brief }: DebateRecord): ReadPart[] {
  const question = shortHash(brief.question);
  return turns
    .filter(({ kind }) => kind === findingsReply.name)
    .map(({ content: { ranges, stored } }) => ({ ranges: String(ranges), stored: String(stored), question }));
}

/** What the parent and its own forebears read, of the documents that the fork still has. */
export async function inheritedBy(archive: Archive, record: DebateRecord): Promise<ReadPart[]> {
  const parent = await parentOf(archive, record);
  if (!parent) return [];
  const hashes = ({ brief }: DebateRecord): Map<number, string> =>
    new Map(brief.sources.map((ref, index) => [numberOf(ref, index), ref.hash]));
  const [ours, theirs] = [hashes(record), hashes(parent)];
  const kept: ReadPart[] = [];
  for (const part of [...readBy(parent), ...(parent.reading?.inherited ?? [])].slice(0, MAX_PARTS)) {
    const shared = parseRanges(part.ranges).filter(
      ({ document }) => ours.has(document) && ours.get(document) === theirs.get(document),
    );
    if (shared.length > 0 && (await archive.snapshot(part.stored)))
      kept.push({ ...part, ranges: formatRanges(shared) });
  }
  return kept;
}
