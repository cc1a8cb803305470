const POWERS: Record<string, number> = {
  ...{ '%': -2, k: 3, thousand: 3, tsd: 3, 千: 3, 万: 4, m: 6, mm: 6, mn: 6, mio: 6, million: 6, 百万: 6 },
  ...{ 億: 8, 亿: 8, b: 9, bn: 9, mrd: 9, billion: 9, tn: 12, trillion: 12 },
};
const CODES = 'USD EUR GBP CHF JPY CNY RMB CAD AUD NZD INR SEK NOK DKK PLN CZK HUF BRL MXN ZAR SGD HKD KRW AED';
const CURRENCY = new RegExp(
  String.raw`(?:\b(?:US|AU?|CA?|HK|NZ|S|R))?\p{Sc}|(?<![a-z])(?:${CODES.replaceAll(' ', '|')}|kr\.?|zł|Kč|Rs\.?|Fr\.)(?![a-z])|[円元]`,
  'iu',
);
const AMOUNT = new RegExp(
  String.raw`^(?<open>\()? ?(?<sign>[-+△▲])? ?(?<digits>\d[\d.,' ]*?|[.,]\d+)(?<exponent>e[-+]?\d{1,3})? ?` +
    String.raw`(?<scale>${Object.keys(POWERS).join('|')}|x)?(?:(?<=[a-z])\.)?(?<close> ?\))?(?<percent> ?%)?(?<trailing> ?-)?$`,
  'i',
);
const FOOTNOTE = /(?: ?\[?\^\d{1,3}\]?|[*†‡⁰¹²³⁴-⁹]+)$/;
const WITH_POINT = /^(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|[1-9]\d{0,2}(?:[' ]\d{3})+|0|[1-9]\d*|)(?:\.\d+)?$/;
const WITH_COMMA = /^(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|0|[1-9]\d*|)(?:,\d+)?$/;
/** More than a float holds: an account or card number. */
const CODE = /^\d{16,}$/;

export interface Amount {
  /** Its value if a point marks decimals, and if a comma does. `1,302` has both. */
  point?: number;
  comma?: number;
  /** `%`, a currency as it is written, or empty. */
  unit: string;
}

/** A cell that is one number, as people type them: `(1,200)`, `1.200,50 €`, `$1.2M`, `12%`, `1 200-`. Not `007`. */
export function parseAmount(cell: string): Amount | undefined {
  if (cell.length > 40 || !/\p{Nd}/u.test(cell)) return undefined;
  const text = cell
    .replace(FOOTNOTE, '')
    .normalize('NFKC')
    .replace(/[−–—‐]/g, '-')
    .replaceAll('’', "'")
    .replace(/^'/, '');
  const bare = text
    .replace(CURRENCY, '')
    .replace(/ +/g, ' ')
    .trim()
    .replace(/(?<=\d)[.,]-+$/, '');
  const {
    open,
    sign = '+',
    digits,
    exponent = 'e0',
    scale = '',
    close,
    percent,
    trailing,
  } = AMOUNT.exec(bare)?.groups ?? {};
  if (!digits || !open !== !close || CODE.test(digits)) return undefined;

  const suffix = percent ? '%' : scale.toLowerCase();
  const minus = open || trailing || sign !== '+' ? '-' : '';
  const power = Number(exponent.slice(1)) + (POWERS[suffix] ?? 0);
  const valueOf = (plain: string): number => Number(`${minus}${plain}e${power}`) || 0;
  const point = WITH_POINT.test(digits) ? valueOf(digits.replace(/[,' ]/g, '')) : undefined;
  const comma = WITH_COMMA.test(digits) ? valueOf(digits.replace(/[.' ]/g, '').replace(',', '.')) : undefined;
  if (!Number.isFinite(point ?? comma)) return undefined;
  return { point, comma, unit: suffix === '%' ? '%' : (CURRENCY.exec(text)?.[0].toUpperCase() ?? '') };
}
