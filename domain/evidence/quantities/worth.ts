// Arithmetic on quantities: what a sum, product or quotient is a quantity of.
import type { Fact } from './cited';
import { currenciesAgree, same } from './figure';
import { conversion } from './vocabulary';

/** Months, weeks and days in a year. */
export const CALENDAR = [12, 52, 360, 365];

/** One thing that an operand, or a part of a calculation, may stand for. */
export interface Worth {
  /** Signed, in whole units. 35% is 0.35. */
  value: number;
  /** The same, as the calculation writes its numbers. Undefined once it has added thousands to millions. */
  written?: number;
  /** `value` over `written`, kept apart since either may be zero. */
  factor: number;
  /** A `ratio` is a quotient, and may be claimed as a percentage. */
  kind: 'constant' | 'amount' | 'ratio' | 'percent';
  unit: string;
  currencies?: readonly string[];
  isMoney?: boolean;
  isScaled?: boolean;
  /** Something is subtracted in it. */
  isDifference?: boolean;
  /** The moment of all of its operands. */
  moment?: number;
  /** Where it compares two moments: whether the later is the larger in size (1) or the smaller (-1). */
  trend?: number;
  /** Each figure of the source that it uses, and whether it is subtracted or negated. */
  uses: { fact: Fact; negated: boolean }[];
}

export function negate(worth: Worth): Worth {
  const uses = worth.uses.map(({ fact, negated }) => ({ fact, negated: !negated }));
  return { ...worth, value: -worth.value, written: worth.written === undefined ? undefined : -worth.written, uses };
}

/** Undefined where the two do not go together, as dollars and euros. */
export function combine(operator: string, left: Worth, right: Worth): Worth | undefined {
  // A caption's scale reaches both of two like figures, or neither.
  const isMixed = left.isScaled !== undefined && right.isScaled === !left.isScaled;
  if (isMixed && operator !== '*') return undefined;
  if (left.isMoney && right.isMoney && !currenciesAgree(left.currencies ?? [], right.currencies ?? []))
    return undefined;
  const worth = '+-'.includes(operator)
    ? sum(left, operator === '-' ? negate(right) : right)
    : product(operator, left, right);
  if (!worth) return undefined;

  const [a = NaN, b = NaN] = [left.moment, right.moment];
  const compares = '-/'.includes(operator) && a !== b && Math.abs(a - b) < 200;
  const trend = compares ? Math.sign((Math.abs(left.value) - Math.abs(right.value)) * (a - b)) : undefined;
  return {
    ...worth,
    isScaled: operator === '*' && right.kind === left.kind ? undefined : (left.isScaled ?? right.isScaled),
    isDifference: operator === '-' || left.isDifference || (operator === '*' && right.isDifference),
    moment: left.kind === 'constant' ? right.moment : right.kind === 'constant' || a === b ? left.moment : undefined,
    trend: left.trend ?? right.trend ?? trend,
  };
}

function sum(left: Worth, right: Worth): Worth | undefined {
  const [main, other] = left.kind === 'constant' ? [right, left] : [left, right];
  const isZero = other.value === 0 && other.kind === 'constant';
  // One, or 100%, is added only to a share, or to a span of years: 2025 - 2023 + 1.
  const isSpan = main.unit === 'year' && main.uses.length === 0 && other.kind === 'constant';
  if ((main.kind === 'amount') !== (other.kind === 'amount') && !isZero && !isSpan) return undefined;
  const rate = left.unit && right.unit ? conversion(right.unit, left.unit) : 1;
  if (rate === undefined || (left.isMoney && right.unit) || (right.isMoney && left.unit)) return undefined;

  const isAlike = left.value === 0 || right.value === 0 || same(left.factor, right.factor * rate);
  const money = other.isMoney || main.currencies?.length === 0 ? other : main;
  return {
    value: left.value + right.value * rate,
    written:
      isAlike && left.written !== undefined && right.written !== undefined ? left.written + right.written : undefined,
    factor: left.value === 0 ? right.factor : left.factor,
    kind: main.kind,
    unit: left.unit || right.unit,
    currencies: isZero ? main.currencies : main.currencies && other.currencies && money.currencies,
    isMoney: left.isMoney || right.isMoney,
    uses: [...left.uses, ...right.uses],
  };
}

function product(operator: string, left: Worth, right: Worth): Worth {
  const apply = (a: number, b: number): number => (operator === '*' ? a * b : operator === '/' ? a / b : a ** b);
  const numbers = {
    value: apply(left.value, right.value),
    written: left.written === undefined || right.written === undefined ? undefined : apply(left.written, right.written),
    factor: apply(left.factor, operator === '**' ? right.value : right.factor),
    uses: [...left.uses, ...right.uses],
  };
  // 12 or 365 turns a duration into another unit, which the claim names.
  const scaled = (worth: Worth, by: Worth): Worth => {
    return { ...worth, ...numbers, unit: by.kind === 'constant' && CALENDAR.includes(by.value) ? '' : worth.unit };
  };
  if (operator === '**' || right.kind === 'constant') return scaled(left, right);
  if (operator === '*') {
    if (left.kind === 'constant' || (left.kind !== 'amount' && right.kind === 'amount')) return scaled(right, left);
    if (right.kind !== 'amount') return scaled(left, right);
    const money = [left, right].find(({ isMoney }) => isMoney) ?? [left, right].find(({ currencies }) => currencies);
    return { ...numbers, kind: 'amount', unit: '', currencies: money?.currencies, isMoney: money?.isMoney };
  }
  if (left.kind === 'amount' && right.kind !== 'amount') return scaled(left, right);
  // Money over what may not be money is a price as well as a ratio. Over a count, it is only a price.
  const currencies = right.isMoney ? undefined : left.currencies;
  const kind = left.isMoney && !right.currencies ? 'amount' : 'ratio';
  return { ...numbers, value: numbers.value * (conversion(left.unit, right.unit) ?? 1), kind, unit: '', currencies };
}
