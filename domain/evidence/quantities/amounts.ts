// Joins each numeral to its scale, currency and unit.
import { isBare, type Quantity } from './figure';
import { idiomsIn } from './idioms';
import { labelsIn } from './labels';
import type { Notation } from './notation';
import { type Numeral, numeralsIn } from './numerals';
import { CURRENCIES, END, SCALE_LETTERS, SCALES, START, UNITS } from './vocabulary';

const sticky = (pattern: string): RegExp => new RegExp(pattern, 'iuy');
/** A sign may follow a letter; a word may not. */
const EDGE = String.raw`(?:${END}|(?<!\p{Script=Latin}))`;
const CURRENCY_BEFORE = new RegExp(
  String.raw`(?:${START}|(?=\p{Sc}))(?<scale>[tkm](?=eur|usd|chf|€))?(?<currency>${CURRENCIES.pattern}) {0,3}[-−–(]? ?$`,
  'iu',
);
const SCALE = sticky(String.raw`[ -]?(${SCALES.pattern})${EDGE}`);
const SPANISH_THOUSAND = sticky(String.raw` (mil)${END}`);
const SCALE_LETTER = sticky(String.raw`( ?)(${SCALE_LETTERS.pattern})(?:(?![\p{L}\d²³])|(?=eur|usd|chf))`);
const CURRENCY_AFTER = sticky(String.raw`[ -]?(?:de |d'|of )?(${CURRENCIES.pattern})${EDGE}(?! {0,3}[-−(]?\d)`);
const FRENCH_BILLION = sticky(String.raw` ?mds?(?=€)`);
const CENTS = sticky(String.raw`[ -]?(?:cents?|¢|pence)${END}`);
const OF_EACH = sticky(
  String.raw` (?:in|of|on|out of|for|per|from) (?:each|every|the|a) (?:\w+ )?(?:dollar|euro|pound|[$€£]1)\b`,
);
const UNIT = sticky(String.raw`[ -]?(${UNITS.pattern})${EDGE}(?!(?<=[x×]) ?[\d($])`);
const POINTS = sticky(String.raw`[ -]points?${END}(?! of)`);
const RANGE = /^ ?(?:[-–~〜至到]|to|and|or|bis|und|à|et|a|y) ?$/i;
const OUT_OF = /^ (?:in|out of|of every|in every|out of every|von|sur|de cada) $|^-in-$/i;

/** The quantities of a folded text, in order and without its labels. */
export function quantitiesIn(text: string, notation: Notation): Quantity[] {
  const blanked = blank(text, labelsIn(text));
  const idioms = idiomsIn(blanked);
  const found = numbersIn(blank(blanked, idioms), notation);
  return [...joinPairs(found, text), ...idioms].sort((a, b) => a.start - b.start);
}

/** Every number with its own units, as arithmetic needs them: 2020-12 is no date there, and 3-5% no range. */
export function numbersIn(text: string, notation: Notation): Quantity[] {
  const found: Quantity[] = [];
  for (const numeral of numeralsIn(text, notation)) {
    const from = found.at(-1)?.end ?? 0;
    if (numeral.start >= from) found.push(withUnits(numeral, text, from, notation));
  }
  return found;
}

function blank(text: string, spans: { start: number; end: number }[]): string {
  const kept = spans.map(
    ({ start, end }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + '_'.repeat(end - start),
  );
  return kept.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

function withUnits(numeral: Numeral, text: string, from: number, { language }: Notation): Quantity {
  const { inWords, ...read } = numeral;
  const quantity: Quantity = { ...read, unit: '', currencies: [], form: inWords ? 'words' : 'digits' };
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = quantity.end;
    const match = pattern.exec(text);
    if (match) quantity.end = pattern.lastIndex;
    return match;
  };
  const times = (factor: number): void => {
    quantity.value *= factor;
    quantity.step *= factor;
  };
  const scale = (power = 0): void => {
    times(10 ** power);
    quantity.power += power;
  };

  const lead = text.slice(Math.max(from, numeral.start - 24), numeral.start);
  const before = CURRENCY_BEFORE.exec(lead);
  // "In dollars 5" is no amount of dollars.
  if (before && !/^\p{Script=Latin}{4,}/u.test(before.groups?.currency ?? '')) {
    quantity.start -= before[0].length;
    quantity.currencies = CURRENCIES.meaningOf(before.groups?.currency ?? '') ?? [];
    if (before.groups?.scale) scale(/m/i.test(before.groups.scale) ? 6 : 3);
  }
  if (lead.endsWith('百分之')) return { ...quantity, start: quantity.start - 3, unit: '%' };

  // Accounts close the parenthesis before the unit: "(4.2) million", "(3)%".
  const [digitsEnd, closes] = [quantity.end, /\( ?$/.test(lead) && take(sticky(' ?\\)'))];
  const unitsStart = quantity.end;

  for (let word; (word = take(SCALE)?.[1] ?? (language === 'es' ? take(SPANISH_THOUSAND)?.[1] : undefined));) {
    scale(/^billions?$/i.test(word) && language !== 'en' ? 12 : (SCALES.meaningOf(word) ?? 3));
    if (quantity.power > 12) break;
  }
  if (take(FRENCH_BILLION)) scale(9);
  if (quantity.power === 0 && !inWords) {
    const end = quantity.end;
    const [, space, letter = ''] = take(SCALE_LETTER) ?? [];
    CURRENCY_AFTER.lastIndex = quantity.end;
    const isMoney = quantity.currencies.length > 0 || CURRENCY_AFTER.test(text);
    // Without a currency, "5 m", "5mm" and "5t" are lengths and weights.
    if (letter && !isMoney && (space || /^(?:mm|t|T|b)$/.test(letter))) quantity.end = end;
    else if (letter) scale(/t/i.test(letter) && quantity.currencies.length === 0 ? 3 : SCALE_LETTERS.meaningOf(letter));
  }

  const currency = take(CURRENCY_AFTER)?.[1];
  if (currency) quantity.currencies = CURRENCIES.meaningOf(currency) ?? [];
  const cents = quantity.currencies.length === 0 && take(CENTS)?.[0];
  if (cents && take(OF_EACH)) quantity.unit = '%';
  else if (cents) {
    times(0.01);
    quantity.currencies = /pence/i.test(cents) ? ['GBP'] : [...(CURRENCIES.meaningOf('$') ?? []), 'EUR'];
  } else if (quantity.currencies.length === 0) {
    const word = take(UNIT)?.[1] ?? (take(POINTS) ? 'pp' : '');
    const [unit, size] = UNITS.meaningOf(word) ?? ['', 1];
    quantity.unit = unit;
    times(size);
  }
  if (closes && quantity.end === unitsStart && !/\(/.test(text.slice(quantity.start, numeral.start))) {
    quantity.end = digitsEnd;
  }
  return quantity;
}

/** In "10-12%" and "$3 to 5 million" the unit and the scale belong to both ends. "One in ten" is a share. */
function joinPairs(quantities: Quantity[], text: string): Quantity[] {
  const joined: Quantity[] = [];
  for (const high of quantities) {
    const low = joined.at(-1);
    const between = low ? text.slice(low.end, high.start) : '';
    if (low && OUT_OF.test(between) && isBare(low) && isBare(high) && low.value < high.value) {
      const value = (100 * low.value) / high.value;
      joined[joined.length - 1] = { ...low, end: high.end, value, unit: '%', form: 'fraction', parts: [low, high] };
      continue;
    }
    if (low && RANGE.test(between) && !low.unit && !(high.unit && low.currencies.length > 0))
      shareUnits(low, high, between);
    joined.push(high);
  }
  return joined;
}

function shareUnits(low: Quantity, high: Quantity, between: string): void {
  const scaled = low.value * 10 ** high.power;
  // "From 900 to 1.2 million" is no range of millions, but "from 5 to 4 million" is.
  if (low.power === 0 && scaled <= high.value * 10 && (high.power > 0 || low.value <= high.value * 10)) {
    if (scaled >= high.value / 100 || high.power === 0) {
      Object.assign(low, { value: scaled, step: low.step * 10 ** high.power, power: high.power, unit: high.unit });
    }
  }
  if (low.currencies.length === 0 && low.power === high.power) low.currencies = high.currencies;
  else if (high.currencies.length === 0 && !high.unit && !/and|or/.test(between)) high.currencies = low.currencies;
}
