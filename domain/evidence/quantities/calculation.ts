// Finds the arithmetic in what a model wrote as its calculation.
import { calculate } from '../arithmetic';
import { numbersIn } from './amounts';
import type { Passage } from './cited';
import { derive, type Known, Unfounded } from './derive';
import { ENGLISH, type Notation } from './notation';
import { fold } from './vocabulary';
import type { Worth } from './worth';

const MAX_STEPS = 8;
const HAS_OPERATOR = /[\d%)\]\p{L}€] *(?:[-+*/×÷^−–·]|\bx\b|(?<=% )of\b)[^\d]{0,8}\d|\dx\d/u;

export interface Working {
  /** As the model wrote it. */
  expression: string;
  results: Worth[];
  parts: Worth[];
}

/** The steps of a calculation that hold, and the fault of the first that does not. */
export function readCalculation(calculation: string, passages: Passage[]): { workings: Working[]; fault?: string } {
  const steps = fold(calculation)
    .split(/[;\n=≈→]|: |, (?=\D)/)
    .map((step) => step.trim().replace(/\.$/, ''))
    .filter((step) => HAS_OPERATOR.test(step) && (step.match(/\d+/g)?.length ?? 0) > 1);
  const other = passages.find(({ notation }) => notation.decimal === ',')?.notation;
  const [facts, years] = [passages.flatMap((passage) => passage.facts), passages.flatMap((passage) => passage.years)];
  const workings: Working[] = [];
  let fault: string | undefined;
  for (const step of steps.slice(0, MAX_STEPS)) {
    const known = { facts, years, earlier: workings.flatMap(({ results }) => results) };
    const attempts = [ENGLISH, ...(other ? [other] : [])].map((notation) => work(step, notation, known));
    const working = attempts.find((attempt) => typeof attempt !== 'string');
    if (working) workings.push(working);
    else fault ??= attempts.at(-1) as string;
  }
  return { workings, fault };
}

function work(expression: string, notation: Notation, known: Known): Working | string {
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
    return { expression, ...derive(parsed.tree, operands, known) };
  } catch (error) {
    if (error instanceof Unfounded) return error.message;
    throw error;
  }
}
