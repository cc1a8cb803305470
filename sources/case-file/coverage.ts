import type { Coverage } from '../../domain/evidence/case-file';
import type { Document, Documents, Run } from '../library/document';
import { runsOutside } from '../library/ranges';

const MAX_PLACES = 4;

export interface Missed {
  runs: Run[];
  /** Completes "… not read: ". */
  reason: string;
}

/** How much of each document is in `seen`. A part that `failed` is listed even if a seat saw passages of it. */
export function coverageOf(documents: Documents, seen: Run[], failed: Missed[], otherwise: string): Coverage {
  const unseen = runsOutside(seen, documents.all);
  const left = runsOutside([...seen, ...failed.flatMap(({ runs }) => runs)], documents.all);
  const share = (some: Document[]): number => {
    const all = sizeOf(some.map((document) => document.whole()));
    const missed = sizeOf(unseen.filter(({ document }) => some.includes(document)));
    // Rounded down, so that only everything is 1.
    return missed === 0 ? 1 : Math.floor((1 - missed / all) * 1000) / 1000;
  };
  return {
    share: share(documents.all),
    sources: documents.all.map((document) => ({ name: document.ref.name, share: share([document]) })),
    unread: [...failed, { runs: left, reason: otherwise }].flatMap(({ runs, reason }) =>
      [...new Set(runs.map(({ document }) => document))].map((document) => {
        const own = runs.filter((run) => run.document === document);
        return { name: document.ref.name, reason: `${placesOf(own, document)}: ${reason}` };
      }),
    ),
  };
}

function sizeOf(runs: Run[]): number {
  const characters = ({ document: { sentences }, from, to }: Run): number =>
    to > from ? sentences.end(to - 1) - sentences.start(from) : 0;
  return runs.reduce((sum, run) => sum + characters(run), 0);
}

function placesOf(runs: Run[], { sentences }: Document): string {
  if (runs.reduce((sum, { from, to }) => sum + to - from, 0) === sentences.length) return 'all of it';
  const places = runs.map(({ from, to }) => {
    const [first, last] = [sentences.location(from), sentences.location(to - 1)];
    if (!first || !last) return `sentences ${from + 1} to ${to}`;
    return first === last ? first : `${first} to ${last}`;
  });
  const distinct = [...new Set(places)];
  const more = distinct.length > MAX_PLACES ? ` and ${distinct.length - MAX_PLACES} more places` : '';
  return `${distinct.slice(0, MAX_PLACES).join(', ')}${more}`;
}
