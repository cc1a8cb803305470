const SMALL = (
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen ' +
  'eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const POWERS: Record<string, number> = {
  ...{ hundred: 2, k: 3, thousand: 3, m: 6, mm: 6, mn: 6, million: 6 },
  ...{ b: 9, bn: 9, billion: 9, milliard: 9, tn: 12, trillion: 12 },
};
const CURRENCIES: Record<string, string> = { usd: '$', dollar: '$', eur: '€', euro: '€', gbp: '£', pound: '£' };

const DIGITS = String.raw`\d{1,3}(?:[ \u00a0\u202f']\d{3}){1,6}(?:[.,]\d+)?(?!\d)|\d{1,30}(?:[.,]\d{1,30}){0,8}|\.\d+`;
const WORDS = String.raw`(?:(?:${TENS.join('|')})(?:[- ](?:${SMALL.slice(1, 10).join('|')}))?|${SMALL.join('|')})\b`;
const FIGURE = new RegExp(
  String.raw`(?<sign>(?<![^\s(=:|])[-−–])?(?<before>[$€£¥] ?|\b(?:usd|eur|gbp) ?)?(?<innerSign>(?<=[$€£¥])[-−])?` +
    String.raw`(?:(?<![\d.]|(?<!usd|eur|gbp)(?<=[a-z]))(?<digits>${DIGITS})|\b(?<words>${WORDS}))` +
    String.raw`(?:[\s-]?(?<scale>hundred|thousand|million|billion|milliard|trillion|mm|mn|bn|tn|k|m|b)s?(?![\p{L}\d]))?` +
    String.raw`(?:\s?(?<percent>%|per ?cent\b|pct\b)|\s?(?<after>[€£](?! ?\d)|(?:usd|eur|gbp|dollar|euro|pound)s?\b))?`,
  'giu',
);
const RANGE = /^(?: ?[-–] ?| to | and )$/;

interface Figure {
  text: string;
  start: number;
  end: number;
  /** Before its scale is applied. Not a number for a version or a date, such as 1.2.3. */
  value: number;
  power: number;
  negative: boolean;
  /** Which is how accounts write a loss. */
  bracketed: boolean;
  /** `%`, a currency's sign, or empty. */
  unit: string;
  inWords: boolean;
}

/** The figures that a claim states and its quote does not, as the claim writes them. */
export function missingFigures(claim: string, quote: string): string[] {
  // Letters are parted from digits, so that FY2025 in a quote bears out 2025 in a claim.
  const quoted = [...figuresIn(quote), ...figuresIn(quote.replace(/(?<=[a-z])(?=\d)/gi, ' '))];
  const missing = figuresIn(claim)
    // "One risk is…" and "two things" are prose; "three percent" and "ten million" are figures.
    .filter(({ inWords, power, unit, value }) => !inWords || power > 0 || unit !== '' || value > 2)
    .filter((figure) => !quoted.some((other) => bearsOut(other, figure)));
  return [...new Set(missing.map(({ text }) => text))];
}

/** A claim may put a sign into words ("fell 3%" for "-3%") and a table may leave out its currency. */
function bearsOut(quoted: Figure, claimed: Figure): boolean {
  if (claimed.negative && !quoted.negative && !quoted.bracketed) return false;
  const units = [quoted.unit, claimed.unit];
  if (quoted.unit !== claimed.unit && (units.includes('%') || !units.includes(''))) return false;
  const scaled = ({ value, power }: Figure): string => (value * 10 ** power).toPrecision(15);
  return Number.isNaN(claimed.value) ? claimed.text === quoted.text : scaled(claimed) === scaled(quoted);
}

export function figuresIn(text: string): Figure[] {
  const figures = [...text.matchAll(FIGURE)].map((match): Figure => {
    const { sign, innerSign, before, digits, words = '', scale = '', percent, after } = match.groups ?? {};
    const currency = (before ?? after ?? '').trim().toLowerCase().replace(/s$/, '');
    const [start, end] = [match.index, match.index + match[0].length];
    return {
      text: match[0],
      start,
      end,
      value: digits ? valueOfDigits(digits) : valueOfWords(words),
      power: POWERS[scale.toLowerCase()] ?? 0,
      negative: Boolean(sign ?? innerSign),
      bracketed: text[start - 1] === '(' && text[end] === ')',
      unit: percent ? '%' : (CURRENCIES[currency] ?? currency),
      inWords: !digits,
    };
  });
  figures.forEach((low, index) => {
    const high = figures[index + 1];
    if (high && RANGE.test(text.slice(low.end, high.start))) shareUnit(low, high);
  });
  return figures;
}

/** In "10-12%" and "$3 to 5 million" the unit and the scale belong to both ends. */
function shareUnit(low: Figure, high: Figure): void {
  if (low.power > 0 || low.unit === '%' || low.value > high.value) return;
  low.power = high.power;
  low.unit ||= high.unit;
}

/** Reads 1,234.5, 1.234,5, 1 234,5 and 1,5. A lone comma before three digits groups thousands. */
function valueOfDigits(digits: string): number {
  const plain = digits.replace(/[^\d.,]/g, '');
  if (/^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(plain)) return Number(plain.replaceAll(',', ''));
  if (/^\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(plain)) return Number(plain.replaceAll('.', '').replace(',', '.'));
  return Number(plain.replace(',', '.'));
}

function valueOfWords(words: string): number {
  const valueOf = (word: string): number => (TENS.includes(word) ? (TENS.indexOf(word) + 2) * 10 : SMALL.indexOf(word));
  return words
    .toLowerCase()
    .split(/[- ]/)
    .reduce((sum, word) => sum + valueOf(word), 0);
}
