import { Gauge, Registry } from 'prom-client';
import type { Figures } from '../client/metrics';
import { statusSchema } from '../domain/debate/record';
import { DIMENSIONS } from '../domain/review/score';

type Samples = Record<string, number | null>;

/** All are gauges, since a purge can lower any of them. A figure that is not known has no sample, never a zero. */
export function toPrometheus(totals: Figures): Promise<string> {
  const registry = new Registry();
  const gauge = (name: string, help: string, label: string, samples: Samples): void => {
    const known = Object.entries(samples).filter((sample): sample is [string, number] => sample[1] !== null);
    if (known.length === 0) return;
    const metric = new Gauge({ name: `moot_${name}`, help, labelNames: label ? [label] : [], registers: [registry] });
    for (const [key, value] of known) metric.set(label ? { [label]: key } : {}, value);
  };
  const single = (name: string, help: string, value: number | null): void => gauge(name, help, '', { value });
  const each = <Key extends string>(keys: readonly Key[], valueOf: (key: Key) => number | null): Samples =>
    Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
  const { by_status, usage, reviews, judges, outcomes } = totals;

  gauge(
    'debates',
    'Debates in the archive.',
    'status',
    each(statusSchema.options, (status) => by_status[status] ?? 0),
  );
  gauge('reviews', 'Reviews that were called for.', 'reason', reviews.by_reason);
  gauge(
    'score_mean',
    "The judges' mean score, out of 5.",
    'dimension',
    each(DIMENSIONS, (name) => totals[name].mean),
  );
  gauge('tokens', 'Tokens of the ended and waiting debates that have a count.', 'direction', {
    input: usage.input_tokens.total,
    output: usage.output_tokens.total,
  });
  gauge(
    'outcomes',
    'Recorded outcomes.',
    'result',
    each(['good', 'mixed', 'bad'], (result) => outcomes[result]),
  );
  single('cost_usd', 'The cost of the ended and waiting debates that have one.', usage.cost_usd.total);
  single('diversity_mean', 'The mean diversity of opening positions.', totals.diversity.mean);
  single('latency_mean_seconds', 'The mean working time of completed debates.', totals.latency_seconds.mean);
  single('slow_ratio', 'Completed debates over the latency target.', totals.slow.rate);
  single('failed_citations_ratio', 'Checked citations that failed.', totals.failed_citations.rate);
  single('fallback_ratio', 'Ended debates in which a seat fell back.', totals.fallback.rate);
  single('judge_agreement_ratio', 'Arguments on which the judges agreed.', judges.agreement.rate);
  single('overruled_ratio', 'Answered reviews that overruled the panel.', reviews.overruled.rate);
  return registry.metrics();
}
