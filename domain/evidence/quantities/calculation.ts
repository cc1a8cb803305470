// Finds the arithmetic in what a model wrote as its calculation, and compares its result with a claim's figures.
import { calculate } from '../arithmetic';
import { numbersIn } from './amounts';
import type { Fact, Reading } from './cited';
import { amountDifference, type Claimed, type Difference } from './compare';
import { derive, type Operand, Unfounded, UNSCALED, type Worth } from './derive';
import { isBare } from './figure';
import { ENGLISH, type Notation } from './notation';
import { fold } from './vocabulary';

const MAX_STEPS = 8;
const HAS_OPERATOR = /[\d%)\]\p{L}€] ?(?:[-+*/×÷^−–·]|\bx\b|(?<=% )of\b)[^\d]{0,8}\d|\dx\d/u;

export interface Working {
  /** As the model wrote it. */
  expression: string;
  operands: Operand[];
  results: Worth[];
  parts: Worth[];
}

/** The steps of a calculation that hold, and the fault of the first that does not. */
export function readCalculation(
  calculation: string,
  { facts, years, notations }: { facts: Fact[]; years: number[]; notations: Notation[] },
): { workings: Working[]; fault?: string } {
  const steps = fold(calculation)
    .split(/[;\n=≈→]|: |, (?=\D)/)
    .map((step) => step.trim().replace(/\.$/, ''))
    .filter((step) => HAS_OPERATOR.test(step) && (step.match(/\d+/g)?.length ?? 0) > 1);
  const other = notations.find(({ decimal }) => decimal === ',');
  const workings: Working[] = [];
  let fault: string | undefined;
  for (const step of steps.slice(0, MAX_STEPS)) {
    const attempts = [ENGLISH, ...(other ? [other] : [])].map((notation) => work(step, notation, facts, years));
    const working = attempts.find((attempt) => typeof attempt !== 'string');
    if (working) workings.push(working);
    else fault ??= attempts.at(-1) as string;
  }
  return { workings, fault };
}

function work(expression: string, notation: Notation, facts: Fact[], years: number[]): Working | string {
  const numbers = numbersIn(expression, notation).filter(({ form }) => form === 'digits');
  const operands = numbers.map((number) => ({ ...number, text: expression.slice(number.start, number.end) }));
  const between = (from: number, to?: number): string =>
    expression
      .slice(from, to)
      .replace(/^ of\b/, '*')
      // The name of what a number counts is no arithmetic.
      .replace(from > 0 ? /^(?: (?!x\b)\p{L}+){1,3}/u : /^$/, '');
  // A number takes the place of each operand, with the sign and the brackets that stood inside it, as in $(4.2).
  const skeleton = operands.map(({ start, text, value }, index) => {
    const [opening, closing] = [/^\D*/.exec(text)?.[0].replace(/[^-−–(]/g, ''), text.includes(')') ? ')' : ''];
    return `${between(operands[index - 1]?.end ?? 0, start)}${opening} ${value} ${closing}`;
  });
  const parsed = calculate(skeleton.join('') + between(operands.at(-1)?.end ?? 0));
  if ('error' in parsed || parsed.operands.length !== operands.length) {
    return `cannot be worked out: it may hold only numbers, + - * / ^ and brackets, and may not divide by zero`;
  }
  if (operands.length < 2) return 'is a bare number';
  try {
    return { expression, operands, ...derive(parsed.tree, operands, facts, years) };
  } catch (error) {
    if (error instanceof Unfounded) return error.message;
    throw error;
  }
}

/** Undefined when the claim's figure states this worth. */
export function resultDifference(claimed: Claimed, worth: Worth, isComparative: boolean): Difference | undefined {
  const found = readingsOf(worth, claimed).map((reading) => amountDifference(claimed, reading));
  if (!found.includes(undefined)) return found.find((difference) => difference !== 'value') ?? 'value';
  return signsAgree(claimed, worth, isComparative) ? undefined : 'sign';
}

function readingsOf(worth: Worth, claimed: Claimed): Reading[] {
  const { kind, unit, currencies, isMoney, written } = worth;
  const value = Math.abs(worth.value);
  const share = { value: value * 100, unit: claimed.unit === 'points' ? 'points' : '%' };
  // "Doubled" may be shown by a ratio of 2, or by growth of 1.
  const isGrowth = claimed.form === 'fraction' && worth.uses.length > 2;
  const multiple = { value: isGrowth ? 1 + worth.value : value, unit: 'times' };
  if (kind === 'ratio') {
    const inPercent = written !== undefined && Math.abs(worth.factor - 0.01) < 1e-12 && isBare(claimed);
    return [
      share,
      multiple,
      { value, unit: '', currencies },
      ...(inPercent ? [{ value: Math.abs(written), unit: '' }] : []),
    ];
  }
  const asWritten =
    written !== undefined && isBare(claimed) ? [{ value: Math.abs(written), unit: '', unscaled: true }] : [];
  if (kind === 'percent') return [share, ...asWritten];
  return [unit === UNSCALED ? { value, unit: '', unscaled: true } : { value, unit, currencies, isMoney }, ...asWritten];
}

function signsAgree(claimed: Claimed, { value, uses, trend }: Worth, isComparative: boolean): boolean {
  if (Math.abs(value) < 1e-12 || claimed.aside) return true;
  const isSpending = claimed.tone === 'loss' || claimed.tone === 'outflow';
  const losses = uses.filter(({ fact }) => fact.negative || (fact.tone === 'loss' && !fact.direction));
  const isOfLosses = losses.length === uses.length && uses.length > 0;
  if (claimed.negative) return value < 0 || (isOfLosses && uses.every(({ negated }) => !negated));
  if (claimed.unit === 'times' && claimed.form === 'fraction') return !trend || trend === Math.sign(claimed.value - 1);

  if (claimed.direction) {
    const sign = claimed.direction === 'up' ? 1 : -1;
    // A loss that shrinks is a result that grows.
    if (isOfLosses) return !trend || isComparative || !claimed.tone || sign === (isSpending ? trend : -trend);
    if (trend && losses.length === 0 && !isComparative) return sign === trend;
    // With no years to go by, a fall is often worked out as the larger less the smaller.
    return sign < 0 || value > 0;
  }
  if (value < 0)
    return (
      isSpending && (claimed.tone === 'loss' || losses.length > 0 || uses.every(({ fact }) => fact.tone !== 'outflow'))
    );
  if (claimed.tone === 'loss') return losses.length > 0 || uses.every(({ fact }) => fact.tone !== 'gain');
  // A loss may not be added up as if it were a gain.
  const isDropped = losses.some(({ fact, negated }) => !negated && (fact.tone === 'gain' || claimed.tone === 'gain'));
  return isSpending || !isDropped || uses.some(({ negated }) => negated);
}

/** The result, in the terms of the figure that claims it. */
export function resultText({ value, kind, unit, written }: Worth, claimed?: Claimed): string {
  const format = (number: number): string =>
    (Math.abs(number) < 1e-12 ? 0 : number).toLocaleString(
      'en-US',
      Math.abs(number) < 1 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 4 },
    );
  if (kind === 'percent' || (kind === 'ratio' && (claimed?.unit === '%' || claimed?.unit === 'points'))) {
    return `${format(value * 100)}%`;
  }
  const whole = `${format(value)}${unit && unit !== UNSCALED ? ` ${unit}${/^[a-z]{3,}[^s]$|day/.test(unit) ? 's' : ''}` : ''}`;
  const isScaled = written !== undefined && format(written) !== format(value);
  return isScaled ? `${format(written)} (${whole} in the source's scale)` : whole;
}
