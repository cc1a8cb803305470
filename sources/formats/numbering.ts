/** One level of a numbered list. In `template`, `%2` stands for the count at the second level. */
export interface Level {
  /** `1`, `01`, `a`, `A`, `i`, `I`, `一`, or empty for none. */
  style: string;
  template: string;
  start: number;
  /** Every level in its template is written in digits. */
  inDigits?: boolean;
  /** The deepest level, counted from 1, after which it starts again. By default, any above it. */
  restartsAfter?: number;
}

const NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const HAN = ' 一二三四五六七八九';

export function numberIn(style: string, count: number): string {
  if (!style) return '';
  if (count < 1 || count > 3999) return String(count);
  if (style === 'A' || style === 'I') return numberIn(style.toLowerCase(), count).toUpperCase();
  if (style === 'a') return String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  if (style === 'i') {
    const [letters = '', value = count] = NUMERALS.find(([, worth]) => worth <= count) ?? [];
    return letters + (count > value ? numberIn('i', count - value) : '');
  }
  if (style === '一' && count < 100)
    return `${count >= 20 ? HAN[Math.floor(count / 10)] : ''}${count >= 10 ? '十' : ''}${HAN[count % 10]}`.trim();
  return String(count).padStart(style === '01' ? 2 : 0, '0');
}

/** Counts the items of one list. */
export class Counter {
  private readonly counts: (number | undefined)[] = [];

  /** The label of the next item at `depth`, from 0. With `restart`, the item takes that number. */
  next(levels: (Level | undefined)[], depth: number, restart?: number): string {
    const level = levels[depth];
    if (!level) return '';
    for (let at = 0; at < depth; at++) this.counts[at] ??= levels[at]?.start ?? 1;
    this.counts[depth] = restart ?? (this.counts[depth] ?? level.start - 1) + 1;
    for (let at = depth + 1; at < this.counts.length; at++)
      if (depth < (levels[at]?.restartsAfter ?? at)) this.counts[at] = undefined;
    return level.template.slice(0, 100).replace(/%(\d)/g, (_, digit: string) => {
      const at = Number(digit) - 1;
      const style = levels[at]?.style ?? '1';
      return numberIn(level.inDigits && style !== '01' ? '1' : style, this.counts[at] ?? levels[at]?.start ?? 1);
    });
  }
}
