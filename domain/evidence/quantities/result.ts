// Whether a figure of a claim states a calculation's result.
import { amountDifference, type Claimed, type Difference } from './compare';
import { isBare, isShare, same } from './figure';
import type { Reading } from './readings';
import type { Worth } from './worth';

/** Undefined when it does. */
export function resultDifference(claimed: Claimed, worth: Worth): Difference | undefined {
  const found = readingsOf(worth, claimed).map((reading) => amountDifference(claimed, reading));
  if (!found.includes(undefined)) return found.find((difference) => difference !== 'value') ?? 'value';
  return signsAgree(claimed, worth) ? undefined : 'sign';
}

function readingsOf(worth: Worth, claimed: Claimed): Reading[] {
  const { kind, unit, currencies, isMoney, written } = worth;
  const value = Math.abs(worth.value);
  const asWritten = written !== undefined && isBare(claimed) ? [{ value: Math.abs(written), unit: '' }] : [];
  if (kind === 'amount') return [{ value, unit, currencies, isMoney }, ...asWritten];
  const share = { value: value * 100, unit: claimed.unit === 'points' && worth.isDifference ? 'points' : '%' };
  if (kind === 'percent') return [share, ...asWritten];
  // "Doubled" may be shown by a ratio of 2, or by growth of 1.
  const multiple = {
    value: claimed.form === 'fraction' && worth.isDifference ? 1 + worth.value : value,
    unit: 'times',
  };
  return [share, multiple, { value, unit: '', currencies }, ...(same(worth.factor, 0.01) ? asWritten : [])];
}

function signsAgree(claimed: Claimed, worth: Worth): boolean {
  const { value, uses, trend } = worth;
  if (Math.abs(value) < 1e-12 || claimed.aside) return true;
  if (claimed.negative) return value < 0;
  if (claimed.unit === 'times' && claimed.form === 'fraction') return !trend || trend === Math.sign(claimed.value - 1);
  if (claimed.direction) return directionAgrees(claimed, worth);

  const isSpending = claimed.tone === 'loss' || claimed.tone === 'outflow';
  const losses = uses.filter(({ fact }) => fact.negative || (fact.tone === 'loss' && !fact.direction));
  if (value < 0) return claimed.tone === 'loss' || (isSpending && losses.length > 0) || claimed.isGap;
  if (claimed.tone === 'loss') return losses.length > 0 || uses.every(({ fact }) => fact.tone !== 'gain');
  // A loss may not be added up as if it were a gain.
  const isDropped = losses.some(({ fact, negated }) => !negated && (fact.tone === 'gain' || claimed.tone === 'gain'));
  return isSpending || !isDropped || worth.isDifference === true;
}

/** A fall is often worked out as the larger less the smaller, so the operands' dates decide where they have any. */
function directionAgrees(claimed: Claimed, { value, uses, trend }: Worth): boolean {
  const sign = (claimed.direction === 'up' ? 1 : -1) * viewpointOf(claimed, uses);
  const negatives = uses.filter(({ fact }) => fact.negative);
  if (negatives.length > 0 && negatives.length < uses.length) return sign === 0 || sign === Math.sign(value);
  const isOfLosses = negatives.length > 0 || uses.every(({ fact }) => fact.tone === 'loss');
  if (!trend || sign === 0) return isOfLosses || claimed.direction === 'down' || value > 0;
  if (!isOfLosses) return sign === trend;
  // A loss that shrinks is a result that grows.
  const tone = claimed.tone ?? uses[0]?.fact.tone;
  return tone === undefined || sign === (tone === 'gain' ? -trend : trend);
}

/** -1 for "2024 was higher than 2025", which looks back, and 0 for a comparison that does not say which is which. */
function viewpointOf({ compares }: Claimed, uses: Worth['uses']): number {
  if (!compares) return 1;
  const periods = uses.flatMap(({ fact }) => fact.period ?? []);
  const [first, last] = [Math.min(...periods), Math.max(...periods)];
  if (first >= last) return 0;
  return compares.year === first || compares.withYear === last
    ? -1
    : compares.year === last || compares.withYear === first
      ? 1
      : 0;
}

/** The result, in the terms of the figure that claims it. */
export function resultText({ value, kind, unit, written }: Worth, claimed?: Claimed): string {
  if (kind === 'percent' || (kind === 'ratio' && claimed && isShare(claimed))) return `${format(value * 100)}%`;
  const whole = `${format(value)}${unit && ` ${unit}`}${/^[a-z]{3,}$/.test(unit) && unit !== 'times' ? 's' : ''}`;
  if (written === undefined || format(written) === format(value)) return whole;
  return `${format(written)} (${whole} in full)`;
}

function format(value: number): string {
  const digits =
    Math.abs(value) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: Math.abs(value) < 1e6 ? 2 : 0 };
  return (Math.abs(value) < 1e-12 ? 0 : value).toLocaleString('en-US', digits);
}
