const LOCALES = ['en', 'de', 'fr', 'es'];
const OPENING_LINES = 15;

const YEAR_FIRST = /^(?<year>\d{4}) ?[-/.年] ?(?<month>\d\d?) ?[-/.月] ?(?<day>\d\d?) ?日?$/;
const DAY_FIRST =
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?(?: day of| of| de)?[ -](?<month>\p{L}+)\.?,?(?: de)?[ -](?<year>\d{4})$/u;
const MONTH_FIRST = /^(?<month>\p{L}+)\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/u;
const DIGITS = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/;

const LABELLED = /^(?:date|dated(?: as of)?|issued|published|datum|stand|fecha|日期|日付) ?[:： ] ?(?:on )?(.+)$/i;
const PREAMBLE = /^This [^.,]{1,80}? is (?:dated|made|entered into)(?: as of| on)?(?: the)? (.{6,30}?\d{4})\b/i;
/** A date on the line after one of these is a period's end or a deadline. */
const LEADS_ON = /(?::|\b(?:end(?:ed|ing)|on|of|by|to|from|until|due))$/i;

let months: Map<string, number> | undefined;

/** As YYYY-MM-DD, if the whole text is a date that can be read in only one way, or `order` settles it. */
export function parseDate(text: string, order?: 'day first' | 'month first'): string | undefined {
  const named = (YEAR_FIRST.exec(text) ?? DAY_FIRST.exec(text) ?? MONTH_FIRST.exec(text))?.groups;
  if (named?.month) return isoDate(named.year, Number(named.month) || monthNumber(named.month), named.day);

  const [, first, separator, second, year] = DIGITS.exec(text) ?? [];
  if (!year) return undefined;
  const [dayFirst, monthFirst] = [isoDate(year, Number(second), first), isoDate(year, Number(first), second)];
  if (separator === '.' || order === 'day first') return dayFirst;
  if (order === 'month first') return monthFirst;
  return dayFirst && monthFirst && dayFirst !== monthFirst ? undefined : (dayFirst ?? monthFirst);
}

/** The date that a document's opening lines or front matter give it. Two different ones give none. */
export function ownDate(text: string): string | undefined {
  const lines = (text.slice(0, 3000).match(/\S.*/g) ?? []).slice(0, OPENING_LINES).map((line) =>
    line
      .replace(/[*_#"']/g, '')
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/\.$/, ''),
  );
  const stated = lines.map((line) => LABELLED.exec(line)?.[1] ?? PREAMBLE.exec(line)?.[1] ?? '');
  const alone = lines.filter((_, index) => !LEADS_ON.test(lines[index - 1] ?? ''));
  for (const candidates of [stated, alone]) {
    const dates = new Set(candidates.flatMap((words) => parseDate(words.replace(/[T ]\d\d:\d\d.*/, '')) ?? []));
    if (dates.size > 0) return dates.size === 1 ? [...dates][0] : undefined;
  }
  return undefined;
}

function isoDate(year = '', month = 0, day = ''): string | undefined {
  const date = new Date(Date.UTC(Number(year), month - 1, Number(day)));
  const exists = date.getUTCFullYear() === Number(year) && date.getUTCMonth() === month - 1;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

function monthNumber(name: string): number | undefined {
  months ??= new Map(
    LOCALES.flatMap((locale) =>
      (['long', 'short'] as const).flatMap((month) => {
        const names = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
        return Array.from({ length: 12 }, (_, at): [string, number] => [
          names.format(Date.UTC(2000, at)).toLowerCase().replace('.', ''),
          at + 1,
        ]);
      }),
    ),
  );
  return months.get(name.toLowerCase());
}
