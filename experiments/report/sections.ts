import { capital, dollars } from '../../domain/render/words';
import type { Chart, Range } from './charts';
import { MIN_SCENARIOS, type Comparison } from './comparisons';
import { amount, gap, gapInterval, isShare, level, MEASURES, probability, sideName, UNKNOWN } from './figures';
import { UNSCORED, type Measure, type Unscored } from './outcomes';
import type { ArmSummary, Report } from './report';
import { roomSections } from './rooms';

/** A part of the report, as plain text. Markdown and HTML each escape it in their own way. */
export interface Section {
  title: string;
  note: string;
  charts?: Chart[];
  /** The first row is the head. */
  table: string[][];
}

const MAX_ERRORS = 10;
const VERDICTS = { better: 'better', worse: 'worse', too_few_cases: 'too few cases' };

const money = (usd: number | null): string => (usd === null ? UNKNOWN : dollars(usd));

function meanCell({ means }: ArmSummary, measure: Measure): string {
  const { mean, interval } = means[measure] ?? {};
  if (mean === undefined) return UNKNOWN;
  return `${level(measure, mean)}${interval ? ` (${interval.map((end) => level(measure, end)).join(' to ')})` : ''}`;
}

function rangeOf(
  label: string,
  measure: Measure,
  { mean, interval }: Pick<Comparison, 'mean' | 'interval'>,
  muted: boolean,
): Range {
  const { points } = MEASURES[measure];
  return { label, value: mean * points, interval: interval && [interval[0] * points, interval[1] * points], muted };
}

function differences(
  title: string,
  note: string,
  head: string,
  all: Comparison[],
  labelOf: (one: Comparison) => string,
): Section {
  const rows = all.map((one) => [
    labelOf(one),
    String(one.scenarios),
    gap(one.measure, one.mean),
    one.interval ? gapInterval(one.measure, one.interval) : UNKNOWN,
    amount(one.effect_size, 2).replace('-', '−'),
    probability(one.p),
    probability(one.p_corrected),
    VERDICTS[one.verdict],
  ]);
  const ranges = all.map((one) => rangeOf(labelOf(one), one.measure, one, one.verdict === 'too_few_cases'));
  return {
    title,
    note,
    charts: [
      {
        kind: 'ranges',
        axis: 'difference in points, with its 95% interval (grey: too few cases to tell)',
        ranges,
        zero: true,
      },
    ],
    table: [[head, 'Scenarios', 'Difference', '95% interval', 'Effect size', 'p', 'Corrected p', 'Verdict'], ...rows],
  };
}

function armSections({ arms, measure }: Report): Section[] {
  const { name, range, points } = MEASURES[measure];
  const ranges = arms.flatMap((arm) =>
    arm.means[measure] ? rangeOf(arm.name, measure, arm.means[measure], arm.control) : [],
  );
  const axis = isShare(measure) ? `${name}, %` : name;
  const bounds: [number, number] = [range[0] * points, range[1] * points];
  const costs = { tokens: 'tokens', seconds: 'seconds', cost_usd: 'US dollars' } as const;
  const scatters = Object.entries(costs).map(([key, unit]): Chart => {
    const dots = ranges.flatMap((dot) => {
      const x = arms.find((arm) => arm.name === dot.label)?.[key as keyof typeof costs] ?? null;
      return x === null ? [] : { ...dot, x };
    });
    return { kind: 'scatter', axis, across: `${unit} a trial`, dots, bounds };
  });
  const unscored = (arm: ArmSummary): number => Object.values(arm.unscored).reduce((sum, some) => sum + some, 0);
  return [
    {
      title: 'By arm',
      note: "Means over each arm's own scored scenarios, with 95% intervals.",
      charts: [{ kind: 'ranges', axis: `${axis} (grey: baselines)`, ranges, bounds }],
      table: [
        ['Arm', 'Method', capital(name), 'Trials', 'Unscored', 'Ties', 'Failed requests'],
        ...arms.map((arm) => [
          arm.name,
          arm.method,
          meanCell(arm, measure),
          ...[arm.trials, unscored(arm), arm.undecided, arm.failed_calls].map(String),
        ]),
      ],
    },
    {
      title: 'Quality against cost',
      note: "Means for a finished trial, with its failed requests. Seconds are those spent on requests, added up, without waits in moot's queue.",
      charts: scatters,
      table: [
        ['Arm', capital(name), 'Tokens', 'Seconds', 'Cost'],
        ...arms.map((arm) => [
          arm.name,
          meanCell(arm, measure),
          amount(arm.tokens),
          amount(arm.seconds, 1),
          money(arm.cost_usd),
        ]),
      ],
    },
  ];
}

function rubricSection({ arms, evaluator }: Report): Section {
  const rated = (Object.keys(MEASURES) as Measure[]).filter((measure) => !isShare(measure));
  const spent = `${amount(evaluator?.tokens ?? null)} tokens and ${amount(evaluator?.seconds ?? null)} seconds in all (cost: ${money(evaluator?.cost_usd ?? null)})`;
  return {
    title: "The evaluator's scores",
    note: `From 1 to 10, given by a model that read each ${evaluator?.reads} without the name of its arm. That took ${spent}.`,
    table: [
      ['Arm', ...rated.map((measure) => capital(MEASURES[measure].name))],
      ...arms
        .filter(({ means }) => means.overall)
        .map((arm) => [arm.name, ...rated.map((measure) => meanCell(arm, measure))]),
    ],
  };
}

function accountSections({ arms, evaluator, digests, trials }: Report): Section[] {
  const users = [...arms, ...(evaluator ? [{ name: 'evaluator', models: evaluator.models }] : [])];
  const models = [...new Set(users.flatMap((user) => user.models))];
  const digestOf = (model: string): string => (Object.hasOwn(digests, model) && digests[model]) || 'none given';
  const errors = trials.filter(({ error }) => error);
  return [
    {
      title: 'Unscored trials',
      note: 'They are in no mean and no pair.',
      table: [
        ['Arm', 'Why', 'Trials'],
        ...arms.flatMap((arm) =>
          Object.entries(arm.unscored).map(([why, some]) => [arm.name, UNSCORED[why as Unscored], String(some)]),
        ),
      ],
    },
    {
      title: 'Errors',
      note: `${Math.min(MAX_ERRORS, errors.length)} of ${errors.length}. The CSV has them all, and --retry-failed tries them again.`,
      table: [
        ['Debate', 'Error'],
        ...errors.slice(0, MAX_ERRORS).map((one) => [one.evaluation?.id ?? one.debate ?? '', one.error ?? '']),
      ],
    },
    {
      title: 'Models',
      note: 'Those that answered, with the digests that their providers gave at the start.',
      table: [
        ['Model', 'Digest', 'Used by'],
        ...models.map((model) => [
          model,
          digestOf(model),
          users
            .filter((user) => user.models.includes(model))
            .map(({ name }) => name)
            .join(', '),
        ]),
      ],
    },
  ];
}

export function sectionsOf(report: Report): Section[] {
  const { comparisons, by_dimension, by_category, measure } = report;
  const pair = ({ arms, controls }: Comparison): string =>
    `${sideName(arms, 'debating arms')} against ${sideName(controls, 'baselines')}`.replaceAll('"', '');
  const of = ([first]: Comparison[]): string => `For ${first ? pair(first) : ''}. Corrected within this table.`;
  const method = `In points of ${MEASURES[measure].name}, paired by scenario. A scenario counts once, however often it was repeated. The p-values are corrected by Holm's method and the intervals are not. A verdict needs a corrected p under 0.05 and ${MIN_SCENARIOS} scenarios. The effect size is Cohen's d for pairs.`;
  return [
    ...roomSections(report),
    differences('Paired differences', method, 'Comparison', comparisons, pair),
    ...armSections(report),
    rubricSection(report),
    differences('By dimension', of(by_dimension), 'Dimension', by_dimension, (one) => MEASURES[one.measure].name),
    differences('By category', of(by_category), 'Category', by_category, (one) => one.category ?? ''),
    ...accountSections(report),
  ].filter(({ table }) => table.length > 1);
}
