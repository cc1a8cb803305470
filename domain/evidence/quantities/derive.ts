// Works a calculation out on the source's quantities, so that its result has a scale, a unit and a currency.
import type { Term } from '../arithmetic';
import type { Fact } from './cited';
import { currenciesAgree, isBare, isShare, type Quantity, same } from './figure';
import type { Reading } from './readings';
import { CALENDAR, combine, negate, type Worth } from './worth';

export interface Operand extends Quantity {
  text: string;
}

/** Why a calculation does not hold, as the end of a sentence. */
export class Unfounded extends Error {}

/** An operand can stand in several cells. The work is kept to so many combinations of them. */
const MAX_WORTHS = 48;
const SCALES = [1e3, 1e6, 1e9];
const MAX_POWER = 50;

type Role = { as: 'term' } | { as: 'factor'; terms: number } | { as: 'exponent' };

/** All that an operand may come from. */
export interface Known {
  facts: Fact[];
  years: number[];
  /** The results of the calculation's earlier steps. */
  earlier: Worth[];
}

/** What a calculation may be worth, and each of its parts. */
export function derive(
  tree: Term,
  operands: Operand[],
  { facts, years, earlier }: Known,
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
    if (kept.length === 0) throw new Unfounded('has no finite result');
    parts.push(...kept);
    return kept;
  }

  function leaf(operand: Operand, role: Role): Worth[] {
    // In an average, the count is no figure of the source that happens to equal it.
    if (role.as === 'factor' && operand.value === role.terms && isBare(operand)) return [constant(operand.value)];
    const isYear = isBare(operand) && role.as === 'term' && years.includes(operand.value);
    const worths = [
      ...constantsOf(operand, role),
      ...facts.flatMap((fact) => fact.readings.flatMap((reading) => sourced(operand, fact, reading) ?? [])),
      ...earlier.flatMap((worth) => carried(operand, worth) ?? []),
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
  if (operand.step < 1 && value > 0 && role.as !== 'term') return [];
  // 100 is the whole, or turns a ratio into a percentage. Either way it is worth one.
  if (value === 100 && (isBare(operand) || operand.unit === '%')) return [constant(100, 0.01)];
  if (!isBare(operand) && !(CALENDAR.includes(value) && operand.unit)) return [];
  if (role.as === 'exponent') return Number.isInteger(value) && value <= MAX_POWER ? [constant(value)] : [];
  if (role.as === 'term') return value === 0 || value === 1 ? [constant(value)] : [];
  // The source already gives the scale, so converting to another changes nothing.
  if (SCALES.includes(value)) return [constant(value, 1 / value)];
  return value === 1 || CALENDAR.includes(value) ? [constant(value)] : [];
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
  const own = fact.value / 10 ** fact.power;
  const shortened =
    reading.value < 1e4 ? [] : SCALES.map((scale) => reading.value / scale).filter((value) => value >= 0.1);
  const others = isPercent ? [reading.value / 100] : [own, ...shortened];
  const spellings = [reading.value, ...(operand.power > 0 || isShare(operand) ? [] : others)];
  if (reading.unscaled || !spellings.some((spelling) => same(spelling, operand.value))) return undefined;
  const value = isPercent ? reading.value / 100 : reading.value;
  return {
    ...reading,
    value,
    written: operand.value,
    factor: operand.value === 0 ? NaN : value / operand.value,
    kind: isPercent ? 'percent' : 'amount',
    unit: isPercent ? '' : reading.unit,
    moment: fact.moment,
    uses: [{ fact, negated: false }],
  };
}

/** An operand that repeats an earlier step's result, perhaps rounded, stands for that result exactly. */
function carried(operand: Operand, worth: Worth): Worth | undefined {
  const spellings = [worth.written ?? NaN, worth.value, ...(worth.kind === 'amount' ? [] : [worth.value * 100])];
  const written = spellings.find(
    (one) => Math.abs(Math.abs(one) - operand.value) <= Math.min(operand.step / 2, operand.value / 20),
  );
  if (written === undefined) return undefined;
  const repeated = { ...worth, written, factor: worth.value / written };
  return written < 0 ? negate(repeated) : repeated;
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
