// Works a calculation out on the source's quantities, so that its result has a scale, a unit and a currency.
import type { Term } from '../arithmetic';
import type { Fact, Reading } from './cited';
import { currenciesAgree, isBare, isShare, type Quantity, same } from './figure';
import { conversion } from './vocabulary';

/** One thing that an operand, or a part of the calculation, may stand for. */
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
  /** The year of all of its operands. */
  period?: number;
  /** Where it compares two years: whether the later is the larger in size (1) or the smaller (-1). */
  trend?: number;
  /** Each figure of the source that it uses, and whether it is subtracted or negated. */
  uses: { fact: Fact; negated: boolean }[];
}

export interface Operand extends Quantity {
  text: string;
}

/** Why a calculation does not hold, as the end of a sentence. */
export class Unfounded extends Error {}

/** An operand can stand in several cells. The work is kept to so many combinations of them. */
const MAX_WORTHS = 48;
/** Months, weeks and days. */
const CALENDAR = [12, 52, 360, 365];
const SCALES = [1e3, 1e6, 1e9];
const MAX_POWER = 50;

type Role = { as: 'term' } | { as: 'factor'; terms: number } | { as: 'exponent' };

/** What a calculation may be worth, and each of its parts. */
export function derive(
  tree: Term,
  operands: Operand[],
  facts: Fact[],
  years: number[],
): { results: Worth[]; parts: Worth[] } {
  const parts: Worth[] = [];

  function worthsOf(term: Term, role: Role): Worth[] {
    if (term.is === 'operand') return leaf(operands[term.index] as Operand, role);
    if (term.is === 'negated') return worthsOf(term.of, role).map(negate);
    if (term.is === 'brackets') {
      const inner = worthsOf(term.of, role);
      // Copied from accounts, (4.2) may be the loss that it is there.
      const losses = term.of.is === 'operand' ? inner.filter(({ uses }) => uses[0]?.fact.negative) : [];
      return [...inner, ...losses.map(negate)];
    }
    const { operator } = term;
    const isSum = operator === '+' || operator === '-';
    const roleOf = (terms: number): Role =>
      role.as === 'exponent' ? role : isSum ? { as: 'term' } : { as: 'factor', terms };
    const lefts = worthsOf(term.left, roleOf(0));
    const rights = worthsOf(
      term.right,
      operator === '**' ? { as: 'exponent' } : roleOf(operator === '/' ? termsOf(term.left) : 0),
    );
    const worths = lefts.flatMap((left) => rights.flatMap((right) => combine(operator, left, right) ?? []));
    if (worths.length === 0) throw new Unfounded('joins figures whose units or currencies do not go together');
    const kept = distinct(worths.filter(({ value }) => Number.isFinite(value)));
    parts.push(...kept);
    return kept;
  }

  function leaf(operand: Operand, role: Role): Worth[] {
    const isYear = isBare(operand) && role.as === 'term' && years.includes(operand.value);
    const worths = [
      ...constantsOf(operand, role),
      ...facts.flatMap((fact) => fact.readings.flatMap((reading) => sourced(operand, fact, reading) ?? [])),
      ...(isYear ? [{ ...constant(operand.value), kind: 'amount' as const, unit: 'year' }] : []),
    ];
    if (worths.length === 0) throw new Unfounded(`uses ${operand.text}, which is not in the cited text`);
    return distinct(worths);
  }

  const results = worthsOf(tree, { as: 'term' }).filter(({ kind }) => kind !== 'constant');
  if (results.length === 0) throw new Unfounded('uses no figure of the cited text');
  return { results, parts: parts.filter(({ kind }) => kind !== 'constant') };
}

function constant(written: number, factor = 1): Worth {
  return { value: written * factor, written, factor, kind: 'constant', unit: '', uses: [] };
}

/** A constant is plain only in its usual place: nobody adds 12, or divides three terms by 2. */
function constantsOf(operand: Operand, role: Role): Worth[] {
  const { value } = operand;
  // 100 is the whole, or turns a ratio into a percentage. Either way it is worth one.
  if (value === 100 && (isBare(operand) || operand.unit === '%')) return [constant(100, 0.01)];
  if (!isBare(operand) && !(CALENDAR.includes(value) && operand.unit)) return [];
  if (role.as === 'exponent') return Number.isInteger(value) && value <= MAX_POWER ? [constant(value)] : [];
  if (role.as === 'term') return value === 0 || value === 1 ? [constant(value)] : [];
  // The source already gives the scale, so converting to another changes nothing.
  if (SCALES.includes(value)) return [constant(value, 1 / value)];
  return value === 1 || value === role.terms || CALENDAR.includes(value) ? [constant(value)] : [];
}

/** An operand may write 48,200 (in thousands) as 48200, 48.2 or 48200000, and 31% as 31 or 0.31. */
function sourced(operand: Operand, fact: Fact, reading: Reading): Worth | undefined {
  const isPercent = isShare(reading);
  if (operand.unit && (isShare(operand) ? !isPercent : reading.unit && reading.unit !== operand.unit)) return undefined;
  if (
    operand.currencies.length > 0 &&
    !(reading.currencies && currenciesAgree(operand.currencies, reading.currencies))
  ) {
    return undefined;
  }
  if (reading.unscaled && operand.power > 0) return undefined;
  const own = fact.value / 10 ** fact.power;
  const spellings = isPercent
    ? [reading.value, ...(operand.unit ? [] : [reading.value / 100])]
    : [
        reading.value,
        ...(operand.power > 0
          ? []
          : [
              own,
              ...SCALES.map((scale) => reading.value / scale).filter((value) => value >= 0.1 && reading.value >= 1e4),
            ]),
      ];
  if (!spellings.some((spelling) => same(spelling, operand.value))) return undefined;
  const value = isPercent ? reading.value / 100 : reading.value;
  return {
    value,
    written: operand.value,
    factor: operand.value === 0 ? NaN : value / operand.value,
    kind: isPercent ? 'percent' : 'amount',
    unit: isPercent ? '' : reading.unit,
    currencies: reading.currencies,
    isMoney: reading.isMoney,
    period: fact.period,
    uses: [{ fact, negated: false }],
    ...(reading.unscaled && { unit: UNSCALED }),
  };
}

/** The unit of a figure taken without its caption's scale, which goes only with others taken so. */
export const UNSCALED = 'unscaled';

function negate(worth: Worth): Worth {
  const uses = worth.uses.map(({ fact, negated }) => ({ fact, negated: !negated }));
  return { ...worth, value: -worth.value, written: worth.written === undefined ? undefined : -worth.written, uses };
}

function combine(operator: string, left: Worth, right: Worth): Worth | undefined {
  const worth =
    operator === '+' ? sum(left, right) : operator === '-' ? sum(left, negate(right)) : product(operator, left, right);
  if (!worth) return undefined;
  const [a, b] = [left.period, right.period];
  const compares = (operator === '-' || operator === '/') && a !== undefined && b !== undefined && a !== b;
  const trend = compares ? Math.sign((Math.abs(left.value) - Math.abs(right.value)) * (a - b)) : undefined;
  const period = left.kind === 'constant' ? b : right.kind === 'constant' || a === b ? a : undefined;
  return { ...worth, period, trend: left.trend ?? right.trend ?? trend };
}

function sum(left: Worth, right: Worth): Worth | undefined {
  const [main, other] = left.kind === 'constant' ? [right, left] : [left, right];
  const isZero = other.value === 0 && other.kind === 'constant';
  // One, or 100%, is added only to a share.
  if ((main.kind === 'amount') !== (other.kind === 'amount') && !isZero) return undefined;
  const isConverted = left.unit !== '' && right.unit !== '';
  const rate = isConverted ? conversion(right.unit, left.unit) : 1;
  if (rate === undefined || (!isZero && (left.unit === UNSCALED) !== (right.unit === UNSCALED))) return undefined;
  if ((left.isMoney && right.unit) || (right.isMoney && left.unit)) return undefined;
  if (!currenciesAgree(left.currencies ?? [], right.currencies ?? [])) return undefined;

  const factor = left.value === 0 ? right.factor : left.factor;
  const isAlike = left.value === 0 || right.value === 0 || same(left.factor, right.factor * rate);
  return {
    value: left.value + right.value * rate,
    written:
      isAlike && left.written !== undefined && right.written !== undefined ? left.written + right.written : undefined,
    factor,
    kind: main.kind,
    unit: left.unit || right.unit,
    currencies:
      isZero || (left.currencies && right.currencies)
        ? (main.currencies?.length ? main : other.currencies ? other : main).currencies
        : undefined,
    isMoney: left.isMoney || right.isMoney,
    uses: [...left.uses, ...right.uses],
  };
}

function product(operator: string, left: Worth, right: Worth): Worth | undefined {
  const apply = (a: number, b: number): number => (operator === '*' ? a * b : operator === '/' ? a / b : a ** b);
  const numbers = {
    value: apply(left.value, right.value),
    written: left.written === undefined || right.written === undefined ? undefined : apply(left.written, right.written),
    factor: apply(left.factor, operator === '**' ? right.value : right.factor),
    uses: [...left.uses, ...right.uses],
  };
  // 12 or 365 turns a duration into another unit, which the claim names.
  const scaled = (worth: Worth, by: Worth): Worth => ({
    ...worth,
    ...numbers,
    unit: by.kind === 'constant' && CALENDAR.includes(by.value) && worth.unit !== UNSCALED ? '' : worth.unit,
  });
  if (operator === '**' || right.kind === 'constant') return scaled(left, right);
  if (operator === '*' && left.kind !== 'amount')
    return scaled(right.kind === 'amount' || left.kind === 'constant' ? right : left, left);
  if (right.kind !== 'amount')
    return operator === '/' && left.kind !== 'amount' ? { ...numbers, kind: 'ratio', unit: '' } : scaled(left, right);

  if (left.isMoney && right.isMoney && !currenciesAgree(left.currencies ?? [], right.currencies ?? []))
    return undefined;
  const isUnscaled = left.unit === UNSCALED || right.unit === UNSCALED;
  if (operator === '*') {
    const money = [left, right].find(({ isMoney }) => isMoney) ?? [left, right].find(({ currencies }) => currencies);
    // Unscaled, a count of people in a table of thousands is still a count.
    return {
      ...numbers,
      kind: 'amount',
      unit: isUnscaled && !money ? UNSCALED : '',
      currencies: money?.currencies,
      isMoney: money?.isMoney,
    };
  }
  const rate = conversion(left.unit, right.unit) ?? 1;
  const isPerThing = left.currencies !== undefined && !right.isMoney;
  const isLike = (left.unit === UNSCALED) === (right.unit === UNSCALED) && !(left.isMoney && !right.currencies);
  if (!isLike && !isPerThing) return undefined;
  return {
    ...numbers,
    value: numbers.value * rate,
    kind: isLike ? 'ratio' : 'amount',
    unit: '',
    currencies: isPerThing ? left.currencies : undefined,
  };
}

/** How many terms a sum has, or 0 for what is no sum. */
function termsOf(term: Term): number {
  if (term.is === 'brackets' || term.is === 'negated') return termsOf(term.of);
  if (term.is === 'operand' || !'+-'.includes(term.operator)) return 0;
  const count = (side: Term): number => (side.is === 'operation' && termsOf(side)) || 1;
  return count(term.left) + count(term.right);
}

function distinct(worths: Worth[]): Worth[] {
  const keyOf = ({ uses, currencies, ...rest }: Worth): string =>
    JSON.stringify([
      rest,
      currencies?.[0],
      currencies?.length,
      uses.some(({ fact, negated }) => fact.negative && !negated),
    ]);
  return [...new Map(worths.map((worth) => [keyOf(worth), worth])).values()].slice(0, MAX_WORTHS);
}
