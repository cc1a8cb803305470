import { quantitiesIn } from './amounts';
import { type Figure, isBare, isShare, type Quantity } from './figure';
import type { Notation } from './notation';
import { isDuration } from './vocabulary';
import { boundOf, changeOf, toneOf } from './wording';

/** In characters: how far from a quantity the words that bear on it are looked for. */
const REACH = 160;
const SENTENCE_END = /(?<!\b(?:Mio|Mrd|Tsd|vs|approx|ca|Inc|Ltd|Corp|U\.S))[.!?] (?=\P{Ll})|[。;|\n]/gu;
const CLAUSE_END = /, (?!\d{4})|\b(?:but|while|whereas|although|despite)\b/gi;
/** Between two figures of one list: "a loss of 12 in 2025, against 3". */
const CONTINUES =
  /^(?:[ ,()]|\d{4}|\b(?:and|or|in|for|to|from|against|versus|vs|compared|with|up|down|fiscal)\b\.?)*$/i;
/** Between two figures of one change: "fell $3 million, or 7%". */
const RESTATES = /^,? ?(?:or |and |\()$/i;
const BENCHMARK =
  /^,? (?:(?:which|is|was|well|slightly) )*(?:(?:higher|lower|greater|larger|smaller) than|above|below) $/i;
const MINUS =
  /(?:(?:^|[\s([:=|≈~\p{Script=Han}\p{Script=Hiragana}])[-–]|− ?|[▲△] ?|(?:^|: |\| )[-–] )$|\b(?:minus|negative|moins) $|マイナス$|负$/iu;
const COUNTED =
  /^[ -](?:(?:new|more|other|small|smaller|large|largest|active|paying|full-time) )?(?!(?:was|is|as|has|its|this|thus|plus|minus|less|versus|vs|across|loss|sales|costs|revenues|earnings|gross|always|perhaps|dans|sous|vers|des|les|los|las|bis|als|aus|das)\b)([a-z]{2,}s|people|staff|kunden|mitarbeiter|beschäftigte)\b|^([人名社家件台])/i;
const PER =
  /^(?: (?:a|per|each|every) |\/)(year|quarter|month|week|day|hour)\b|^ (annual|year|quarter|month|week|dai|hour)ly\b/i;

/** The figures of a folded text. */
export function readFigures(text: string, notation: Notation): Figure[] {
  const figures: Figure[] = [];
  for (const quantity of quantitiesIn(text, notation)) figures.push(figureOf(quantity, text, figures.at(-1)));
  return figures;
}

function figureOf(quantity: Quantity, text: string, previous: Figure | undefined): Figure {
  const { start, end, negative, bracketed } = signOf(quantity, text, previous);
  const sentence = after(SENTENCE_END, text.slice(Math.max(0, start - REACH), start).replaceAll('*', ''));
  const rest = text.slice(end, end + REACH).replaceAll('*', '');
  const gap = previous && text.slice(previous.end, start);
  const { bound, lead } = boundOf(sentence, rest);
  const change = changeOf(lead, rest);
  const restated = gap !== undefined && RESTATES.test(gap + (bracketed ? '(' : ''));
  const continued = gap !== undefined && gap.length < REACH && CONTINUES.test(gap);
  const clause = after(CLAUSE_END, gap !== undefined && gap.length < sentence.length ? boundOf(gap, '').lead : lead);
  const tone = toneOf(clause, rest) ?? (continued ? previous?.tone : undefined);
  const aside = bracketed && !isLoss(lead, rest, tone === 'gain' && !isShare(quantity) && !restated);
  const [, noun, counter] = (!quantity.unit && quantity.currencies.length === 0 && COUNTED.exec(rest)) || [];
  // In "18%, which is lower than 21% last year", 21% is exact.
  const isBenchmark =
    gap !== undefined && gap.length < sentence.length && previous?.unit === quantity.unit && BENCHMARK.test(gap);
  const [, per, adverb] = PER.exec(rest) ?? [];
  return {
    ...quantity,
    ...(aside ? {} : { start, end }),
    text: aside ? text.slice(quantity.start, quantity.end) : text.slice(start, end),
    negative: negative || (bracketed && !aside),
    aside,
    // "Over three years" is more often "during" than "more than".
    bound: isDuration(quantity.unit) && /\bover $/i.test(sentence) ? 'about' : isBenchmark ? undefined : bound,
    direction: change.direction ?? (restated ? previous?.direction : /(?:^|[ (])\+$/.test(lead) ? 'up' : undefined),
    level: change.level,
    tone,
    counts: (noun ?? counter)?.toLowerCase(),
    per: (per ?? adverb)?.toLowerCase().replace('annual', 'year').replace('dai', 'day'),
  };
}

/** Widens a quantity over its minus sign or its parentheses. */
function signOf(
  { start, end, form }: Quantity,
  text: string,
  previous: Figure | undefined,
): { start: number; end: number; negative: boolean; bracketed: boolean } {
  const [own, lead] = [text.slice(start, end), text.slice(Math.max(0, start - 12), start)];
  const plain = { start, end, negative: false, bracketed: false };
  const opened = /\( ?$/.exec(lead)?.[0].length;
  const closed = /^ ?\)/.exec(text.slice(end, end + 2))?.[0].length;
  if (/^\D*\(/.test(own)) return { ...plain, end: own.includes(')') ? end : end + (closed ?? 0), negative: true };
  if (form === 'digits' && /^\D*[-−–]/.test(own)) return { ...plain, negative: true };
  if (opened && own.includes(')')) return { ...plain, start: start - opened, negative: true };
  if (opened && closed) return { start: start - opened, end: end + closed, negative: false, bracketed: true };
  if (/^-(?: \||$)/.test(text.slice(end, end + 3))) return { ...plain, end: end + 1, negative: true };
  const isRange = previous !== undefined && /^ ?[-–]$/.test(text.slice(previous.end, start));
  const isBullet = start === 2 && /\p{L}{3}/u.test(text.slice(end));
  if (!MINUS.test(lead) || isRange || (isBullet && /^[-–] /.test(text))) return plain;
  return { ...plain, start: start - (/(?:[-–−▲△]|\p{L}+) ?$/u.exec(lead)?.[0].length ?? 0), negative: true };
}

/** Parentheses make a loss where the sentence needs the figure ("was ($4 million)"), and else hold a remark. */
function isLoss(lead: string, rest: string, followsGain: boolean): boolean {
  const isNeeded =
    /(?:^|[:=,)]|\b(?:was|were|is|are|be|of|to|from|at|by|and|with|versus|vs\.?|(?:total+|reach|report|record|post)ed)) *$/i;
  return isNeeded.test(lead) || /^ *[($€£\d]/.test(rest) || (followsGain && /^ *(?:[.;|]|$|in\b|for\b)/.test(rest));
}

/** What follows the last match. */
function after(pattern: RegExp, text: string): string {
  const last = [...text.matchAll(pattern)].at(-1);
  return last ? text.slice(last.index + last[0].length) : text;
}

/** "One risk" and "three reasons" are usually prose, and no figures. */
export function isSmallCount(figure: Figure): boolean {
  return figure.form === 'words' && isBare(figure) && figure.value <= 10;
}
