import { z } from 'zod';
import { tidy } from '../../domain/metrics/counters';
import { scoreOf } from '../../domain/metrics/debate';
import type { DebateRecord } from '../../domain/debate/record';
import { DIMENSIONS, mean } from '../../domain/review/score';
import { pairedDifference, type Observation } from '../statistics';

const measureSchema = z.enum([...DIMENSIONS, 'diversity', 'verified_citations', 'right_option', 'all_seats_filled']);
type Measure = z.infer<typeof measureSchema>;

/** A measure that a debate does not have is left out. */
export const measuresSchema = z.partialRecord(measureSchema, z.number());
export type Measures = z.infer<typeof measuresSchema>;

/**
 * A fall up to `slight` always passes, and one over `limit` always fails: with few goldens an interval is so wide
 * that it alone would excuse anything. Between the two, the interval decides. `collapse` is for a single golden.
 */
const SCORE = { slight: 0.1, limit: 0.5, collapse: 1.5 };
const BOUNDS: Record<Measure, { slight: number; limit: number; collapse?: number }> = {
  grounding: SCORE,
  risk_disclosure: SCORE,
  actionability: SCORE,
  diversity: { slight: 0.03, limit: 0.15, collapse: 0.45 },
  verified_citations: { slight: 0.05, limit: 0.2 },
  right_option: { slight: 0.05, limit: 0.3 },
  all_seats_filled: { slight: 0.05, limit: 0.3 },
};

export interface Change {
  measure: Measure;
  /** The goldens that have this measure both now and in the baseline. */
  n: number;
  before: number | null;
  now: number | null;
  /** 95%, of now less before. Null with one golden. */
  interval: [number, number] | null;
  /** Why this is a regression, if it is one. */
  regression: string | null;
}

interface Paired {
  name: string;
  before: Measures;
  now: Measures;
}

export function measure(record: DebateRecord, rightOption: string | undefined): Measures {
  const { diversity, citations, memo, brief, protocol, absent } = record;
  const verified = citations.map(({ verdict }) => Number(verdict === 'verified'));
  const all = {
    ...Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, scoreOf(record, dimension)])),
    diversity,
    all_seats_filled: Number(absent.length === 0),
    verified_citations: brief.sources.length > 0 && protocol !== 'council' ? mean(verified) : null,
    right_option: memo && rightOption !== undefined ? Number(memo.recommendation === rightOption) : null,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null));
}

export function averageOf(runs: { measures: Measures }[]): Measures {
  return Object.fromEntries(
    measureSchema.options.flatMap((name) => {
      const value = mean(runs.flatMap(({ measures }) => measures[name] ?? []));
      return value === null ? [] : [[name, tidy(value)]];
    }),
  );
}

function changeIn(name: Measure, goldens: Paired[]): Change {
  const { slight, limit, collapse = Infinity } = BOUNDS[name];
  const pairs = goldens.flatMap(({ name: golden, before: { [name]: before }, now: { [name]: now } }) =>
    before === undefined || now === undefined ? [] : [{ golden, before, now }],
  );
  const [before, now] = [mean(pairs.map((pair) => pair.before)), mean(pairs.map((pair) => pair.now))];
  const fall = before === null || now === null ? 0 : tidy(before - now);
  const side = (when: 'before' | 'now'): Observation[] =>
    pairs.map((pair) => ({ scenario: pair.golden, value: pair[when] }));
  const interval = pairedDifference(side('now'), side('before'))?.interval ?? null;
  const lost = goldens.find((golden) => golden.before[name] !== undefined && golden.now[name] === undefined);
  const collapsed = pairs.find((pair) => tidy(pair.before - pair.now) > collapse);

  const fell = `fell by ${fall.toFixed(2)}`;
  const reasons = [
    lost && `could not be measured on ${lost.name}`,
    fall > limit && `${fell}, over the limit of ${limit}`,
    fall > slight && interval && interval[1] < 0 && `${fell}, which is more than noise`,
    collapsed && `fell by over ${collapse} on ${collapsed.golden}`,
  ];
  return { measure: name, n: pairs.length, before, now, interval, regression: reasons.find(Boolean) || null };
}

/** Each measure that the baseline has, then and now, paired by golden. */
export function compare(goldens: Paired[]): Change[] {
  return measureSchema.options
    .filter((name) => goldens.some(({ before }) => before[name] !== undefined))
    .map((name) => changeIn(name, goldens));
}
