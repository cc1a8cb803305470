import { type Figure, same } from './figure';

/** "$1 million" does round $0.55 million, but no reader would call it fair. */
const MAX_ROUNDING = 0.25;
/** For "a third", and for "about". */
const CLOSE = 0.05;
/** For "about a third" and "about 300". */
const ROUGH = 0.1;
/** "More than $4 thousand" is true of $4.2 million, and misleads. */
const MAX_SLACK = 2;

/** Whether a claimed figure, with its precision and its comparison, is a fair way to state a value in the same unit. */
export function isFair(claimed: Figure, actual: number): boolean {
  const { value, bound } = claimed;
  if (same(value, actual)) return bound !== 'over' && bound !== 'under';
  if (bound === 'over' || bound === 'atLeast') {
    return (actual > value && actual <= value * MAX_SLACK) || (bound === 'atLeast' && rounds(claimed, actual));
  }
  if (bound === 'under' || bound === 'atMost') {
    const isNear = actual * MAX_SLACK >= value || value <= claimed.step;
    return (actual < value && isNear) || (bound === 'atMost' && rounds(claimed, actual));
  }
  // 100% means all, which 99.9% is not.
  if (bound === undefined)
    return rounds(claimed, actual) && !(value === 100 && claimed.unit === '%' && !claimed.direction);
  if (bound === 'nearly' && actual > value) return false;
  const step = claimed.form === 'fraction' ? Infinity : lastDigit(claimed, 1);
  const error = Math.abs(value - actual);
  return rounds(claimed, actual) || error <= Math.min(ROUGH * actual, bound === 'nearly' ? step : step / 2);
}

function rounds(claimed: Figure, actual: number): boolean {
  const error = Math.abs(claimed.value - actual);
  if (claimed.form === 'fraction') return error <= CLOSE * claimed.value;
  // The zeros of 550,000 may be rounding, but those of 30 and of 500,000 (after two digits) are taken as meant.
  const step = claimed.value / claimed.step >= 1000 ? lastDigit(claimed, 2) : claimed.step;
  return error <= (step / 2) * (1 + 1e-9) && error <= MAX_ROUNDING * actual * (1 + 1e-9);
}

/** The worth of its last digit that is not a trailing zero of a whole number, keeping so many digits. */
function lastDigit({ value, step, power }: Figure, kept: number): number {
  if (step < 10 ** power * 0.99) return step;
  const digits = Math.round(value / step).toString();
  const zeros = digits.length - Math.max(kept, digits.replace(/0+$/, '').length);
  return step * 10 ** Math.max(0, zeros);
}
