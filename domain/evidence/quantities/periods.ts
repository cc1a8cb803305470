// Which year a figure is for, and which of two figures is the later.
import type { Figure } from './figure';
import { type Label, yearsIn } from './labels';

const THEN_YEAR = /^\)? (?:in|for|during|at|as of|im jahr|en) (?:the (?:year|end of) |fiscal (?:year )?|fy ?)?$/i;
/** A year after one of these is the one that the figure is compared with. */
const COMPARED =
  /\b(?:from|than|since|against|versus|vs\.?|with|to|on|over|after|before|until|by|unlike)\b[^,]{0,12}$/i;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** The year that a sentence gives one of its figures, where it leaves no doubt. */
export function periodOf(figure: Figure, figures: number, text: string, labels: Label[]): number | undefined {
  const years = labels.filter(({ year }) => year !== undefined);
  const next = years.find(({ start }) => start >= figure.end);
  if (next && THEN_YEAR.test(text.slice(figure.end, next.start)) && !isList(text.slice(next.end))) return next.year;
  const [only] = years;
  if (!only || years.length > 1 || figures > 1 || only.start > figure.start) return undefined;
  const isRelative = /\b(?:prior|previous|earlier|before|next|following|last|from|than)\b/i.test(text);
  return isRelative || COMPARED.test(text.slice(0, only.start)) ? undefined : only.year;
}

/** "27% and 31% in 2024 and 2025" gives the second figure the second year. */
function isList(rest: string): boolean {
  return /^ ?(?:,|,? and) (?:fiscal )?(?:19|20)\d\d\b|respectively/i.test(rest);
}

export function soleYear(text: string): number | undefined {
  const years = yearsIn(text);
  return years.length === 1 && !/\d{4}[-–/]\d\d(?![-/]?\d)/.test(text) ? years[0] : undefined;
}

/** A header's year, with its month or quarter as a fraction. */
export function momentOf(header: string): number | undefined {
  // A fiscal year such as 2024/25 is in order by its first year.
  const year = soleYear(header.replace(/(\d{4})[-–/](?:\d{4}|\d\d)(?![-/]?\d)/, '$1'));
  const month = MONTHS.findIndex((name) => new RegExp(`\\b${name}[a-z]*\\b`, 'i').test(header)) + 1;
  const quarter = Number(/\bq([1-4])\b/i.exec(header)?.[1] ?? 0);
  return year === undefined ? undefined : year + (month || quarter * 3) / 13;
}

/** In "from 5 to 4", 1 for the first and 2 for the second. A range reads the same, and comes to no harm. */
export function orderOf({ start }: Figure, text: string): number | undefined {
  const word = /\b(from|to) $/i.exec(text.slice(Math.max(0, start - 6), start))?.[1];
  return word === undefined ? undefined : word.length === 4 ? 1 : 2;
}
