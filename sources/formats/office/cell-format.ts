import { format, isDateFormat } from 'numfmt';

const range = (first: number, last: number, pattern: string): Record<number, string> =>
  Object.fromEntries(Array.from({ length: last - first + 1 }, (_, at) => [first + at, pattern]));
const [DAY, WHOLE, CENTS] = ['yyyy-mm-dd', '#,##0;(#,##0)', '#,##0.00;(#,##0.00)'];

/**
 * The formats that a workbook refers to by number alone. Dates differ by country, so one stands for them all. So does
 * the currency, which the file does not name, and which is therefore not shown.
 */
export const BUILT_IN_FORMATS: [string, string][] = Object.entries({
  ...{ 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%', 11: '0.00E+00', 12: '# ?/?', 13: '# ??/??' },
  ...{ ...range(5, 6, WHOLE), ...range(7, 8, CENTS), ...range(37, 38, WHOLE), ...range(39, 40, CENTS) },
  ...{ ...range(41, 42, WHOLE), ...range(43, 44, CENTS), 48: '##0.0E+0' },
  ...{ ...range(14, 16, DAY), 17: 'mmm yyyy', 22: 'yyyy-mm-dd hh:mm' },
  ...{ 18: 'h:mm AM/PM', 19: 'h:mm:ss AM/PM', 20: 'h:mm', 21: 'h:mm:ss', 45: 'mm:ss', 46: '[h]:mm:ss', 47: 'mm:ss.0' },
  // Chinese, Japanese and Korean, then Thai.
  ...{ ...range(27, 36, DAY), ...range(32, 33, 'h:mm:ss'), ...range(50, 58, DAY) },
  ...{ 59: '0', 60: '0.00', 61: '#,##0', 62: '#,##0.00', 67: '0%', 68: '0.00%' },
  ...{ ...range(71, 74, DAY), ...range(75, 76, 'h:mm:ss'), 77: 'yyyy-mm-dd hh:mm', 81: DAY },
});

const DAYS_FROM_1900_TO_1904 = 1462;

/** A number as the sheet shows it, so that 0.12 reads 12%. A date is year first, which no country misreads. */
export function formatCell(value: number, pattern: string | undefined, from1904: boolean): string {
  const plain = String(Number(value.toPrecision(15)));
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain;
  try {
    if (!isDateFormat(pattern)) {
      const shown = format(pattern, value).trim();
      // A format may show a loss by colour alone.
      return value < 0 && /[1-9]/.test(shown) && !/[-−–(▲△]|[CD]R/i.test(shown) ? `-${shown}` : shown;
    }
    const letters = pattern.replace(/\[[^\]]*\]|"[^"]*"/g, '');
    const serial = from1904 && /[dy]/i.test(letters) ? value + DAYS_FROM_1900_TO_1904 : value;
    if (!/d/i.test(letters)) return format(/[ge]/i.test(letters) ? 'yyyy-mm' : pattern, serial);
    if (value > 0 && value < 1) return format('h:mm', value);
    return format(/h/i.test(letters) ? 'yyyy-mm-dd hh:mm' : 'yyyy-mm-dd', serial);
  } catch {
    return plain;
  }
}

/** As opposed to a date, or a code that is padded with zeros. */
export function isAmount(pattern = ''): boolean {
  return !/^00[0 -]*$/.test(pattern) && !isDateFormat(pattern);
}
