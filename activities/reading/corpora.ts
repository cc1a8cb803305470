import { LRUCache } from 'lru-cache';
import type { Archive } from '../../archive/archive';
import { MootError } from '../../domain/errors';
import type { LoadedSource } from '../../domain/evidence/source';
import { Library } from '../../sources/library';

/** A debate's first so many sources. They only ever grow, so this names a set that never changes. */
export interface CorpusKey {
  id: string;
  sources: number;
}

export interface Corpus {
  sources: LoadedSource[];
  library: Library;
}

const MAX_CHARACTERS = 40_000_000;
const KEPT_MS = 10 * 60_000;

/** Debates' sources, read from the archive and indexed once for all their turns. */
export class Corpora {
  private readonly cache: LRUCache<string, Corpus, CorpusKey>;

  constructor(archive: Archive) {
    this.cache = new LRUCache({
      max: 500,
      maxSize: MAX_CHARACTERS,
      sizeCalculation: ({ sources }) =>
        Math.min(
          MAX_CHARACTERS,
          sources.reduce((sum, { ref }) => sum + ref.characters, 1),
        ),
      ttl: KEPT_MS,
      ttlAutopurge: true,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => loadCorpus(archive, context),
    });
  }

  get(key: CorpusKey): Promise<Corpus> {
    return this.cache.forceFetch(`${key.sources} ${key.id}`, { context: key });
  }
}

export async function loadCorpus(
  archive: Archive,
  { id, sources: count }: { id: string; sources?: number },
): Promise<Corpus> {
  const refs = (await archive.record(id))?.brief.sources.slice(0, count) ?? [];
  const sources: LoadedSource[] = [];
  const snapshots = await archive.snapshots(refs.map(({ hash }) => hash));
  for (const ref of refs) {
    const snapshot = snapshots.get(ref.hash);
    if (snapshot) sources.push({ ref, snapshot });
  }
  if (sources.length < (count ?? refs.length)) {
    throw new MootError(
      `This worker's archive lacks the sources of ${id}. Give every worker the same MOOT_DATABASE_URL.`,
    );
  }
  return { sources, library: new Library(sources) };
}
