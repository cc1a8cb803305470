import type { Figure } from './figure';
import { labelsIn } from './labels';

const THEN_YEAR = /^\)? (?:in|for|during|at|as of|im jahr|en) (?:the (?:year|end of) |fiscal (?:year )?|fy ?)?$/i;
/** A year after one of these is the one that the figure is compared with. */
const COMPARED =
  /\b(?:from|than|since|against|versus|vs\.?|with|to|on|over|after|before|until|by|unlike)\b[^,]{0,12}$/i;

/** The year that a sentence gives one of its figures, where it leaves no doubt. */
export function periodOf(figure: Figure, figures: Figure[], text: string): number | undefined {
  const years = labelsIn(text).filter(({ year }) => year !== undefined);
  const next = years.find(({ start }) => start >= figure.end);
  if (next && !/respectively/i.test(text) && THEN_YEAR.test(text.slice(figure.end, next.start))) return next.year;
  const [only] = years;
  if (!only || years.length > 1 || figures.length > 1 || only.start > figure.start) return undefined;
  const isRelative = /\b(?:prior|previous|earlier|before|next|following|last|from|than)\b/i.test(text);
  return isRelative || COMPARED.test(text.slice(0, only.start)) ? undefined : only.year;
}
