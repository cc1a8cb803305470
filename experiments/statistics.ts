// eslint-disable-next-line @typescript-eslint/no-require-imports -- jStat ships no types
const jStat = require('jstat') as {
  mean(values: number[]): number;
  stdev(values: number[], ofSample: true): number;
  studentt: { cdf(t: number, freedom: number): number; inv(p: number, freedom: number): number };
};

/** One measurement. Those of one scenario, such as its repeats, are not independent. */
export interface Observation {
  scenario: string;
  value: number;
}

export interface Estimate {
  scenarios: number;
  mean: number;
  /** The 95% interval, from Student's t. Null for a single scenario. */
  interval: [low: number, high: number] | null;
}

/** `mean` is the first side less the second. */
export interface Difference extends Estimate {
  /** Two-sided, and not corrected for other comparisons. Null for a single scenario. */
  p: number | null;
  /** Cohen's d for pairs: the mean difference over its standard deviation. Null when the differences do not vary. */
  effect_size: number | null;
}

/** A smaller spread than this is rounding error. */
const NO_SPREAD = 1e-9;

function meansByScenario(observations: Observation[]): Map<string, number> {
  const values = new Map<string, number[]>();
  for (const { scenario, value } of observations) values.set(scenario, [...(values.get(scenario) ?? []), value]);
  return new Map([...values].map(([scenario, own]) => [scenario, jStat.mean(own)]));
}

function estimate(values: number[]): Estimate {
  const [scenarios, mean] = [values.length, jStat.mean(values)];
  if (scenarios < 2) return { scenarios, mean, interval: null };
  const margin = (jStat.studentt.inv(0.975, scenarios - 1) * jStat.stdev(values, true)) / Math.sqrt(scenarios);
  return { scenarios, mean, interval: [mean - margin, mean + margin] };
}

/** Each scenario counts once, however often it was measured. Undefined with no observation. */
export function clusteredMean(observations: Observation[]): Estimate | undefined {
  return observations.length === 0 ? undefined : estimate([...meansByScenario(observations).values()]);
}

/** A paired t-test on each scenario's mean, over the scenarios that both sides have. Undefined when they share none. */
export function pairedDifference(first: Observation[], second: Observation[]): Difference | undefined {
  const others = meansByScenario(second);
  const differences = [...meansByScenario(first)].flatMap(([scenario, mean]) => {
    const other = others.get(scenario);
    return other === undefined ? [] : mean - other;
  });
  if (differences.length === 0) return undefined;

  const found = estimate(differences);
  const { scenarios, mean } = found;
  if (scenarios < 2) return { ...found, p: null, effect_size: null };
  const spread = jStat.stdev(differences, true);
  // Equal differences have no t. The sign test still holds, and does not call two lucky scenarios certain.
  if (spread < NO_SPREAD)
    return { ...found, p: Math.abs(mean) < NO_SPREAD ? 1 : 2 ** (1 - scenarios), effect_size: null };
  const t = (mean / spread) * Math.sqrt(scenarios);
  return { ...found, p: Math.min(1, 2 * jStat.studentt.cdf(-Math.abs(t), scenarios - 1)), effect_size: mean / spread };
}

/** Holm's correction, which holds the chance of any false finding among the tests to the level that one test has. */
export function holm(ps: number[]): number[] {
  const corrected = [...ps];
  let floor = 0;
  for (const [rank, [index, p]] of [...ps.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    corrected[index] = floor = Math.max(floor, Math.min(1, p * (ps.length - rank)));
  }
  return corrected;
}
