import type { Arm } from '../../domain/study/study';
import { holm, pairedDifference, type Difference, type Estimate, type Observation } from '../statistics';
import { MEASURES } from './figures';
import type { Measure, Outcome } from './outcomes';

export type Verdict = 'better' | 'worse' | 'too_few_cases';

/** With fewer scenarios, even winning them all is not significant by the sign test, and normality cannot be assumed. */
export const MIN_SCENARIOS = 6;
const LEVEL = 0.05;
const NO_WIDTH = 1e-8;

/** Several arms on one side are averaged within each scenario. */
export interface Sides {
  arms: string[];
  controls: string[];
}

interface Question extends Sides {
  measure: Measure;
  category?: string;
}

export interface Comparison extends Question, Difference {
  /** By Holm's method, over the comparisons of the same table. */
  p_corrected: number | null;
  verdict: Verdict;
}

const namesOf = (arms: Arm[]): string[] => arms.map(({ name }) => name);

/**
 * The study's main question, then each arm against each control. The main one is put to the baselines of equal
 * budget, if there are any. Unless some arms are controls and some are not, the first arm is the control.
 */
export function sidesOf(all: Arm[]): Sides[] {
  const marked = all.filter(({ control }) => control);
  const controls = marked.length > 0 && marked.length < all.length ? marked : all.slice(0, 1);
  const arms = all.filter((arm) => !controls.includes(arm));
  if (arms.length === 0) return [];
  const equals = controls.filter((control) => control.kind === 'vote' || control.kind === 'solo');
  const matched = arms.filter(({ name }) => equals.some(({ of }) => of === name));
  const main =
    matched.length > 0
      ? { arms: namesOf(matched), controls: namesOf(equals) }
      : { arms: namesOf(arms), controls: namesOf(controls) };
  const pairs = arms.flatMap(({ name }) => controls.map((control) => ({ arms: [name], controls: [control.name] })));
  return [main, ...pairs.filter((pair) => JSON.stringify(pair) !== JSON.stringify(main))];
}

/** Cuts the interval at what is possible. Values that do not vary say nothing of the spread, so they get none. */
export function within<Found extends Estimate>(found: Found, [least, most]: [number, number]): Found {
  const [low = 0, high = 0] = found.interval ?? [];
  return { ...found, interval: high - low < NO_WIDTH ? null : [Math.max(least, low), Math.min(most, high)] };
}

export function observationsOf(outcomes: Outcome[], measure: Measure): Observation[] {
  return outcomes.flatMap(({ scenario, scores: { [measure]: value } }) =>
    value === undefined ? [] : { scenario, value },
  );
}

/** One family of tests. A question with no scenario scored on both sides is left out. */
export function compare(outcomes: Outcome[], questions: Question[]): Comparison[] {
  const found = questions.flatMap((question) => {
    const { arms, controls, measure, category } = question;
    const chosen = outcomes.filter((outcome) => category === undefined || outcome.category === category);
    const side = (names: string[]): Observation[] =>
      observationsOf(
        chosen.filter(({ arm }) => names.includes(arm)),
        measure,
      );
    const difference = pairedDifference(side(arms), side(controls));
    const [least, most] = MEASURES[measure].range;
    return difference ? [{ ...question, ...within(difference, [least - most, most - least]) }] : [];
  });
  const tested = found.filter(({ p }) => p !== null);
  const corrected = holm(tested.map(({ p }) => p as number));
  return found.map((one) => {
    const p_corrected = corrected[tested.indexOf(one)] ?? null;
    const shown = p_corrected !== null && p_corrected < LEVEL && one.scenarios >= MIN_SCENARIOS;
    return { ...one, p_corrected, verdict: shown ? (one.mean > 0 ? 'better' : 'worse') : 'too_few_cases' };
  });
}
