import { format, isDateFormat } from 'numfmt';

/** The formats that a workbook refers to by number alone. Dates differ by country, so one stands for them all. */
export const BUILT_IN_FORMATS: [string, string][] = Object.entries({
  ...{ 1: '0', 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%', 11: '0.00E+00' },
  ...{ 14: 'yyyy-mm-dd', 15: 'yyyy-mm-dd', 16: 'yyyy-mm-dd', 17: 'mmm yyyy', 22: 'yyyy-mm-dd hh:mm' },
  ...{ 18: 'h:mm AM/PM', 19: 'h:mm:ss AM/PM', 20: 'h:mm', 21: 'h:mm:ss', 45: 'mm:ss', 46: '[h]:mm:ss' },
  ...{ 37: '#,##0;(#,##0)', 38: '#,##0;(#,##0)', 39: '#,##0.00;(#,##0.00)', 40: '#,##0.00;(#,##0.00)' },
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
      return value < 0 && /[1-9]/.test(shown) && !/[-−(]/.test(shown) ? `-${shown}` : shown;
    }
    const letters = pattern.replace(/\[[^\]]*\]|"[^"]*"/g, '');
    const serial = from1904 && /[dy]/i.test(letters) ? value + DAYS_FROM_1900_TO_1904 : value;
    if (!/d/i.test(letters)) return format(pattern, serial);
    return format(/h/i.test(letters) ? 'yyyy-mm-dd hh:mm' : 'yyyy-mm-dd', serial);
  } catch {
    return plain;
  }
}

/** As opposed to a date, or a code that is padded with zeros. */
export function isAmount(value: string, pattern = ''): boolean {
  return Number.isFinite(Number(value)) && !/^00[0 -]*$/.test(pattern) && !isDateFormat(pattern);
}
