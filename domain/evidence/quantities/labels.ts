// Numbers that name something and measure nothing: years, dates, sections, versions, IDs.
import { CURRENCIES, END, SCALES, START, UNITS } from './vocabulary';

export interface Label {
  text: string;
  /** A name such as Q3 or 10-K has neither. */
  year?: number;
  day?: number;
  start: number;
  end: number;
}

const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH =
  String.raw`(?:january|february|march|april|may|june|july|august|september|october|november|december|` +
  String.raw`(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?|januar|februar|märz|mai|juni|juli|oktober|dezember|` +
  'janvier|février|mars|avril|juin|juillet|août|septembre|octobre|novembre|décembre|enero|febrero|marzo|abril|mayo|' +
  `junio|julio|agosto|septiembre|octubre|noviembre|diciembre)${END}`;
const DAY = String.raw`(?:[12]\d|3[01]|0?[1-9])`;
const ALONE = String.raw`(?<![\d.,]|[$€£¥₹] ?)`;
const NO_AMOUNT = String.raw`(?![.,]?\d| ?(?:%|${SCALES.pattern}${END}))`;
const NUMBERED =
  'sections?|clauses?|articles?|notes?|pages?|pp?\\.|paragraphs?|items?|exhibits?|schedules?|appendix|chapters?|' +
  'figures?(?= \\d{1,2}\\b)|tables?|rounds?|options?|phases?|stages?|steps?|tiers?|levels?|versions?|no\\.|iso|soc|asc|asu|' +
  'ifrs|ias|topic|rule|form|series|type|class|§';

const LABELS = new RegExp(
  [
    String.raw`https?://\S+|\[\^\d+\]|\[\d{1,3}\]|(?<=[\p{L})])\(\d\)|(?<=^|[,;:.] |\b(?:and|or) )\(\d\)(?= \p{L})|(?<=\p{L} )\(\d\)(?= \|)|^[ #]*\d{1,2}[.)](?= \p{Lu})`,
    String.raw`${ALONE}(?<iso>${YEAR})[-/.](?:0?[1-9]|1[0-2])[-/.](?<isoDay>${DAY})(?!\d)`,
    String.raw`${ALONE}(?<numeric>${DAY}(?<mark>[-/.])${DAY}\k<mark>(?:${YEAR}|\d\d))(?![.,]?\d)`,
    String.raw`${ALONE}(?<day>${DAY})(?:st|nd|rd|th|er|\.)? (?:of |de )?${MONTH}(?! (?:be|have|not|leave)\b)`,
    String.raw`${START}${MONTH} (?<dayAfter>${DAY})(?:st|nd|rd|th)?${NO_AMOUNT}`,
    String.raw`(?<!\d)\d{1,2}月(?:(?<hanDay>${DAY})日)?|第\d+|\b\d{1,2}:\d\d\b|\b\d{1,2} ?[ap]m\b|\b24/7\b`,
    String.raw`${START}(?:fy|cy|fiscal) ?'?(?<short>\d\d)${NO_AMOUNT}`,
    String.raw`${ALONE}(?<!${START}${CURRENCIES.pattern} ?)(?<year>${YEAR})(?:[-–/]\d\d(?![\d.,]?\d|%)|'?s\b|年度?|[aefp]\b|` +
      String.raw`(?![.,]?\d|\p{Script=Latin}| ?(?:%|[€£](?! ?[\dmk'])|[円元]|(?:${SCALES.pattern}|euros?|dollars)${END})))`,
    String.raw`${START}(?:${NUMBERED}) ?\d{1,5}(?:[.-]\d{1,2})*(?![.,]?\d| ?(?:${UNITS.pattern}|${SCALES.pattern})${END})`,
    String.raw`\b\d+(?:st|nd|rd|th)\b|\b(?:10-[kq]|8-k|20-f|401\(k\)|[1-4]q(?:\d\d)?|[12]h\d\d|[2-6]g|[23]d)${END}|#\d+`,
    String.raw`${START}(?!${CURRENCIES.pattern}-?\d|[tkm]eur|(?:fy|cy)?${YEAR}|x\d)[a-z]{1,12}(?!${YEAR}(?!\d))\d+(?:\.\d+)*|\bcovid-19`,
  ].join('|'),
  'gimu',
);

export function labelsIn(text: string): Label[] {
  return [...text.matchAll(LABELS)].map((match) => {
    const { iso, isoDay, numeric, day, dayAfter, hanDay, short, year: long } = match.groups ?? {};
    const written = iso ?? long ?? short ?? numeric?.split(/\D/).at(-1);
    const year = written === undefined ? undefined : Number(written.padStart(4, '20'));
    const days = [isoDay, day, dayAfter, hanDay].filter((found) => found !== undefined).map(Number);
    return { text: match[0], year, day: days[0], start: match.index, end: match.index + match[0].length };
  });
}

export function yearsIn(text: string): number[] {
  return [...new Set(labelsIn(text).flatMap(({ year }) => year ?? []))];
}

/** Every number that a claim's year or day may be found as. "2018/19" holds both of its years. */
export function labelNumbersIn(text: string): Set<number> {
  const second = [...text.matchAll(/(?<!\d)(19|20)\d\d[-–/](\d\d)(?![-/]?\d)/g)].map(
    ([, century, end]) => `${century}${end}`,
  );
  return new Set([...yearsIn(text), ...[...(text.match(/\d+/g) ?? []), ...second].map(Number)]);
}
