import { type Language, type Notation, readDigits } from './notation';
import { END, START } from './vocabulary';

/** A number in digits or words, without its unit. */
export interface Numeral {
  start: number;
  end: number;
  value: number;
  step: number;
  /** Of a scale that is part of the numeral, as in 3億2000万. */
  power: number;
  inWords: boolean;
}

const counting = (words: string, from: number, by = 1): [string, number][] =>
  words.split(' ').map((word, index) => [word, from + index * by]);

/** Words that are also an article, or "new" (neuf), are left out. */
const WORDS: Record<Language, Map<string, number>> = {
  en: new Map([
    ...counting('zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen', 0),
    ...counting('sixteen seventeen eighteen nineteen', 16),
    ...counting('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
  ]),
  de: new Map([
    ...counting('zwei drei vier fünf sechs sieben acht neun zehn elf zwölf', 2),
    ...counting('zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig hundert', 20, 10),
  ]),
  fr: new Map([
    ...counting('deux trois quatre cinq six sept huit', 2),
    ...counting('dix onze douze treize quatorze quinze', 10),
    ...counting('vingt trente quarante cinquante soixante', 20, 10),
  ]),
  es: new Map([
    ...counting('dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince', 2),
    ...counting('veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa cien', 20, 10),
  ]),
};

const DIGITS = String.raw`[1-9]\d{0,2}(?:[ ']\d{3}(?!\d)){1,5}(?:[.,]\d{1,20})?|\d{1,30}(?:[.,]\d{1,40}){0,8}|(?<![\p{L}.)])\.\d{1,20}`;
const HAN_DIGITS = '〇一二三四五六七八九';
const HAN_POWERS: Record<string, number> = { 十: 1, 百: 2, 千: 3, 万: 4, 萬: 4, 亿: 8, 億: 8, 兆: 12 };
const HAN_DIGIT = `[${HAN_DIGITS}零两兩]`;
const HAN_POWER = '[十百千万萬亿億兆]';
/** Han numerals are also parts of ordinary words, so one counts only before a unit or counter. */
const HAN_UNIT = '[円元%倍割成人名社家件台天]|[美欧日]元|ドル|[个個ヶか]月|年間|パーセント';
const HAN = String.raw`(?:\d[\d,.]{0,20} ?${HAN_POWER}{1,3}){1,5}(?:\d{1,4}(?![\d.,%]))?|(?:${HAN_DIGIT}|十)(?:${HAN_DIGIT}|${HAN_POWER}){0,20}(?=${HAN_UNIT})|(?<=百分之)(?:${HAN_DIGIT}|[十百]){1,4}`;

function spelled(language: Language): string {
  const any = (words: string[]): string => `(?:${words.join('|')})${END}`;
  const words = [...WORDS[language].keys()];
  if (language !== 'en') return `(?<!-)${any(words)}(?!-| y | et )`;
  const small = `(?:${any(words.slice(20))}(?:[- ]${any(words.slice(1, 10))})?|${any(words.slice(0, 20))})`;
  const hundreds = `(?:(?:${small}|a) hundred(?: (?:and )?${small})?|${small})`;
  const scaled = `(?:half a|a quarter of a|a)(?= (?:thousand|million|billion|trillion|lakh|crore)${END})`;
  return `${hundreds}(?: thousand (?:and )?${hundreds}| and a half)?|${scaled}|(?:half )?a dozen`;
}

const scanner = (language: Language): RegExp =>
  new RegExp(String.raw`(?<han>${HAN})|(?<!\d)(?<digits>${DIGITS})|${START}(?<words>${spelled(language)})`, 'giu');
const SCANNERS = { en: scanner('en'), de: scanner('de'), fr: scanner('fr'), es: scanner('es') };

export function numeralsIn(text: string, { language, decimal }: Notation): Numeral[] {
  return [...text.matchAll(SCANNERS[language])].flatMap((match) => {
    const { han, digits, words } = match.groups ?? {};
    const read = han ? readHan(han) : digits ? readDigits(digits, decimal) : readWords(words ?? '', language);
    const place = { start: match.index, end: match.index + match[0].length };
    return read && Number.isFinite(read.value) ? [{ power: 0, ...read, ...place, inWords: !/\d/.test(match[0]) }] : [];
  });
}

function readWords(words: string, language: Language): { value: number; step: number } {
  const lower = words.toLowerCase();
  const idioms: Record<string, number> = { 'half a': 0.5, 'a quarter of a': 0.25, 'a dozen': 12, 'half a dozen': 6 };
  let [thousands, rest] = [0, 0];
  for (const word of lower.replace(/^a\b/, 'one').split(/[- ]/)) {
    if (word === 'thousand') [thousands, rest] = [rest * 1000, 0];
    else if (word === 'hundred') rest *= 100;
    else rest += word === 'half' ? 0.5 : (WORDS[language].get(word) ?? 0);
  }
  const value = idioms[lower] ?? thousands + rest;
  return { value, step: Number.isInteger(value) ? 1 : 0.1 };
}

/** 十, 百 and 千 multiply the digit before them; 万, 億 and 兆 multiply all since the last larger one. */
function readHan(text: string): { value: number; step: number; power: number } {
  let [total, group, digit, step, largest] = [0, 0, 0, 1, 0];
  for (const [token] of text.matchAll(/\d[\d,.]*|\S/g)) {
    const power = HAN_POWERS[token];
    if (power === undefined) {
      const read = /\d/.test(token) ? readDigits(token, '.') : undefined;
      const han = '两兩'.includes(token) ? 2 : token === '零' ? 0 : HAN_DIGITS.indexOf(token);
      [digit, step] = read ? [read.value, read.step] : [han < 0 ? NaN : digit * 10 + han, 1];
      continue;
    }
    if (power < 4) group += (digit || 1) * 10 ** power;
    else
      [total, group] = [
        power > largest ? (total + group + digit) * 10 ** power : total + (group + digit) * 10 ** power,
        0,
      ];
    [digit, step, largest] = [0, step * 10 ** power, Math.max(largest, power)];
  }
  return { value: total + group + digit, step, power: largest < 3 ? 0 : largest };
}
