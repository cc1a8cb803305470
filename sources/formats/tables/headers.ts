import { covered, DATE, firstColumn, hasFigures, isFigure, type Row, spread, YEAR } from './row';
import { stackHeader } from './stacked-headers';

/** What people type in place of a figure. */
const PLACEHOLDER =
  /^(?:\p{Sc}? ?[-–—.?*x]+ ?%?|n\.?\/?[am]\.?|nil|null|nan|none|tb[acd]|pending|unknown|yes|not (?:available|applicable|disclosed)|#[A-Z/0]+[!?]?)$/iu;
/** How a line about the report itself begins. */
const PREAMBLE =
  /:$|: |^(?:prepared|generated|exported|printed|created|reviewed|approved|run) (?:by|on|at|for)\b|^as (?:of|at)\b/i;
const MAX_NAME = 150;
/** More rows of words than this above the first figure are the rows of a table, and not its header. */
const MAX_CANDIDATES = 4;

export interface Header {
  rows: Row[];
  /** By column. */
  labels: Map<number, string>;
}

export interface Context {
  /** The header of the table above, if there is one. */
  current?: Header;
  /** An empty row stands between the table above and these rows. */
  afterGap: boolean;
  /** Rows with no header run on above these, as in a list of names and values. */
  inList: boolean;
}

/** Months or years numbered 1, 2, 3 head columns, though they are figures. */
export function countsUp({ cells }: Row): boolean {
  const texts = [...cells.values()];
  const numbers = texts.filter(isFigure).map(Number);
  return (
    numbers.length >= Math.max(4, texts.length - 2) && numbers.every((n, at) => n === at + Math.min(1, numbers[0] ?? 1))
  );
}

/** The header among the rows with no figures, `above`, that stand over the `body`'s figures. */
export function headerOverFigures(above: Row[], body: Row[], context: Context): Header | 'unsure' | undefined {
  const figures = new Map<number, number[]>();
  for (const row of body)
    for (const [column, text] of row.cells) if (isFigure(text)) figures.set(column, covered(row, column));
  const stub = Math.min(...body.map(firstColumn));
  const width = Math.max(...body.map(({ cells }) => cells.size));
  const namesIn = (row: Row): string[] => {
    const texts = spread(row);
    const over = [...figures.values()].map((columns) => columns.map((at) => texts.get(at)).find(Boolean) ?? '');
    return over.filter((text) => text && text.length <= MAX_NAME && !PLACEHOLDER.test(text));
  };

  const candidates: Row[] = [];
  for (const row of above) {
    const [names, hasStub] = [namesIn(row), row.cells.has(stub)];
    const isTitle = row.cells.size === 1 && width > 1 && (hasStub || figures.size > 1);
    if (row.hidden || isTitle || names.length < figures.size * (hasStub && !names.some(namesYear) ? 0.6 : 0.5))
      continue;
    if (width === 1 && (context.current || row !== above.at(-1) || body.length < 2)) continue;
    const earlier = candidates.at(-1) ?? context.current?.rows.at(-1);
    const isApart =
      candidates.length === 0
        ? context.afterGap
        : !!earlier && (earlier.cells.size < row.cells.size || isPreamble(earlier));
    const hasOwnStub = hasStub && row.cells.get(stub) !== earlier?.cells.get(stub);
    if (!row.isHeader && earlier && hasOwnStub && readsAsData(names, earlier, isApart)) continue;
    if (candidates.push(row) > MAX_CANDIDATES && !row.isHeader) return headerOfWords(above, context);
  }

  const declared = above.findLast(({ isHeader }) => isHeader);
  const stacked = (row: Row): Header =>
    stackHeader(above.slice(0, above.indexOf(row) + 1), stub, [...figures.keys()], PREAMBLE);
  const [lowest, rival] = [candidates.at(-1), candidates.at(-2)];
  const header = lowest && stacked(lowest);
  if (declared && !header?.rows.includes(declared)) return stacked(declared);
  if (!lowest || !header || declared || header.rows.length > 1) return header;
  if (figures.size > 1) {
    // Under columns of years, "Auditor, Smith, Jones" may be one more row.
    const isAmongYears = [...figures.keys()].every((at) => namesYear(context.current?.labels.get(at) ?? ''));
    const isAmongRows = !context.afterGap && above[0] === lowest && lowest.cells.has(stub);
    return isAmongYears && isAmongRows && !namesIn(lowest).some((name) => /\d/.test(name)) ? 'unsure' : header;
  }

  // Over one column of figures, a word may as well be a remark in place of a figure.
  if (rival) {
    const isAbove = rival.number < lowest.number - 1 || rival.cells.size < lowest.cells.size || isPreamble(rival);
    return isAbove ? header : 'unsure';
  }
  if (width === 2 && context.inList && above[0] === lowest) return undefined;
  if (width === 2 && isPreamble(lowest) && !YEAR.test(namesIn(lowest)[0] ?? '')) return undefined;
  if (!context.current || context.afterGap || above[0] !== lowest || !lowest.cells.has(stub)) return header;
  if (lowest.cells.size !== context.current.labels.size) return lowest.cells.size === width ? header : undefined;
  return width === 2 ? 'unsure' : undefined;
}

function namesYear(text: string): boolean {
  return /(?<!\d)(?:19|20)\d\d(?!\d)|FY ?\d\d/.test(text);
}

function isPreamble(row: Row): boolean {
  return PREAMBLE.test(row.cells.get(firstColumn(row)) ?? '');
}

/** Whether the words over the columns of figures are values: "closed", or an amount that looks like a year. */
function readsAsData(names: string[], header: Row, isApart: boolean): boolean {
  const isLowerCase = (text: string): boolean => /^\p{Ll}{3}/u.test(text);
  if (names.every(isLowerCase) && ![...header.cells.values()].some(isLowerCase)) return true;
  if (isApart) return false;
  if (names.every((name) => DATE.test(name))) return true;
  if (names.every((name) => YEAR.test(name))) {
    const steps = names.slice(1).map((name, at) => Math.abs(parseInt(name) - parseInt(names[at] ?? '')));
    return !steps.includes(1) || steps.some((step) => step > 5);
  }
  return names.length > 1 && new Set(names).size === 1 && /^\p{Lu}\p{Ll}{3}/u.test(names[0] ?? '');
}

/** The header of rows that have no figures to go by. */
export function headerOfWords(rows: Row[], { current, afterGap }: Context): Header | 'unsure' | undefined {
  const top = rows.slice(0, 20).filter(({ hidden }) => !hidden);
  const declared = top.findLastIndex(({ isHeader }) => isHeader);
  const width = Math.max(0, ...top.map(({ cells }) => cells.size));
  const stub = Math.min(...top.map(firstColumn));
  if (declared >= 0) return stackHeader(top.slice(0, declared + 1), stub, [], PREAMBLE);

  const full = top.filter(({ cells }) => cells.size >= Math.max(2, width * 0.7));
  const first = full.find((row) => !isPreamble(row));
  if (!first || first === rows.at(-1) || hasFigures(first)) return undefined;
  const texts = [...first.cells.values()];
  if (texts.some((text) => text.length > MAX_NAME || DATE.test(text) || PLACEHOLDER.test(text))) return undefined;
  const below = top.slice(top.indexOf(first) + 1);
  // Two columns of words are more often names and values than a table with a header.
  const isDated = below.every(({ cells }) => [...cells.values()].some((text) => DATE.test(text) || YEAR.test(text)));
  if (width < 3 && !isDated)
    return current && afterGap && current.labels.size > 2 && full.length > 1 ? 'unsure' : undefined;
  // A name does not come again as a value in its own column.
  const recurs = ({ cells }: Row): number => [...first.cells].filter(([at, text]) => cells.get(at) === text).length;
  if (below.some((row) => recurs(row) > 0 && recurs(row) < first.cells.size)) return undefined;
  if (current && (!afterGap || full.length < 3)) return undefined;
  if (current?.labels.size === first.cells.size && first === top[0]) return 'unsure';
  return { rows: [first], labels: spread(first) };
}
