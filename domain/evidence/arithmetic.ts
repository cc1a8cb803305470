import Decimal from 'decimal.js';
import jsep from 'jsep';

const MAX_EXPRESSION = 1000;
const MAX_EXPONENT = 1000;
/** Of any value on the way: beyond 10^100 is too large, and below 10^-100 is zero. */
const Exact = Decimal.clone({ precision: 34, maxE: 100, minE: -100, toExpNeg: -30, toExpPos: 30 });

const POWERS: Record<string, number> = {
  ...{ '%': -2, k: 3, thousand: 3, m: 6, mm: 6, mn: 6, million: 6 },
  ...{ b: 9, bn: 9, billion: 9, tn: 12, trillion: 12 },
};
const NUMBER = new RegExp(
  String.raw`((?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?|\.\d+)` +
    String.raw`(?:\s*(%|(?:${Object.keys(POWERS).slice(1).join('|')})s?\b))?`,
  'gi',
);
const CURRENCY = /(?:\b(?:US|AU?|CA?|HK|NZ|S|R))?\p{Sc}|(?<![a-z])(?:USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR)(?![a-z])/giu;
const STATED_RESULT = /[=≈]\s*-?[\d.,]+\s*(?:%|[a-z]{1,9})?\s*$/i;
const HOW = 'Write numbers, + - * / ^ and brackets, as in (1496.5 - 1202.9) / 1202.9.';

export interface Calculation {
  value: Decimal;
  /** Each number as it is written, in order, before any sign, `%` or scale: 12 for both `-12%` and `$12M`. */
  operands: Decimal[];
  tree: Term;
}

/** A part of an expression. An operand's `index` is its place in `operands`. */
export type Term =
  | { is: 'operand'; index: number }
  | { is: 'brackets'; of: Term }
  | { is: 'negated'; of: Term }
  | { is: 'operation'; operator: string; left: Term; right: Term };

class Unworkable extends Error {}

/** Works out arithmetic as people and models write it, to 34 digits. `12%` is 0.12, and round brackets only group. */
export function calculate(expression: string): Calculation | { error: string } {
  if (expression.length > MAX_EXPRESSION) {
    return { error: `The expression is over ${MAX_EXPRESSION} characters: work it out in steps.` };
  }
  const operands: Decimal[] = [];
  const values: Decimal[] = [];
  // Numbers are set aside, since the parser would round them to floating point.
  const skeleton = inAscii(expression).replace(NUMBER, (_, digits: string, scale = '') => {
    const operand = new Exact(digits.replaceAll(',', ''));
    operands.push(operand);
    return ` ${values.push(operand.times(`1e${POWERS[scale.toLowerCase().replace(/s$/, '')] ?? 0}`)) - 1} `;
  });
  const stray = /[^\d\s[\]+*/-]+/.exec(skeleton)?.[0].slice(0, 30);
  if (stray === ',') return { error: `A comma may only group thousands, as in 1,496.5. ${HOW}` };
  if (stray) return { error: `${JSON.stringify(stray)} is not arithmetic. ${HOW}` };
  try {
    const tree = termOf(jsep(skeleton));
    return { value: valueOf(tree, values), operands, tree };
  } catch (error) {
    const cause = error instanceof Unworkable ? error.message : `A bracket or a number is missing. ${HOW}`;
    return { error: cause };
  }
}

/** All brackets become square ones, which the parser keeps in its tree. */
function inAscii(expression: string): string {
  return expression
    .replace(/[⁰¹²³⁴-⁹]+/g, '^$&')
    .normalize('NFKC')
    .replace(CURRENCY, '')
    .replace(/[−–—‐]/g, '-')
    .replace(/^\s*=/, '')
    .replace(STATED_RESULT, '')
    .replace(/[×·⋅∗]|(?<![a-z])x(?![a-z])/gi, '*')
    .replace(/[÷∕]/g, '/')
    .replace(/(\d+)⁄(\d+)/g, ' ($1/$2)')
    .replaceAll('^', '**')
    .replace(/[({]/g, '[')
    .replace(/[)}]/g, ']');
}

function termOf(expression: jsep.Expression): Term {
  const node = expression as jsep.CoreExpression;
  if (node.type === 'Literal') return { is: 'operand', index: Number(node.value) };
  if (node.type === 'ArrayExpression' && node.elements.length === 1 && node.elements[0]) {
    return { is: 'brackets', of: termOf(node.elements[0]) };
  }
  if (node.type === 'UnaryExpression') {
    return node.operator === '-' ? { is: 'negated', of: termOf(node.argument) } : termOf(node.argument);
  }
  if (node.type !== 'BinaryExpression') throw new Unworkable(`An operator or a number is missing. ${HOW}`);

  if (node.operator === '**' && node.left.type === 'UnaryExpression') {
    // -2^2 is -4, but the parser binds the sign first.
    const sign = node.left as jsep.UnaryExpression;
    return termOf({ ...sign, argument: { ...node, left: sign.argument } });
  }
  return { is: 'operation', operator: node.operator, left: termOf(node.left), right: termOf(node.right) };
}

function valueOf(node: Term, values: Decimal[]): Decimal {
  const value = unchecked(node, values);
  if (value.isNaN()) throw new Unworkable('A negative number has no such power.');
  if (!value.isFinite()) throw new Unworkable('A value is over the limit of 10^100.');
  return value;
}

function unchecked(node: Term, values: Decimal[]): Decimal {
  if (node.is === 'operand') return values[node.index] as Decimal;
  if (node.is === 'brackets') return valueOf(node.of, values);
  if (node.is === 'negated') return valueOf(node.of, values).negated();

  const [left, right] = [valueOf(node.left, values), valueOf(node.right, values)];
  if (node.operator === '+') return left.plus(right);
  if (node.operator === '-') return left.minus(right);
  if (node.operator === '*') return left.times(right);
  if (node.operator === '/' ? right.isZero() : left.isZero() && right.lt(0))
    throw new Unworkable('It divides by zero.');
  if (node.operator === '/') return left.dividedBy(right);
  if (right.abs().gt(MAX_EXPONENT)) throw new Unworkable(`A power is over the limit of ${MAX_EXPONENT}.`);
  return left.pow(right);
}
