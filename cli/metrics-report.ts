import { percent } from '../domain/render/words';
import {
  TARGETS,
  type Figures,
  type Mean,
  type Metrics,
  type Rate,
  type Spend,
  type Targeted,
} from '../domain/metrics/schema';
import { oneLine } from '../domain/text/printable';
import { columns } from './output';
import { spaced } from '../domain/text/spaced';

const MAX_LISTED = 10;
const UNKNOWN = 'unknown';

function rateText({ rate, count, n }: Rate): string {
  return rate === null ? 'no cases' : `${percent(rate)} (${count} of ${n})`;
}

function meanText({ mean, n, unknown }: Mean, digits = 2): string {
  return `${mean?.toFixed(digits) ?? UNKNOWN} (n=${n}${unknown > 0 ? `, ${unknown} unknown` : ''})`;
}

function countsText(counts: Record<string, number>): string {
  const entries = Object.entries(counts).sort(([, a], [, b]) => b - a);
  return entries.map(([name, count]) => `${count} ${spaced(name)}`).join(', ');
}

function targets(totals: Figures): string {
  const rows = (Object.keys(TARGETS) as Targeted[]).map((name) => [
    spaced(name),
    meanText(totals[name]),
    totals[name].error?.toFixed(2) ?? '-',
    `${name === 'latency_seconds' ? 'at most' : 'at least'} ${TARGETS[name]}`,
    totals.missed.includes(name) ? 'MISSED' : totals[name].mean === null ? '' : 'met',
  ]);
  return columns([['FIGURE', 'MEAN', 'STD ERROR', 'TARGET', ''], ...rows]);
}

function rates({ slow, failed_citations, fallback, reviews, judges }: Figures): string {
  return columns([
    ['Over the latency target', rateText(slow)],
    ['Citations that failed', rateText(failed_citations)],
    ['Debates with a fallback', rateText(fallback)],
    ['Debates that needed a review', rateText(reviews.needed)],
    ['Reviews by reason', `${countsText(reviews.by_reason) || 'none'}; ${reviews.unanswered} unanswered`],
    ['Overruled in a needed review', rateText(reviews.overruled)],
    ['Overruled in a spot check', rateText(reviews.sampled_overruled)],
    ['Judges overridden by a person', rateText(judges.overruled)],
    ['Judges within review.gap', rateText(judges.agreement)],
    ['Judges on the same point', `${rateText(judges.same_point)}, kappa ${judges.kappa?.toFixed(2) ?? UNKNOWN}`],
    ['Rulings alike in both orders', rateText(judges.consistent_rulings)],
  ]);
}

function leanings({ judges }: Figures): string {
  const lines = judges.leanings
    .filter(({ clear }) => clear)
    .map(({ judge_model, author_model, points }) =>
      oneLine(`${judge_model} favours ${author_model} more than the other judge does, by ${meanText(points)} points.`),
    );
  const most = Math.max(0, ...judges.leanings.map(({ points }) => points.n));
  return (
    lines.join('\n') ||
    (most > 0
      ? `No clear leaning of a judge to a model (n=${most}).`
      : 'No sign of a judge leaning to a model. Seeing one takes two judge models, and two among the roles.')
  );
}

function spending({ usage }: Figures): string {
  const row = (name: string, { input_tokens, output_tokens, cost_usd }: Spend): string[] => [
    oneLine(name, 40),
    meanText(input_tokens, 0),
    meanText(output_tokens, 0),
    meanText(cost_usd, 4),
    cost_usd.total === null ? UNKNOWN : `${cost_usd.unknown > 0 ? 'at least ' : ''}${cost_usd.total.toFixed(4)}`,
  ];
  return columns([
    ['MEAN FOR A DEBATE', 'INPUT TOKENS', 'OUTPUT TOKENS', 'USD', 'USD IN ALL'],
    row('whole debate', usage),
    ...usage.by_round.map((spend) => row(spend.round === 0 ? 'outside rounds' : `round ${spend.round}`, spend)),
    ...usage.by_seat.map((spend) => row(`seat ${spend.seat}`, spend)),
  ]);
}

function outcomes({ outcomes: { good, mixed, bad, brier, calibration, risks } }: Figures): string {
  if (good + mixed + bad === 0)
    return 'No outcomes yet. Record them with `moot outcome` to hold confidence against them.';
  const bands = calibration.map(({ from, to, confidence, right }) => [
    `${percent(from)} to ${percent(to)}`,
    meanText(confidence),
    rateText(right),
  ]);
  const unforeseen = risks.filter((risk) => risk.unforeseen > 0);
  const kinds = unforeseen
    .slice(0, MAX_LISTED)
    .map((risk) => [oneLine(risk.kind, 60), `${risk.unforeseen} of the ${risk.came_true} that came true`]);
  return [
    `Outcomes: ${good} good, ${mixed} mixed, ${bad} bad. Brier score ${meanText(brier)}.`,
    bands.length > 0 && columns([['CONFIDENCE', 'MEAN', 'PROVED RIGHT'], ...bands]),
    kinds.length > 0 && columns([['RISK', 'NOT FORESEEN'], ...kinds]),
    unforeseen.length > MAX_LISTED && `--json lists ${unforeseen.length - MAX_LISTED} more kinds.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function groups(heading: string, named: [string, Figures][]): string {
  const rows = named.map(([name, figures]) => [
    oneLine(name, 30),
    String(figures.debates),
    ...(Object.keys(TARGETS) as Targeted[]).map((target) => {
      const { mean, n } = figures[target];
      const mark = figures.missed.includes(target) ? '!' : '';
      return `${mean?.toFixed(target === 'latency_seconds' ? 0 : 2) ?? '-'}${mark} (${n})`;
    }),
    `${figures.usage.cost_usd.mean?.toFixed(4) ?? '-'} (${figures.usage.cost_usd.n})`,
    ...[figures.fallback, figures.reviews.needed].map(({ count, n }) => `${count}/${n}`),
  ]);
  const head = ['DEBATES', 'GROUNDING', 'RISK', 'ACTION', 'DIVERSITY', 'SECONDS', 'USD', 'FALLBACK', 'REVIEW'];
  return columns([[heading, ...head], ...rows]);
}

export function renderMetrics({ totals, by_period, by_client, period, playbook, trials_left_out }: Metrics): string {
  const leftOut =
    trials_left_out > 0 ? ` Left out: ${trials_left_out} of the gate and experiments (see --trials).` : '';
  if (totals.debates === 0) return `No debates to measure.${leftOut}`;
  return [
    `Debates: ${totals.debates} (${countsText(totals.by_status)}).${leftOut}`,
    targets(totals),
    rates(totals),
    leanings(totals),
    spending(totals),
    outcomes(totals),
    groups(
      `${period.toUpperCase()} (UTC)`,
      by_period.map((figures) => [figures.start, figures]),
    ),
    groups(
      'CLIENT',
      by_client.map((figures) => [figures.client ?? '(none)', figures]),
    ),
    'In these two tables n is in brackets, and ! marks a missed target.',
    ...playbook.map(({ finding, checks }) => [finding, ...checks.map((check) => `- ${check}`)].join('\n')),
  ].join('\n\n');
}
