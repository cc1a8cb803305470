import { figuresIn, missingFigures } from '../evidence/figures-v1';

/** How far a figure may be from one that follows "about": enough for 1.3 million to stand for 1,270,000. */
const LEEWAY = 0.03;

/** What a text must say: every term, each by one of its alternatives, which `|` parts. */
export type Terms = string[];

/** Lower case, without accents, and with one space for all that is neither letter nor digit. */
export function plain(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

export const alternativesOf = (term: string): string[] => term.split('|').map((wording) => wording.trim());

/** Words match from a word's start, so "expir" finds "expired". A number ends where it ends: "No 1" is not "No 12". */
function hasWords(text: string, wording: string): boolean {
  const words = plain(wording);
  const start = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(words)
    ? ''
    : String.raw`(?<![\p{LC}\p{N}])`;
  return new RegExp(`${start}${words}${/\d$/.test(words) ? String.raw`(?!\d)` : ''}`, 'u').test(plain(text));
}

function has(text: string, wording: string): boolean {
  const written = wording.replace(/^about\s+/i, '');
  const [wanted] = figuresIn(written);
  if (wanted?.text !== written) return hasWords(text, wording);
  if (written === wording) return missingFigures(written, text).length === 0;

  const size = wanted.value * 10 ** wanted.power;
  return figuresIn(text).some(
    ({ value, power, unit }) =>
      (unit === '%') === (wanted.unit === '%') && Math.abs(value * 10 ** power - size) <= size * LEEWAY,
  );
}

/** The first term that the text lacks. */
export function lackingTerm(text: string, terms: Terms): string | undefined {
  return terms.find((term) => !alternativesOf(term).some((wording) => has(text, wording)));
}

export const says = (text: string, terms: Terms): boolean => lackingTerm(text, terms) === undefined;
