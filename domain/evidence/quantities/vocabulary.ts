// The words and signs of scale, currency and unit, in the seven languages that figures are read in.

/** A word's edges. Chinese and Japanese have no spaces, so their letters are edges too. */
export const START = String.raw`(?<![\p{Script=Latin}])`;
export const END = String.raw`(?![\p{Script=Latin}])`;

/** Meanings, each with a pattern for its spellings. */
export class Glossary<T> {
  /** Matches any of the spellings, and captures nothing. */
  readonly pattern: string;
  private readonly entries: [RegExp, T][];

  /** A spelling comes before any that is its beginning. */
  constructor(entries: [string, T][]) {
    this.pattern = `(?:${entries.map(([spellings]) => spellings).join('|')})`;
    this.entries = entries.map(([spellings, meaning]) => [new RegExp(`^(?:${spellings})$`, 'iu'), meaning]);
  }

  meaningOf(word: string): T | undefined {
    return this.entries.find(([spellings]) => spellings.test(word))?.[1];
  }
}

/** Powers of ten. German, French and Spanish "billion" is settled by the reader, which knows the language. */
export const SCALES = new Glossary<number>([
  [String.raw`trillions?|trn|tn|billionen|bio\.?|billones|bill[oó]n|万亿|萬億|兆`, 12],
  [String.raw`billions?|bill?n|bln|bn|milliard(?:en|e|s)?|mrd\.?|mds?|mil(?:es de)? millones|millardos?|十[亿億]`, 9],
  ['[亿億]', 8],
  [String.raw`crores?|cr\.?|千[万萬]`, 7],
  [String.raw`million(?:en|s)?|mill[oó]n(?:es)?|mio\.?|mill\.|mln|mn|百[万萬]`, 6],
  ['lakhs?|lacs?', 5],
  ['[万萬]', 4],
  [String.raw`thousands?|tausend|tsd\.?|milliers?|mille|千`, 3],
  ['hundred', 2],
]);
export const SCALE_LETTERS = new Glossary<number>([
  ['k', 3],
  ['mm?', 6],
  ['b', 9],
  ['t', 12],
]);

const DOLLARS = ['USD', 'CAD', 'AUD', 'NZD', 'SGD', 'HKD', 'TWD', 'MXN', 'ARS', 'CLP', 'COP'];
const CODES = [...DOLLARS, ...'EUR GBP JPY CNY INR CHF SEK NOK DKK PLN CZK BRL ZAR KRW AED ILS IDR MYR THB'.split(' ')];

export const CURRENCIES = new Glossary<readonly string[]>([
  [String.raw`u\.?s\.? ?(?:\$|dollars?)|us-dollars?|美元|米ドル`, ['USD']],
  [String.raw`ca?\$|canadian dollars?`, ['CAD']],
  [String.raw`au?\$|australian dollars?`, ['AUD']],
  [String.raw`hk\$|hong kong dollars?|港[元币幣]`, ['HKD']],
  [String.raw`s\$|singapore dollars?`, ['SGD']],
  [String.raw`nz\$`, ['NZD']],
  [String.raw`nt\$`, ['TWD']],
  [String.raw`r\$|reais`, ['BRL']],
  [String.raw`\$|dollars?|d[oó]lar(?:es)?|ドル`, DOLLARS],
  ['€|euros?|欧元|歐元|ユーロ', ['EUR']],
  ['£|pounds? sterling|pounds?|sterling|pfund|英镑|ポンド', ['GBP']],
  ['yen|円|日元', ['JPY']],
  ['rmb|yuan|renminbi|人民[币幣元]|元', ['CNY']],
  ['¥', ['JPY', 'CNY']],
  [String.raw`₹|rs\.?|rupees?`, ['INR']],
  ['(?:swiss )?francs?|franken', ['CHF']],
  ['pesos?', ['MXN', 'ARS', 'CLP', 'COP']],
  ['₩', ['KRW']],
  ...CODES.map((code): [string, string[]] => [code, [code]]),
]);

/** Each unit, and how many of it the spelling is. */
export const UNITS = new Glossary<[string, number]>([
  [
    String.raw`percentage[ -]points?|% ?points?|p\.?p\.?|ppts?|pts|prozentpunkten?|points? de pourcentage`,
    ['points', 1],
  ],
  ['puntos? porcentual(?:es)?|个百分点|ポイント', ['points', 1]],
  ['basis[ -]points?|bps?|basispunkten?|points? de base|puntos? básicos?|个基点', ['points', 0.01]],
  ['%|per ?cent|pct|prozent|pour ?cent|por ?ciento|パーセント', ['%', 1]],
  ['割|成(?![本员員立功交])', ['%', 10]],
  ['[x×]|times|fold|fache?[nrs]?|mal|fois|veces|倍', ['times', 1]],
  ['years?|yrs?|jahre?n?|ans?(?! [a-z])|années?|años?|年間?', ['year', 1]],
  ['months?|monate?n?|mois|mes(?:es)?|[个個ヶかカ]月', ['month', 1]],
  ['weeks?|wochen?|semaines?|semanas?|週間|周', ['week', 1]],
  ['(?:business |working |calendar )?days?|tage?n?|jours?|días?|天|日間', ['day', 1]],
  ['hours?|hrs?|stunden?|heures?|horas?|小时|時間', ['hour', 1]],
  ['minutes?|mins?|minuten|minutos?', ['minute', 1]],
  ['milliseconds?|ms', ['millisecond', 1]],
  ['seconds?|secs?', ['second', 1]],
  ['kg|kilograms?', ['kg', 1]],
  ['tonnes?|tons?|tonnen|toneladas?|吨|トン', ['tonne', 1]],
  ['km|kilomet(?:re|er)s?', ['km', 1]],
  ['met(?:re|er)s?', ['metre', 1]],
  ['miles?', ['mile', 1]],
  ...[...prefixed('Wh'), ...prefixed('W'), ...prefixed('B')].map(([unit]): [string, [string, number]] => [
    unit,
    [unit, 1],
  ]),
]);

/** Units that convert, with their sizes. */
const FAMILIES: Record<string, number>[] = [
  { year: 12, month: 1 },
  { week: 604_800, day: 86_400, hour: 3600, minute: 60, second: 1, millisecond: 0.001 },
  { month: 30, day: 1 },
  { year: 365, day: 1 },
  { tonne: 1000, kg: 1 },
  { km: 1000, metre: 1 },
  ...['Wh', 'W', 'B'].map((unit) => Object.fromEntries(prefixed(unit))),
];

function prefixed(unit: string): [string, number][] {
  return [...'kMGT'].map((prefix, index) => [prefix + unit, 1000 ** index]);
}

/** How many of `to` make one `from`. */
export function conversion(from: string, to: string): number | undefined {
  if (from === to) return 1;
  const family = FAMILIES.find((sizes) => from in sizes && to in sizes);
  return family && (family[from] ?? NaN) / (family[to] ?? NaN);
}

export function isDuration(unit: string): boolean {
  return conversion(unit, 'month') !== undefined || conversion(unit, 'day') !== undefined;
}

/** The same text at the same offsets, with one spelling for each digit, space and sign. */
export function fold(text: string): string {
  return text
    .replace(/[\uff01-\uff5e\uffe0-\uffe5]/g, (wide) => wide.normalize('NFKC').charAt(0))
    .replace(/[^\S\n]/g, ' ')
    .replace(/[‐‑‒]/g, '-')
    .replace(/’/g, "'");
}
