// Whether a figure of the source bears out a figure of a claim, and if not, in what they differ.
import type { Fact } from './cited';
import { type Bound, currenciesAgree, type Figure, isShare, same } from './figure';
import type { Reading } from './readings';
import { isFair } from './rounding';
import { conversion } from './vocabulary';

export type Difference = 'value' | 'scale' | 'unit' | 'currency' | 'sign' | 'comparison' | 'level' | 'year';

/** A figure of a claim. */
export interface Claimed extends Figure {
  period?: number;
  /** Its claim speaks of a limit, so it may give a limit's figure without "up to". */
  isLimit: boolean;
  /** "Could save 18%" is fair to "up to 18%". */
  isPossible: boolean;
  /** Its claim speaks of a gap, which has no sign. */
  isGap: boolean;
  /** For "2025 was 5% higher than 2024", with the years that it names. */
  compares?: { year?: number; withYear?: number };
}

/** Undefined when the fact bears the figure out. */
export function differenceOf(claimed: Claimed, fact: Fact): Difference | undefined {
  // A source's "more than 30%" is repeated, and not tested against 30.
  const repeats = sideOf(claimed.bound) !== 0 && sideOf(claimed.bound) === sideOf(fact.bound);
  const inclusive = sideOf(claimed.bound) > 0 ? 'atLeast' : 'atMost';
  // "Must stay under $10 million" names a limit that the source may give as a plain sum.
  const namesLimit = claimed.isLimit && sideOf(claimed.bound) !== 0 && sideOf(fact.bound) === 0;
  const figure: Figure = repeats || namesLimit ? { ...claimed, bound: inclusive } : claimed;
  const found = withChanges(fact).map((reading) => amountDifference(figure, reading));
  if (!found.includes(undefined)) {
    const unbounded = fact.readings.some((reading) => !amountDifference({ ...claimed, bound: undefined }, reading));
    return unbounded ? 'comparison' : (found.find((difference) => difference !== 'value') ?? 'value');
  }
  if (claimed.per && fact.per && claimed.per !== fact.per) return 'unit';
  if (claimed.counts && fact.currencies.length > 0) return 'unit';
  const isImplied = sideOf(claimed.bound) === 0 && (claimed.isLimit || (claimed.isPossible && fact.bound === 'atMost'));
  if (sideOf(fact.bound) !== 0 && !repeats && !isImplied) return 'comparison';
  if (fact.bound === 'nearly' && sideOf(claimed.bound) > 0 && claimed.value >= fact.value) return 'comparison';
  if (!signsAgree(claimed, fact)) return 'sign';
  if ((claimed.level && fact.direction && !fact.columns.length) || (fact.level && claimed.direction)) return 'level';
  const { period } = claimed;
  return period && fact.period && period !== fact.period && fact.columns.includes(period) ? 'year' : undefined;
}

/** Compares size, unit and currency, and not the sign. */
export function amountDifference(claimed: Figure, reading: Reading): Difference | undefined {
  const factor = factorOf(claimed, reading);
  const value = reading.value * (factor ?? 1);
  if (!isFair(claimed, value)) {
    const isRescaled = [2, 3, 4, 6, 9].some((power) =>
      [power, -power].some((by) => isFair({ ...claimed, bound: undefined }, value * 10 ** by)),
    );
    return isRescaled && factor !== undefined ? 'scale' : 'value';
  }
  if (reading.unscaled && (claimed.power > 0 || claimed.currencies.length > 0)) return 'scale';
  if (factor === undefined) return 'unit';
  if (claimed.currencies.length === 0) return undefined;
  if (!reading.currencies) return 'unit';
  return currenciesAgree(claimed.currencies, reading.currencies) ? undefined : 'currency';
}

/** What turns the reading into the claim's unit. A claim may leave out any unit but a percentage's. */
function factorOf({ unit }: Figure, reading: Reading): number | undefined {
  if (!unit) return isShare(reading) ? undefined : 1;
  if (!reading.unit) return isShare({ unit }) || reading.isMoney ? undefined : 1;
  return conversion(reading.unit, unit);
}

/** "Doubled" is a rise of 100%, and "halved" a fall of 50%. */
function withChanges({ readings, unit, value, form, direction, negative }: Fact): Reading[] {
  if (unit === 'times' && form === 'fraction') return [...readings, { value: Math.abs(value - 1) * 100, unit: '%' }];
  if (unit !== '%' || !direction) return readings;
  return [...readings, { value: 1 + (direction === 'down' || negative ? -value : value) / 100, unit: 'times' }];
}

function sideOf(bound: Bound | undefined): number {
  return bound === 'over' || bound === 'atLeast' ? 1 : bound === 'under' || bound === 'atMost' ? -1 : 0;
}

/** A sign may be put into words, and back. Words that are not known here are left to the grounder. */
function signsAgree(claimed: Figure, fact: Fact): boolean {
  if (same(fact.value, 0)) return true;
  const direction =
    fact.unit === 'times' && fact.form === 'fraction' ? (fact.value < 1 ? 'down' : 'up') : fact.direction;
  const isSpending = claimed.tone === 'loss' || claimed.tone === 'outflow';
  if (claimed.negative) {
    return fact.negative || fact.aside || direction === 'down' || (!direction && fact.tone === 'loss');
  }
  if (fact.negative) {
    if (claimed.aside) return true;
    if (fact.inverted) return claimed.direction ? claimed.direction === 'up' : claimed.tone === 'gain';
    if (claimed.unit === 'times' && claimed.form === 'fraction') return claimed.value < 1;
    if (claimed.direction) return claimed.direction === 'down' || (isSpending && !direction);
    // "Costs" do not excuse dropping the sign of a result.
    return claimed.tone === 'loss' || (claimed.tone === 'outflow' && fact.tone !== 'gain');
  }
  if (claimed.direction ?? direction) return !claimed.direction || !direction || claimed.direction === direction;
  if (claimed.tone === 'loss') return fact.tone !== 'gain' || fact.aside;
  if (fact.tone !== 'loss' || isSpending) return true;
  return claimed.tone !== 'gain' && !fact.readings.some(({ currencies }) => currencies);
}
