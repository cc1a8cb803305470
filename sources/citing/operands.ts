import type Decimal from 'decimal.js';

/** Percent, months, days and the like. */
const CONSTANTS = [0, 1, 12, 52, 100, 365];

/** The digits of a number, whatever its separators and scale: 4.2, 4,2 and 4,200,000 are all 42. */
const digitsOf = (number: string): string => number.replace(/\D/g, '').replace(/^0+|0+$/g, '');

/** Why a calculation on these numbers proves nothing, if it does not: a model could otherwise give any figure a receipt. */
export function unsourcedOperand(operands: Decimal[], texts: string[]): string | undefined {
  if (operands.length < 2) return 'A bare number is no calculation.';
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
