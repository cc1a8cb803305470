// What a caption, header or label says of the figures under it: "in thousands", "€m", "(%)".
import { numbersIn } from './amounts';
import { ENGLISH, type Notation } from './notation';
import { CURRENCIES, END, SCALE_LETTERS, SCALES, START, UNITS } from './vocabulary';

export interface Caption {
  power?: number;
  /** For counts of shares, where the caption gives them a scale of their own. */
  sharesPower?: number;
  currencies: readonly string[];
  percent: boolean;
  /** As in "except per share". */
  hasExceptions: boolean;
  /** Such as `day`, from "Age (days)". */
  unit?: [string, number];
}

const MONEY = CURRENCIES.pattern;
const WORD = `(?:${SCALES.pattern}|miles(?! de millones)(?= de ${MONEY}|\\)))`;
const NOTES = new RegExp(
  [
    // "In thousands of stores" and "invested in millions" are prose.
    `(?:${START}(?:in|en|dollars|euros) |[(,:|] ?|^)(?:${MONEY} ?)?(?<word>${WORD})${END}` +
      `(?= ?(?:$|[,.:;)|(/]|(?:of |de |d')?(?:\\S{1,12} )?${MONEY}|[株股]|(?:of shares|except|unless|and|for|as)\\b))`,
    `${START}(?<!per )${MONEY}[ ']?(?:in )?(?<afterMoney>${SCALES.pattern}|'?0{3}(?:,0{3})?s?(?!\\d)|(?<=[^a-z]|usd|eur|gbp|chf)${SCALE_LETTERS.pattern})${END}(?! ?\\d[\\d,]*\\.)`,
    `${START}(?<beforeMoney>[tkm](?=€|\\$|eur\\b|usd\\b|chf\\b)|${SCALES.pattern}(?= ?${MONEY}))`,
    `(?:[(']|\\bin )(?<zeros>0{3}(?:,0{3})?)'?s?(?![\\d,])`,
  ].join('|'),
  'gimu',
);
const CURRENCY = new RegExp(`(?:${START}[tkm]?|(?=\\p{Sc}))(${MONEY})(?:${END}|(?<![a-z])|(?=[mk]\\b))`, 'giu');
const PERCENT = /%|\bper ?cent(?:ages?)?\b|\bpct\b|prozent|pourcentage|porcentaje/i;
const UNIT = new RegExp(`(?:\\(|\\bin )(${UNITS.pattern})(?:\\)|$)`, 'iu');

/** An amount in the text ("$4 million", "5%") is no note on others. Of several notes, the first holds. */
export function captionOf(text: string, notation: Notation = ENGLISH): Caption {
  const words = withoutAmounts(text, notation);
  const notes = [...words.matchAll(NOTES)].map((match) => ({
    power: powerOf(Object.values(match.groups ?? {}).find(Boolean) ?? ''),
    isOfShares: /(?:^|[(,;]|except)(?: ?(?:and|for|number of))* ?shares?\b[^,;(]{0,40},? ?$/im.test(
      words.slice(Math.max(0, match.index - 70), match.index),
    ),
  }));
  return {
    power: (notes.find(({ isOfShares }) => !isOfShares) ?? notes[0])?.power,
    sharesPower: notes.find(({ isOfShares }) => isOfShares)?.power,
    currencies: currenciesIn(words),
    percent: PERCENT.test(words),
    hasExceptions: /\bexcept\b.{0,40}\bper.share/i.test(words),
    unit: UNITS.meaningOf(UNIT.exec(words)?.[1] ?? ''),
  };
}

export function currenciesIn(text: string): string[] {
  return [...new Set([...text.matchAll(CURRENCY)].flatMap(([, sign = '']) => CURRENCIES.meaningOf(sign) ?? []))];
}

function withoutAmounts(text: string, notation: Notation): string {
  // A year is no amount in "2019 €m", nor are the zeros of "$000".
  const spaced = text.replace(/(?<![\d.,$€£])(?:19|20)\d\d(?![\d.,]\d)/g, '   (');
  const amounts = numbersIn(spaced, notation).filter(({ value, form, end }) => {
    return form === 'digits' && (value > 0 || !/000\S{0,2}$/.test(spaced.slice(0, end).slice(-5)));
  });
  return (
    amounts.map(({ start }, index) => `${spaced.slice(amounts[index - 1]?.end ?? 0, start)}#`).join('') +
    spaced.slice(amounts.at(-1)?.end ?? 0)
  );
}

function powerOf(note: string): number {
  const zeros = note.match(/0/g)?.length;
  return zeros ?? (/^(?:t|miles)$/i.test(note) ? 3 : (SCALES.meaningOf(note) ?? SCALE_LETTERS.meaningOf(note) ?? 0));
}
