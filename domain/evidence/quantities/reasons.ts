// Says in one sentence why a figure of a claim does not hold.
import type { Working } from './calculation';
import type { Fact } from './cited';
import { type Claimed, type Difference, differenceOf } from './compare';
import { type Bound, same } from './figure';
import { resultDifference, resultText } from './result';

/** From the most telling to the least. */
const DIFFERENCES: [Difference, string][] = [
  ['year', 'is for another year'],
  ['level', 'confuses a change with the level that it reached'],
  ['sign', 'has the wrong sign or direction'],
  ['currency', 'is in the wrong currency'],
  ['comparison', 'changes the comparison'],
  ['scale', 'is on the wrong scale'],
  ['unit', 'is in the wrong unit'],
];
export const BOUNDS: Record<Bound, string> = {
  over: 'more than',
  atLeast: 'at least',
  under: 'less than',
  atMost: 'at most',
  about: 'about',
  nearly: 'nearly',
};

/** `fault` is what is wrong with the calculation, if anything. */
export function whyNot(figure: Claimed, facts: Fact[], workings: Working[], fault: string | undefined): string {
  const named = `"${figure.text}"`;
  const last = workings.at(-1);
  const result = last?.results[0];
  const worked = last && result && `${last.expression} is ${resultText(result, figure)}`;
  const ofResults = last?.results.map((worth) => resultDifference(figure, worth)) ?? [];
  const ofFacts = facts.map((fact) => differenceOf(figure, fact));
  for (const [difference, words] of DIFFERENCES) {
    const fact = facts[ofFacts.indexOf(difference)];
    const trend =
      difference === 'sign' && result?.trend
        ? `, and the later figure is the ${result.trend > 0 ? 'larger' : 'smaller'}`
        : '';
    if (ofResults.includes(difference)) return `${named} ${words}: ${worked}${trend}.`;
    if (fact && !(fault && ['scale', 'unit'].includes(difference)))
      return `${named} ${words}: the source has ${describe(fact)}.`;
  }
  const calculated = fault ? `the calculation ${fault}` : (worked ?? 'no calculation derives it from figures that are');
  return `${named} is not in the cited text, and ${calculated}.`;
}

function describe({
  text,
  value,
  readings,
  bound,
  direction,
  negative,
  tone,
  level,
  period,
  columns,
  per,
}: Fact): string {
  const change = direction ? `a ${direction === 'up' ? 'rise' : 'fall'} of` : level ? 'a change to' : '';
  const scaled = readings.find((reading) => !reading.unit && !same(reading.value, value));
  return [
    !negative && !bound && (change || (tone === 'loss' && 'a loss of')),
    bound && BOUNDS[bound],
    `"${text}"`,
    per && `each ${per}`,
    columns.length > 0 && period && `for ${period}`,
    scaled && `(${scaled.value.toLocaleString('en-US')} in its caption's scale)`,
  ]
    .filter(Boolean)
    .join(' ');
}
