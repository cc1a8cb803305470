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
    Sources: ({ brief }) => brief.sources.map(({ name, hash }) => `${name} (${hash.slice(0, 6)})`),
    Models: ({ turns }) => [...new Set(turns.map(({ model }) => model))],
  };
  const changes = Object.entries(facets).flatMap(([name, of]) => {
    const [was, is] = [of(parent), of(fork)];
    const [gone, added] = [was.filter((item) => !is.includes(item)), is.filter((item) => !was.includes(item))];
    const words = [gone.length > 0 && `was ${gone.join('; ')}`, added.length > 0 && `now ${added.join('; ')}`].filter(
      Boolean,
    );
    return words.length > 0 ? [`${name}: ${words.join(', ')}`] : [];
  });
  const comparable = parent.brief.question === fork.brief.question && parent.protocol === fork.protocol;
  const stances = (comparable ? (fork.memo?.stances ?? []) : []).flatMap(({ seat, last }) => {
    const earlier = parent.memo?.stances.find((stance) => stance.seat === seat)?.last;
    return earlier && earlier !== last ? [{ seat, before: earlier, after: last }] : [];
  });
  const conclusion_changed = comparable && before?.choice && after?.choice ? before.choice !== after.choice : null;
  return { parent: parent.id, changes, before, after, conclusion_changed, stances };
}
