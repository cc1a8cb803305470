import type { Cell, Table } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import { parseDate } from '../dates';
import type { Row } from '../formats/tables/table';
import { type Amount, parseAmount } from './numbers';

const NOTHING = /^(?:\p{Sc}? ?[-–—.?]+ ?\p{Sc}?|n\.?\/?[am]\.?|nil|null|nan|none|#[A-Z/0]+[!?]?)$/iu;
const TIME = /[ T](\d\d:\d\d(?::\d\d)?)$/;
/** Of the filled cells, for a column of numbers with a few remarks in it. */
const MOSTLY = 0.6;

type DecimalMark = 'point' | 'comma';

export interface TypedColumn extends Omit<Table['columns'][number], 'header'> {
  cells: Cell[];
}

/**
 * The given columns with their numbers and dates read. `1,302` and `1.302` are read as the rest of their column is,
 * or else the rest of the table. With no clue a comma groups thousands, and so does a point if `pointGroups`.
 */
export function typedColumns(rows: Row[], columns: number[], pointGroups = false): TypedColumn[] {
  const amountsOf = (column: number): (Amount | undefined)[] =>
    rows.map(({ cells, values }) => {
      const [amount, exact] = [parseAmount(cells.get(column) ?? ''), values?.get(column)];
      return exact === undefined ? amount : { point: exact, comma: exact, unit: amount?.unit ?? '' };
    });
  const amounts = columns.map(amountsOf);
  const marks = amounts.map(decimalMarkOf);
  const known = [...new Set(marks)].filter(Boolean);
  return columns.map((column, at) => {
    // An accent can be saved in two ways, which a query would take for two names.
    const texts = rows.map(({ cells }) => (cells.get(column) ?? '').normalize());
    const mark = marks[at] ?? (known.length === 1 ? known[0] : undefined);
    return (
      asNumbers(texts, amounts[at] ?? [], mark, pointGroups) ??
      asDates(texts) ?? { type: 'text', note: '', cells: texts.map((text) => text || null) }
    );
  });
}

function decimalMarkOf(amounts: (Amount | undefined)[]): DecimalMark | undefined {
  const lacking = (mark: DecimalMark): number => amounts.filter((one) => one && one[mark] === undefined).length;
  const lead = lacking('comma') - lacking('point');
  return lead === 0 ? undefined : lead > 0 ? 'point' : 'comma';
}

function asNumbers(
  texts: string[],
  amounts: (Amount | undefined)[],
  mark: DecimalMark | undefined,
  pointGroups: boolean,
): TypedColumn | undefined {
  const count = amounts.filter(Boolean).length;
  const others = texts.filter((text, at) => text && !amounts[at] && !NOTHING.test(text));
  if (count === 0 || count < others.length || others.some((text) => /^\d+$/.test(text))) return undefined;

  const valueOf = ({ point, comma }: Amount): number => {
    if (point === undefined || comma === undefined) return (point ?? comma) as number;
    return mark === 'comma' || (!mark && pointGroups && Math.abs(comma) > Math.abs(point)) ? comma : point;
  };
  // Text sorts above every number and averages as 0, so a remark is kept only where it may hold a figure or a code.
  const isMixed = count < MOSTLY * (count + others.length) || others.some((text) => /\d/.test(text));
  const cells = amounts.map((amount, at): Cell => {
    const text = texts[at] ?? '';
    return amount ? valueOf(amount) : isMixed && text && !NOTHING.test(text) ? text : null;
  });

  const units = new Set(amounts.flatMap((amount) => amount?.unit || []));
  const isDoubtful = ({ point = 0, comma = 0 }: Amount): boolean =>
    pointGroups ? point !== comma : Math.abs(comma) > Math.abs(point);
  const unsure = mark ? -1 : amounts.findIndex((amount) => amount && isDoubtful(amount));
  const notes = [
    units.delete('%') && 'a percentage is a fraction: 12% is 0.12',
    units.size > 0 && `in ${[...units].join(' and ')}${units.size > 1 ? ', not converted' : ''}`,
    unsure >= 0 && `${texts[unsure]} was taken for ${cells[unsure]}`,
    others.length > 0 &&
      `${others.length} not numbers, such as "${oneLine(others[0] ?? '', 30)}": ${isMixed ? 'kept as text' : 'NULL'}`,
  ];
  return { type: isMixed ? 'mixed' : 'number', note: notes.filter(Boolean).join('; '), cells };
}

function asDates(texts: string[]): TypedColumn | undefined {
  const filled = [...new Set(texts)].filter((text) => text && !NOTHING.test(text));
  const [dayFirst, monthFirst] = (['day first', 'month first'] as const).map((order) => {
    const dates = new Map<string, string>();
    for (const text of filled) {
      const date = parseDate(text.replace(TIME, ''), order);
      if (!date) return undefined;
      dates.set(text, [date, ...(TIME.exec(text)?.slice(1) ?? [])].join(' '));
    }
    return dates;
  });
  const dates = dayFirst ?? monthFirst;
  if (!dates?.size) return undefined;
  if (monthFirst && filled.some((text) => dates.get(text) !== monthFirst.get(text))) {
    return {
      type: 'text',
      note: 'dates that may be day first or month first',
      cells: texts.map((text) => text || null),
    };
  }
  return { type: 'date', note: '', cells: texts.map((text) => dates.get(text) ?? null) };
}
