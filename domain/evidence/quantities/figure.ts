/** `over` and `under` are strict. */
export type Bound = 'over' | 'atLeast' | 'under' | 'atMost' | 'about' | 'nearly';
export type Direction = 'up' | 'down';
/** What kind of money a figure is. Accounts print an `outflow` with or without a sign, and mean the same. */
export type Tone = 'gain' | 'loss' | 'outflow';

/** What a number and the signs that touch it say. */
export interface Quantity {
  start: number;
  end: number;
  /** Never negative. Its scale is applied, and 35% is 35. */
  value: number;
  /** The power of ten of its scale word, such as 6 for "million". */
  power: number;
  /** The worth of its last digit: 100,000 for "4.2 million". */
  step: number;
  /** `%`, `points`, `times`, a measure such as `month`, or empty. */
  unit: string;
  /** The currencies that its sign may stand for. Empty if it has none. */
  currencies: readonly string[];
  form: 'digits' | 'words' | 'fraction';
  /** For "3 out of 4", which is 75% and also a 3 and a 4. */
  parts?: Quantity[];
}

/** A quantity with what its sentence says of it. */
export interface Figure extends Quantity {
  text: string;
  negative: boolean;
  /** In parentheses that more likely hold a remark than a loss. */
  aside: boolean;
  bound?: Bound;
  /** Of a change: "fell 3%". */
  direction?: Direction;
  /** Where a change ended: "fell to 3%". */
  level: boolean;
  tone?: Tone;
  /** The things that it counts, as in "12 customers". */
  counts?: string;
  /** The period of a rate, as in "$500 a month". */
  per?: string;
}

export function isShare({ unit }: Pick<Quantity, 'unit'>): boolean {
  return unit === '%' || unit === 'points';
}

/** Has no unit, currency or scale of its own. */
export function isBare({ unit, currencies, power }: Quantity): boolean {
  return !unit && currencies.length === 0 && power === 0;
}

/** Equal but for the error of floating point. */
export function same(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));
}

/** A currency that is not stated agrees with any. */
export function currenciesAgree(a: readonly string[], b: readonly string[]): boolean {
  return a.length === 0 || b.length === 0 || a.some((code) => b.includes(code));
}
