import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { Dice } from '../chaos/dice';

export type Fields = Record<string, string | number>;
/** A room's documents, by file name. */
export type Documents = Map<string, string>;

const NOTICE = 'Fictional document. Every company, person and figure in it is made up.';
const DAY_MS = 86_400_000;

export const figure = (value: number): string => value.toLocaleString('en-GB');
export const slug = (name: string): string => name.toLowerCase().replace(/\W+/g, '-');
export const isoDate = (date: Date): string => date.toISOString().slice(0, 10);
export const longDate = (date: Date): string =>
  date.toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
export const csv = (rows: Fields[]): string => stringify(rows, { header: true });

/**
 * Writes a room's documents from its templates. The same seed gives the same text. In a template:
 *
 * - `{a|b}` is one of its choices, and `{2..9}` or `{2..9*500}` a number. They nest.
 * - `<name>` is a field.
 * - `{@name|a|b}` is the field if it is given, and else a choice. So a planted sentence takes the very place that a
 *   harmless one has in the documents like it.
 * - A line that begins with `?` is sometimes left out, neighbouring lines that begin with `~` are shuffled, and `§` is
 *   the next clause's number. Each line becomes a paragraph.
 */
export class Author {
  private readonly dice: Dice;
  private rolls = 0;

  constructor(
    private readonly room: string,
    seed: number,
  ) {
    this.dice = new Dice(seed);
  }

  int(low: number, high: number): number {
    return Math.floor(this.dice.between(low, high + 1, String(this.rolls++)));
  }

  pick<Item>(items: readonly Item[]): Item {
    return this.dice.pick(items, String(this.rolls++));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const lots = items.map((item) => ({ item, lot: this.int(0, 1e9) }));
    return lots.sort((a, b) => a.lot - b.lot).map(({ item }) => item);
  }

  /** A weekday in one of these years. */
  date(from: number, to = from): Date {
    const date = new Date(this.int(Date.UTC(from, 0, 4) / DAY_MS, Date.UTC(to, 11, 20) / DAY_MS) * DAY_MS);
    return date.getUTCDay() % 6 === 0 ? this.date(from, to) : date;
  }

  /** Uneven whole amounts that add up to `total`. */
  split(total: number, parts: number): number[] {
    const weights = Array.from({ length: parts }, () => this.int(400, 1600));
    const whole = weights.reduce((sum, weight) => sum + weight);
    const amounts = weights.slice(1).map((weight) => Math.round((total * weight) / whole));
    return [total - amounts.reduce((sum, amount) => sum + amount, 0), ...amounts];
  }

  document(template: string, fields: Fields = {}): string {
    return `${this.part(template, fields)}\n\n${NOTICE}\n`;
  }

  /** Some text for a field of another template. */
  part(template: string, fields: Fields): string {
    const text = readFileSync(join(__dirname, 'templates', this.room, `${template}.md`), 'utf8');
    const mixed = text.replace(/(?:^~.*\n)+/gm, (run) => `${this.shuffled(run.trim().split('\n')).join('\n')}\n`);
    const isPlanted = (line: string): boolean => Object.keys(fields).some((name) => line.includes(`{@${name}|`));
    const lines = mixed
      .split('\n')
      .filter((line) => line && (!/^~?\?/.test(line) || isPlanted(line) || this.int(0, 9) < 7));

    let [section, clause] = [0, 0];
    const numbered = lines.map((line) =>
      line.replace(/^[~?]+ /, '').replace('§', () => {
        [section, clause] = line.startsWith('#') ? [section + 1, 0] : [section, clause + 1];
        return `${section}.${clause || ''}`;
      }),
    );
    return this.fill(numbered.join('\n\n').replaceAll('\\n', '\n'), fields);
  }

  fill(template: string, fields: Fields = {}): string {
    const chosen = template.replace(/\{([^{}]*)\}/g, (_, body: string) => this.choose(body, fields));
    if (chosen !== template) return this.fill(chosen, fields);
    return chosen.replace(/<(\w+)>/g, (_, name: string) => {
      if (!(name in fields)) throw new Error(`A template of ${this.room} needs the field ${name}.`);
      return String(fields[name]);
    });
  }

  private choose(body: string, fields: Fields): string {
    const range = /^(\d+)\.\.(\d+)(?:\*(\d+))?$/.exec(body);
    if (range) {
      const value = this.int(Number(range[1]), Number(range[2]));
      // With no multiplier it may be a year, which takes no comma.
      return range[3] ? figure(value * Number(range[3])) : String(value);
    }
    const [first = '', ...rest] = body.split('|');
    return first.startsWith('@') ? String(fields[first.slice(1)] ?? this.pick(rest)) : this.pick([first, ...rest]);
  }
}
