import type Decimal from 'decimal.js';

/** Percent, months, days and the like. */
const CONSTANTS = [0, 1, 12, 52, 100, 365];

/** The digits of a number, whatever its separators and scale: 4.2, 4,2 and 4,200,000 are all 42. */
const digitsOf = (number: string): string => number.replace(/\D/g, '').replace(/^0+|0+$/g, '');

/** Why a calculation on these numbers proves nothing, if it does not: a model could otherwise give any figure a receipt. */
export function unsourcedOperand(operands: Decimal[], texts: string[]): string | undefined {
  if (
    operands.filter((operand) => !operand.eq(0) && !operand.eq(1)).length < 2 &&
    operands.every((operand) => !operand.lt(1) || operand.eq(0))
  )
    return 'A bare number is no calculation.';
  const figures = operands.filter((operand) => ![...CONSTANTS, operands.length - 1].some((plain) => operand.eq(plain)));
  const wanted = new Map(figures.map((operand) => [digitsOf(operand.toFixed()), operand]));
  for (const text of texts) {
    for (const [number] of text.matchAll(/\d(?:[.,'’]?\d|\s\d{3}\b)*/g)) {
      for (const written of [number, ...number.split(/[\s,]/)]) wanted.delete(digitsOf(written));
    }
  }
  const [missing] = wanted.values();
  return missing && `${missing.toString()} is in none of the documents.`;
}

/** The same for a query whose result is a number that the query itself spells out, as in `SELECT 42 FROM sales`. */
export function unsourcedLiteral(sql: string, rows: unknown[][]): string | undefined {
  const [selected = ''] = /\bselect\b[^]*?(?=\bfrom\b)/i.exec(sql) ?? [];
  const numbersIn = (text: string): number[] => (text.match(/(?<![\w.])\d+(?:\.\d+)?/g) ?? []).map(Number);
  // Rounding to 2 places, taking a month out of a date, or comparing with a threshold, gives no figure of its own.
  const given = selected.replace(/(?:,\s*-?\d+\s*){1,2}\)|[<>=]\s*'?[\d.-]+/g, '');
  const literals = numbersIn(given).filter((number) => !CONSTANTS.includes(number));
  const echoed = rows
    .flat()
    .flatMap((cell) => numbersIn(String(cell)))
    .find((number) => literals.includes(number));
  return echoed === undefined ? undefined : `${echoed} comes from the query, and not from the tables.`;
}
