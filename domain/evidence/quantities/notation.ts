import { END, START } from './vocabulary';

export type Language = 'en' | 'de' | 'fr' | 'es';

/** How a text writes its numbers. Chinese, Japanese and Indian texts use the English decimal point. */
export interface Notation {
  language: Language;
  decimal: '.' | ',';
}

export const ENGLISH: Notation = { language: 'en', decimal: '.' };

/** Common words, and the usual words of a table, that no other of the four has. */
const TELLING: Record<Language, string> = {
  en:
    'the of and is are were has have had for to by with that from at its it than million billion thousands revenue ' +
    'sales income year customers cost costs',
  de:
    'der die das und ist sind hat haben bei von mit für auf im ein eine einen wurde wurden betrug betragen beträgt um ' +
    'zum nicht mio mrd tsd teur millionen milliarden tausend prozent umsatz umsatzerlöse kunden jahr mitarbeiter ' +
    'ergebnis summe gesamt betrag kosten bericht',
  fr:
    "le les et est sont du au aux une pour dans sur avec été ont d'euros d'affaires chiffre milliers milliards " +
    'résultat exercice société montant année salariés compte effectif',
  es:
    'el los las y del una por para con fue fueron tiene tienen millones ingresos ventas clientes año ejercicio ' +
    'empresa importe empleados beneficio',
};
const TELLS = Object.entries(TELLING).map(
  ([language, words]) =>
    [language as Language, new RegExp(`${START}(?:${words.replaceAll(' ', '|')})${END}`, 'giu')] as const,
);
const CJK = /[\p{Script=Han}\p{Script=Katakana}\p{Script=Hiragana}]/u;

/** Numbers that can be read in one way only. */
const SURE_COMMA = /(?<![\d.,])\d{1,3}(?:\.\d{3})+,\d+(?![.,]?\d)/;
const SURE_POINT = /(?<![\d.,])\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+|,\d{3})(?![.,]?\d)/;
/** A list ("1,2") or a section ("4.2") looks the same, so these need a unit or a cell of their own. */
const likely = (mark: string): RegExp =>
  new RegExp(String.raw`(?<![\d.,])\d+${mark}\d{1,2}(?![.,]?\d)(?: ?(?:[%€$]|m[ir]|eur|chf)|\)? *(?:\||$))`, 'i');
const [LIKELY_COMMA, LIKELY_POINT] = [likely(','), likely(String.raw`\.`)];

/** The language decides, unless the numbers themselves show another habit, as in Switzerland and Mexico. */
export function notationOf(text: string, otherwise: Notation = ENGLISH): Notation {
  const told = languageOf(text);
  const language = told ?? otherwise.language;
  if (SURE_COMMA.test(text) !== SURE_POINT.test(text)) return { language, decimal: SURE_COMMA.test(text) ? ',' : '.' };
  if (told === 'en') return ENGLISH;
  if (LIKELY_COMMA.test(text) !== LIKELY_POINT.test(text)) {
    return { language, decimal: LIKELY_COMMA.test(text) ? ',' : '.' };
  }
  return told ? { language, decimal: ',' } : otherwise;
}

function languageOf(text: string): Language | undefined {
  const counts = TELLS.map(([language, words]) => ({ language, count: text.match(words)?.length ?? 0 }));
  const [first, second] = counts.sort((a, b) => b.count - a.count);
  if (first && second && first.count > second.count) return first.language;
  return CJK.test(text) ? 'en' : undefined;
}

/** Undefined for what is no number, such as 1.2.3. Only the likes of 12.400 and 12,400 depend on `decimal`. */
export function readDigits(digits: string, decimal: Notation['decimal']): { value: number; step: number } | undefined {
  const plain = digits.replace(/[ ']/g, '');
  const forms = {
    '.': /^(\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d+))?$/,
    ',': /^(\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/,
  };
  const match = forms[decimal].exec(plain) ?? forms[decimal === '.' ? ',' : '.'].exec(plain);
  if (!match) return undefined;
  const [, whole = '', fraction = ''] = match;
  return { value: Number(`${whole.replace(/\D/g, '')}.${fraction}0`), step: 10 ** -fraction.length };
}
