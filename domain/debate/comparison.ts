import type { Citation } from '../evidence/citation';
import { withoutIds } from '../evidence/inline-ids';
import { inForce } from '../evidence/source';
import { lineupOf } from '../models/routing';
import { seatName } from '../models/seats';
import { constraintsOf } from './brief';
import { conclusionOf, type Conclusion } from './conclusion';
import type { DebateRecord } from './record';

export interface Comparison {
  parent: string;
  /** What differs in the brief and the seating, in words. */
  changes: string[];
  before: Conclusion | null;
  after: Conclusion | null;
  /** Null when there is no choice to compare, as with a council or a follow-up question. */
  conclusion_changed: boolean | null;
  stances: { seat: string; before: string; after: string }[];
  /** What came of each document that the earlier debate lacked. */
  documents: AddedDocument[];
}

export interface AddedDocument {
  name: string;
  /** Those with a verified claim that cites it. */
  seats: string[];
  /** Such claims: those of the memo first. */
  claims: string[];
  /** What it disagrees with the other documents about. */
  conflicts: string[];
}

const MAX_CLAIMS = 3;

function addedDocuments(parent: DebateRecord, fork: DebateRecord): AddedDocument[] {
  const earlier = new Set(inForce(parent.brief.sources).map(({ hash }) => hash));
  const added = inForce(fork.brief.sources).filter(({ hash }) => !earlier.has(hash));
  return added.map(({ name }) => {
    const citesIt = ({ quotes = [] }: Citation): boolean => quotes.some(({ source }) => source === name);
    const isOwn = ({ turn }: Citation): number => Number(turn === fork.memo?.turn);
    const citing = fork.citations.filter((one) => one.verdict === 'verified' && !one.withdrawn && citesIt(one));
    const claims = citing.toSorted((a, b) => isOwn(b) - isOwn(a)).map(({ claim }) => withoutIds(claim).trim());
    return {
      name,
      seats: [...new Set(citing.map(({ seat }) => seat))],
      claims: [...new Set(claims)].slice(0, MAX_CLAIMS),
      conflicts: fork.conflicts.filter(({ sides }) => sides.some(citesIt)).map(({ about }) => about),
    };
  });
}

/** Only a seat that spoke in both, and was seated anew: a fallback, or a reader with nothing left to read, is no change. */
function changedModels(parent: DebateRecord, fork: DebateRecord): string[] {
  const seatsByChange = new Map<string, string[]>();
  for (const seat of new Set(fork.turns.map((turn) => turn.seat))) {
    const [was, is] = [parent, fork].map(({ turns, settings }) => ({
      seated: lineupOf(seat, 'open_ended', settings).join(),
      spoke: [...new Set(turns.filter((turn) => turn.seat === seat).map(({ model }) => model))].sort().join('; '),
    }));
    if (!was?.spoke || was.seated === is?.seated || was.spoke === is?.spoke) continue;
    const change = `was ${was.spoke}, now ${is?.spoke}`;
    seatsByChange.set(change, [...(seatsByChange.get(change) ?? []), seatName(seat, fork.settings)]);
  }
  return [...seatsByChange].map(([change, seats]) => `Models: ${change} (${seats.join(', ')})`);
}

export function compareDebates(parent: DebateRecord, fork: DebateRecord): Comparison {
  const [before, after] = [conclusionOf(parent) ?? null, conclusionOf(fork) ?? null];
  const facets: Record<string, (record: DebateRecord) => string[]> = {
    Question: ({ brief }) => [brief.question],
    Protocol: ({ protocol }) => [protocol],
    Depth: ({ settings }) => [settings.depth ?? 'standard'],
    'As of': ({ brief }) => (brief.as_of ? [brief.as_of] : []),
    Options: ({ options }) => options,
    Constraints: ({ brief }) => constraintsOf(brief),
    Sources: ({ brief }) => inForce(brief.sources).map(({ name, hash }) => `${name} (${hash.slice(0, 6)})`),
  };
  const changes = Object.entries(facets).flatMap(([name, of]) => {
    const [was, is] = [of(parent), of(fork)];
    const [gone, added] = [was.filter((item) => !is.includes(item)), is.filter((item) => !was.includes(item))];
    const words = [gone.length > 0 && `was ${gone.join('; ')}`, added.length > 0 && `now ${added.join('; ')}`].filter(
      Boolean,
    );
    return words.length > 0 ? [`${name}: ${words.join(', ')}`] : [];
  });
  changes.push(...changedModels(parent, fork));
  const comparable = parent.brief.question === fork.brief.question && parent.protocol === fork.protocol;
  const stances = (comparable ? (fork.memo?.stances ?? []) : []).flatMap(({ seat, last }) => {
    const earlier = parent.memo?.stances.find((stance) => stance.seat === seat)?.last;
    return earlier && earlier !== last ? [{ seat, before: earlier, after: last }] : [];
  });
  const conclusion_changed = comparable && before?.choice && after?.choice ? before.choice !== after.choice : null;
  return {
    parent: parent.id,
    changes,
    before,
    after,
    conclusion_changed,
    stances,
    documents: addedDocuments(parent, fork),
  };
}
