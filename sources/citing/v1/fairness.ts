import type { Stretch } from './fold';

const NEGATIONS =
  "not|no|never|none|nor|neither|without|cannot|nothing|nobody|nowhere|hardly|scarcely|unable|unlikely|\\p{L}{1,8}n['’]t|" +
  'ne|pas|sans|jamais|aucune?|nicht|kein(?:e[mnrs]?)?|nie|ohne|nunca';
const UNSPACED_NEGATION = '[不未没沒无無非]';
const NEGATION = new RegExp(`(?<!\\p{L})(?:(?:${NEGATIONS}|non)(?!\\p{L})|n['’])|${UNSPACED_NEGATION}`, 'giu');
/** One that cannot be a syllable of a hyphenated word, as in "no-tice". */
const FREE_NEGATION = new RegExp(`(?<![\\p{L}\\u00ad]|-\\s{0,3})(?:not|no|never|nor)(?![\\p{L}\\u00ad-])`, 'giu');

/** A negation governs the next few words of its clause: "no evidence that | the product is unsafe". */
const NEGATED = new RegExp(
  `(?<![\\p{L}-])(?:${NEGATIONS}) (?!only |just |doubt )` +
    `(?:(?!(?:and|but|because|so|while|although|though|as|if|when|until|unless|which|et|mais) )[\\p{L}'’-]+ ){0,3}$|` +
    `(?:(?<!\\p{L})n['’]|${UNSPACED_NEGATION})$`,
  'iu',
);
const NEGATED_AFTER = /^(?:['’]t|\s+(?:not(?! only)|never|no longer|pas|jamais|nicht))(?!\p{L})/u;

/** The words of a tracked deletion may be quoted only with their mark. */
const IN_DELETION = /\[deleted: [^\]]*$/;

const WORD = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{Nd}]`;
const JOINER = String.raw`(?:[-‐‑\u00ad]\n?|[\u200b-\u200d\u2060]|(?<=\d)–(?=\d))`;
const INSIDE_WORD = new RegExp(`(?<=${WORD}${JOINER}?)${WORD}|(?<=${WORD})${JOINER}${WORD}`, 'uy');
/** Between the groups of 10 000, after a sign or bracket, or before a percent sign or a scale. */
const INSIDE_FIGURE = new RegExp(
  [
    String.raw`(?<=(?<![\d.,])\d{1,3})[ \u00a0\u202f'’]\d{3}(?!\d)|(?<=(?<![\d.,])\d{1,3}[ \u00a0\u202f'’])\d{3}(?!\d)`,
    String.raw`(?<=(?:(?<![^\s(\[=:|*_"“‘'\p{Sc}])[-‐‑‒–]|(?:[−<≤≥]|(?<!^)>)=? ?|minus )\p{Sc}?)\p{Sc}?\.?\d`,
    String.raw`(?<=\d[.,]\d\d)-`,
    String.raw`(?<=\(\p{Sc}?)\p{Sc}?\d[\d.,]{0,20}(?:%|[kKmM]|bn)?\)`,
    String.raw`(?<=\d)(?:[ \u00a0\u202f]?[%‰]|[¼½¾²³⁴-⁹^]|\s(?:per ?cent|bn)\b)`,
    String.raw`(?<=\d|one|two|three|four|five|six|seven|eight|nine|ten|ty|hundred)\s(?:hundred|thousand|[mb]illion|trillion|milliard)`,
  ].join('|'),
  'muy',
);

/** Whether a stretch can be lifted from its text without cutting a word, a figure or a negation off it. */
export function standsAlone(text: string, { start, end }: Stretch): boolean {
  const cuts = (at: number): boolean =>
    [INSIDE_WORD, INSIDE_FIGURE].some((pattern) => {
      pattern.lastIndex = at;
      return pattern.test(text);
    });
  if (cuts(start) || cuts(end) || IN_DELETION.test(text.slice(Math.max(0, start - 500), start))) return false;
  return !NEGATED.test(clauseBefore(text, start)) && !NEGATED_AFTER.test(unadorned(text.slice(end, end + 40)));
}

/** A line break ends a clause only before a capital, as after a heading or a table's row. */
function clauseBefore(text: string, start: number): string {
  const withFirstLetter = unadorned(text.slice(Math.max(0, start - 300), start)) + text.charAt(start);
  return withFirstLetter
    .replace(/(?<!\b(?:not?|never|nor|without|pas|sans) *)\n\s*(?=\p{Lu})|(?<=[:|] ?[Nn]o(?:ne)?)\n/gu, '. ')
    .slice(0, -1)
    .replace(/\s+/g, ' ');
}

function unadorned(text: string): string {
  return text.replace(/[*_`"“”«»[]|\n> /g, (mark) => (mark.startsWith('\n') ? '\n' : ''));
}

export function hasNegation(text: string): boolean {
  return count(text.replace(/\bNo\.\s*\d/g, ''), NEGATION) > 0;
}

/** Spaces do not count in a match, so this is what tells "not able" from "notable". */
export function sameNegations(a: string, b: string): boolean {
  const keeps = (from: string, to: string): boolean =>
    count(from, FREE_NEGATION) <= count(to.replace(/cannot/gi, 'not'), /(?<!\p{L})(?:not|no|never|nor)(?!\p{L})/giu);
  return keeps(a, b) && keeps(b, a);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
