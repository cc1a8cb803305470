import { count } from '../../domain/render/words';
import { QUALITIES } from '../../domain/study/rubric';
import type { Arm, Study } from '../../domain/study/study';
import { clusteredMean, type Estimate } from '../statistics';
import { compare, observationsOf, sidesOf, within, type Comparison, type Sides, type Verdict } from './comparisons';
import { countDefects, describeDefects, type DefectCounts } from './defects';
import { gap, gapInterval, MEASURES, sideName } from './figures';
import type { Measure, Outcome, Spending, Unscored } from './outcomes';
import { describeFound, totalsOf, type RoomTotals } from './rooms';

/** Its spending is the mean of the trials that finished. */
export interface ArmSummary extends Spending {
  name: string;
  method: string;
  control: boolean;
  trials: number;
  undecided: number;
  unscored: Partial<Record<Unscored, number>>;
  failed_calls: number;
  means: Partial<Record<Measure, Estimate>>;
  /** Only in an experiment on data rooms. */
  rooms?: RoomTotals;
  /** The models that answered. */
  models: string[];
}

export interface Report {
  name: string;
  verdict: Verdict;
  headline: string;
  warnings: string[];
  /** What the verdict rests on: findings in data rooms, accuracy where answers are known, else the evaluator's overall score. */
  measure: Measure;
  scenarios: number;
  repeats: number;
  arms: ArmSummary[];
  comparisons: Comparison[];
  by_dimension: Comparison[];
  by_category: Comparison[];
  /** Its spending is the total. */
  evaluator: (Spending & { reads: string; models: string[] }) | null;
  digests: Study['digests'];
  imported: DefectCounts | null;
  trials: Outcome[];
}

const MAX_OVERSPEND = 1.1;

/** One unknown amount makes the whole unknown. */
function spendingOf(all: Spending[], divisor: number): Spending {
  const share = (key: keyof Spending): number | null =>
    all.length === 0 || all.some((one) => one[key] === null)
      ? null
      : all.reduce((sum, one) => sum + (one[key] ?? 0), 0) / divisor;
  return { tokens: share('tokens'), seconds: share('seconds'), cost_usd: share('cost_usd') };
}

function methodOf(arm: Arm): string {
  if (arm.kind === 'debate')
    return arm.max_rounds ? `${arm.protocol}, ${count(arm.max_rounds, 'round')}` : arm.protocol;
  if (arm.kind === 'vote') return `vote on the budget of ${arm.of}`;
  if (arm.kind === 'solo') return `one model on the budget of ${arm.of}`;
  if (arm.kind === 'first_round') return `first round of ${arm.of}`;
  return arm.kind === 'single' ? 'one model, once' : 'imported';
}

function meanOf(outcomes: Outcome[], measure: Measure): Estimate | undefined {
  const estimate = clusteredMean(observationsOf(outcomes, measure));
  return estimate && within(estimate, MEASURES[measure].range);
}

function summarize(arm: Arm, all: Outcome[], inRooms: boolean): ArmSummary {
  const own = all.filter((outcome) => outcome.arm === arm.name);
  const finished = own.filter((outcome) => outcome.finished);
  const unscored: ArmSummary['unscored'] = {};
  for (const { unscored: reason } of own) if (reason) unscored[reason] = (unscored[reason] ?? 0) + 1;
  const means = (Object.keys(MEASURES) as Measure[]).map((measure) => [measure, meanOf(own, measure)]);
  return {
    name: arm.name,
    method: methodOf(arm),
    control: arm.control,
    trials: own.length,
    undecided: own.filter(({ undecided }) => undecided).length,
    unscored,
    failed_calls: own.reduce((sum, { failed_calls }) => sum + failed_calls, 0),
    means: Object.fromEntries(means.filter(([, estimate]) => estimate)),
    ...spendingOf(finished, finished.length),
    ...(inRooms && { rooms: totalsOf(own) }),
    models: [...new Set(own.flatMap(({ models }) => models))],
  };
}

function headlineOf(sides: Sides | undefined, main: Comparison | undefined): string {
  if (!sides) return 'There are too few cases to tell: the experiment has one arm, and nothing to hold it against.';
  const [arms, controls] = [sideName(sides.arms, 'debating arms'), sideName(sides.controls, 'baselines')];
  if (!main)
    return `There are too few cases to tell whether ${arms} did better than ${controls}: no scenario is scored for both.`;
  const { verdict, measure, mean, interval, scenarios } = main;
  const finding =
    verdict === 'too_few_cases'
      ? `There are too few cases to tell whether ${arms} did better or worse than ${controls}`
      : `In this experiment ${arms} did ${verdict} than ${controls}`;
  const sure = interval ? ` (95% interval ${gapInterval(measure, interval)})` : '';
  return `${finding}: ${gap(measure, mean)} points of ${MEASURES[measure].name}${sure} over ${count(scenarios, 'scenario')}.`;
}

function cautionsOf(outcomes: Outcome[], measure: Measure, imported: DefectCounts | null): string[] {
  const unscored = outcomes.filter((outcome) => outcome.unscored).length;
  const undecided = outcomes.filter((outcome) => outcome.undecided && outcome.answer !== null).length;
  return [
    imported && describeDefects(imported),
    unscored > 0 &&
      `Unscored: ${unscored} of ${count(outcomes.length, 'trial')}. No score stands in for them, so an arm that fails on the hard scenarios looks better than it is.`,
    measure === 'accuracy' &&
      undecided > 0 &&
      `${count(undecided, 'trial')} ended in a tie, which counts as not right.`,
  ].filter((caution) => typeof caution === 'string');
}

/** A solo model always reads, makes one pass and writes its memo, whatever that costs. */
function overspendingOf(arms: Arm[], outcomes: Outcome[]): string[] {
  return arms.flatMap((arm) => {
    if (arm.kind !== 'solo') return [];
    const matched = outcomes.filter((outcome) => outcome.arm === arm.of);
    const over = outcomes
      .filter((outcome) => outcome.arm === arm.name)
      .filter(({ tokens }, index) => (tokens ?? 0) > MAX_OVERSPEND * (matched[index]?.tokens ?? Infinity)).length;
    return over > 0 ? `"${arm.name}" spent over a tenth more tokens than "${arm.of}" in ${count(over, 'trial')}.` : [];
  });
}

export function buildReport(study: Study, outcomes: Outcome[]): Report {
  const { name, scenarios, repeats, arms, evaluator, digests } = study;
  const inRooms = scenarios.some(({ key }) => key);
  const known = scenarios.some(({ answer }) => answer !== null);
  const measure: Measure = inRooms ? 'findings' : known ? 'accuracy' : 'overall';
  const summaries = arms.map((arm) => summarize(arm, outcomes, inRooms));
  const sides = sidesOf(arms);
  const comparisons = compare(
    outcomes,
    sides.map((side) => ({ ...side, measure })),
  );
  const main = comparisons.find((one) => one.arms === sides[0]?.arms);

  const forMain = (parts: { measure: Measure; category?: string }[]): Comparison[] =>
    compare(
      outcomes,
      sides.slice(0, 1).flatMap((side) => parts.map((part) => ({ ...side, ...part }))),
    );
  const dimensions = (['overall', ...QUALITIES] as const).filter((dimension) => dimension !== measure);
  const categories = [...new Set(scenarios.flatMap(({ category }) => category ?? []))].sort();
  const evaluations = outcomes.flatMap(({ evaluation }) => evaluation ?? []);
  const imported = arms.some(({ kind }) => kind === 'imported') ? countDefects(arms) : null;
  return {
    name,
    verdict: main?.verdict ?? 'too_few_cases',
    headline: [...(inRooms ? [describeFound(summaries)] : []), headlineOf(sides[0], main)].join(' '),
    warnings: [...cautionsOf(outcomes, measure, imported), ...overspendingOf(arms, outcomes), ...study.warnings],
    measure,
    scenarios: scenarios.length,
    repeats,
    arms: summaries,
    comparisons,
    by_dimension: forMain(dimensions.map((dimension) => ({ measure: dimension }))),
    by_category: forMain(categories.map((category) => ({ measure, category }))),
    evaluator: evaluator && {
      reads: evaluator.reads,
      models: [...new Set(evaluations.flatMap(({ model }) => model ?? []))],
      ...spendingOf(evaluations, 1),
    },
    digests,
    imported,
    trials: outcomes,
  };
}
