import Decimal from 'decimal.js';

export type Value = number | string | boolean;

export interface FormulaCell {
  /** Undefined for a formula that has no value yet. */
  value?: Value;
  formula?: string;
}

/** By sheet name in lower case, then row, then column. */
export type Workbook = Map<string, Map<number, { cells: Map<number, FormulaCell> }>>;

export interface Place {
  sheet: string;
  row: number;
  col: number;
}

type Parser = new (hooks: {
  onCell: (place: Place) => Value | null;
  onRange: (range: { sheet: string; from: Place; to: Place }) => (Value | null)[][];
  functions: Record<string, (...given: { value: unknown }[]) => Value>;
}) => { parse(formula: string, place: Place): unknown };

/** The library has many more, but some reach the network or the clock, and others differ from Excel's. */
const FUNCTIONS =
  /^(SUM|SUMPRODUCT|PRODUCT|AVERAGE|COUNT|ABS|ROUND(UP|DOWN)?|SQRT|POWER|IF|IFERROR|AND|OR|NOT|MIN|MAX)$/i;
/** A range that is a whole argument. The library gets arithmetic on ranges wrong. */
const RANGE_ARGUMENT = /(?<=[A-Z]\(|,) ?(?:[\w.]+!)?[$\w]+:[$\w]+ ?(?=[,)])/gi;
const MAX_FORMULAS = 50_000;
const MAX_LOOKUPS = 5_000_000;

/**
 * Gives values to the formulas that have none, as in a workbook that a program wrote and no spreadsheet has opened.
 * One that cannot be worked out stays without, and so does every formula that uses it.
 */
export function calculate(workbook: Workbook, pending: [FormulaCell, Place][]): void {
  const places = new Map(pending.slice(0, MAX_FORMULAS));
  const started = new Set<FormulaCell>();
  let needed: FormulaCell[] = [];
  let lookups = 0;
  let usedText = false;

  const sheetOf = (name: string): NonNullable<ReturnType<Workbook['get']>> => {
    const sheet = workbook.get(name.toLowerCase());
    if (!sheet) throw new Error('no such sheet');
    return sheet;
  };
  const onCell = ({ sheet, row, col }: Place): Value | null => {
    if (++lookups > MAX_LOOKUPS) throw new Error('too many lookups');
    const cell = sheetOf(sheet)
      .get(row)
      ?.cells.get(col - 1);
    if (cell && (cell.value === undefined || /^#[A-Z/0]+[!?]?$/.test(String(cell.value)))) needed.push(cell);
    usedText ||= typeof cell?.value === 'string';
    return cell?.value ?? null;
  };
  const lastRows = new Map([...workbook.values()].map((rows) => [rows, [...rows.keys()].at(-1) ?? 1]));
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- it ships no types, and few workbooks need it
  const FormulaParser = require('fast-formula-parser') as Parser;
  const parser = new FormulaParser({
    onCell,
    onRange: ({ sheet, from, to }) =>
      Array.from(
        { length: Math.max(1, Math.min(to.row, lastRows.get(sheetOf(sheet)) ?? 1) - from.row + 1) },
        (_, down) =>
          Array.from({ length: to.col - from.col + 1 }, (_, across) =>
            onCell({ sheet, row: from.row + down, col: from.col + across }),
          ),
      ),
    functions: {
      MIN: extreme(Math.min),
      MAX: extreme(Math.max),
      ROUND: rounding(Decimal.ROUND_HALF_UP),
      ROUNDUP: rounding(Decimal.ROUND_UP),
      ROUNDDOWN: rounding(Decimal.ROUND_DOWN),
    },
  });

  const evaluate = (formula: string, place: Place): unknown => {
    const bare = formula.replace(/"[^"]*"/g, '""').replace(/'[^']*'/g, 'sheet');
    const calls = bare.match(/[\w.]+(?=\s*\()/g) ?? [];
    if (!calls.every((name) => FUNCTIONS.test(name)) || /[:{]/.test(bare.replace(RANGE_ARGUMENT, ''))) return undefined;
    try {
      usedText = false;
      const value = parser.parse(formula, place);
      // Excel compares text without regard to case, and the library does not.
      return usedText && /[=<>]/.test(bare) ? undefined : value;
    } catch {
      return undefined;
    }
  };

  // A stack of its own, since a running total can be thousands of formulas deep.
  const stack = [...places.keys()].reverse();
  for (let cell; (cell = stack.pop()) && lookups <= MAX_LOOKUPS;) {
    const place = places.get(cell);
    if (!place || !cell.formula || cell.formula.length > 8192 || cell.value !== undefined) continue;
    needed = [];
    const value = evaluate(cell.formula, place);
    if (needed.length === 0 && (Number.isFinite(value) || typeof value === 'string' || typeof value === 'boolean'))
      cell.value = value as Value;
    if (started.has(cell)) continue;
    started.add(cell);
    if (needed.length > 0) stack.push(cell);
    for (const other of needed) if (!started.has(other)) stack.push(other);
  }
}

/** The library has no MIN or MAX. */
function extreme(pick: (a: number, b: number) => number): (...given: { value: unknown }[]) => number {
  return (...given) => {
    const numbers = given.flatMap(({ value }) => [value].flat(2)).filter((value) => typeof value === 'number');
    return numbers.reduce((a, b) => pick(a, b), numbers[0] ?? 0);
  };
}

/** In decimal, as Excel does it: 1.005 rounds to 1.01. */
function rounding(mode: Decimal.Rounding): (...given: { value: unknown }[]) => number {
  return (...[number, digits]) =>
    new Decimal(Number(number?.value).toPrecision(15))
      .toNearest(`1e${-Math.trunc(Number(digits?.value))}`, mode)
      .toNumber();
}
