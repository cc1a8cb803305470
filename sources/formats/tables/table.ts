import { type Context, countsUp, type Header, headerOfWords, headerOverFigures } from './headers';
import { covered, firstColumn, hasFigures, isFigure, type Row } from './row';

export { type Row, rowOf } from './row';

/** How many rows of figures show where a table's columns of figures are. */
const SAMPLE_ROWS = 10;
/** In a wider table with no header, empty cells are not written out. */
const MAX_PADDED_COLUMNS = 50;

export interface LabelledRow {
  row: Row;
  isHeader: boolean;
  /** The header in force, by column: one object for all the rows of a table, and empty where it has no clear one. */
  labels: Map<number, string>;
  /** Why the row has no labels, though there is a header above it. */
  doubt?: 'unsure' | 'ragged';
}

/**
 * A line for each row, as `header: value | header: value`, so that a row keeps its meaning in any passage. Titles,
 * headers and the rows of a table with no clear header are just their cells, with the empty ones kept in place.
 */
export function* tableLines(
  rows: LabelledRow[],
  hiddenColumns?: Set<number>,
): Generator<{ text: string; number: number }> {
  const unlabelled = new Map<Map<number, string>, Set<number>>();
  for (const { row, labels } of rows) {
    if (labels.size > 0 || !hasFigures(row)) continue;
    const columns = unlabelled.get(labels) ?? new Set();
    for (const column of row.cells.keys()) columns.add(column);
    unlabelled.set(labels, columns);
  }
  for (const { row, isHeader, labels } of rows) {
    const [first = ''] = row.cells.values();
    const isRemark =
      row.cells.size === 1 &&
      (firstColumn(row) === 0 || (!isFigure(first) && (!!row.spans?.size || first.startsWith('('))));
    const grid = unlabelled.get(labels);
    const isPadded = grid && grid.size <= MAX_PADDED_COLUMNS && !isRemark && !row.spans?.size && hasFigures(row);
    const columns = isPadded ? [...grid].sort((a, b) => a - b) : [...row.cells.keys()];
    while (columns.length > 0 && !row.cells.has(columns.at(-1) ?? 0)) columns.pop();
    const cells = columns.map((column) => {
      const text = row.cells.get(column) ?? '';
      const label = isHeader || isRemark ? '' : labelOf(row, column, labels);
      return (text && hiddenColumns?.has(column) ? '[hidden column] ' : '') + (label ? `${label}: ${text}` : text);
    });
    yield { text: (row.hidden ? '[hidden row] ' : '') + cells.join(' | ').trim(), number: row.number };
  }
}

/** A cell that is merged across several columns belongs to them all, unless it names the row. */
function labelOf(row: Row, column: number, labels: Map<number, string>): string {
  const isShared = row.spans?.has(column) && column !== firstColumn(row);
  const names = (isShared ? covered(row, column) : [column]).flatMap((at) => labels.get(at)?.replace(/:$/, '') ?? []);
  const [first = '', last = ''] = [names[0], names.at(-1)];
  // A column between two others may have only the label of their group.
  return first.startsWith(last) ? first : last.startsWith(first) ? last : `${first} to ${last}`;
}

/** The rows that hold something, each with its header. Both the text and the tables for queries are made of these. */
export function* labelRows(allRows: Row[]): Generator<LabelledRow> {
  const rows = allRows.filter(({ cells }) => cells.size > 0);
  const top = rows.findIndex(({ cells }) => cells.size > 1);
  const isData = rows.map((row, at) => hasFigures(row) && !(at === top && (row.isHeader || countsUp(row))));
  const isAfterGap = (at: number): boolean => at > 0 && (rows[at]?.number ?? 0) > (rows[at - 1]?.number ?? 0) + 1;
  const table = new Table();

  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (end < rows.length && isData[end] === isData[start] && !isAfterGap(end)) end++;
    if (isData[start]) {
      yield* table.figures(rows.slice(start, end), isAfterGap(start));
      continue;
    }
    // Empty rows and the titles of sections may stand between a header and its figures.
    let next = end;
    while (next < end + SAMPLE_ROWS && isData[next] === false && (rows[next]?.cells.size === 1 || end - start < 3))
      next++;
    if (isData[next]) end = next;
    const body: Row[] = [];
    for (const [offset, row] of rows.slice(end, end + SAMPLE_ROWS).entries()) {
      if (isData[end + offset]) body.push(row);
      else if (row.cells.size > 1) break;
    }
    const above = rows.slice(start, end);
    const context: Context = {
      current: table.header,
      afterGap: isAfterGap(start),
      inList: !table.header && !isAfterGap(start) && (table.isUnsure || start > 2),
    };
    const below = table.header ? above : above.concat(rows.slice(end, end + SAMPLE_ROWS));
    const found =
      body.length > 0 && isData[end] ? headerOverFigures(above, body, context) : headerOfWords(below, context);
    yield* table.words(
      above,
      found === 'unsure' || found?.rows.every((row) => above.includes(row)) ? found : undefined,
    );
  }
}

/** The table that the rows so far belong to. */
class Table {
  header?: Header;
  private unlabelled = new Map<number, string>();
  private readonly ragged = new Map<number, string>();
  isUnsure = false;
  /** The fewest cells in a row of figures, filled and in all. */
  private least = { filled: Infinity, width: Infinity };

  *words(rows: Row[], found: Header | 'unsure' | undefined): Generator<LabelledRow> {
    const isRepeat =
      typeof found === 'object' && String([...found.labels]) === String([...(this.header?.labels ?? [])]);
    if (found && !isRepeat) {
      this.header = found === 'unsure' ? undefined : found;
      [this.unlabelled, this.isUnsure] = [new Map(), found === 'unsure'];
      this.least = { filled: Infinity, width: Infinity };
    }
    const headerRows = typeof found === 'object' ? found.rows : [];
    for (const row of rows) {
      if (headerRows.includes(row)) yield { row, isHeader: true, labels: this.header?.labels ?? this.unlabelled };
      else if (row.number < (headerRows[0]?.number ?? 0)) yield { row, isHeader: false, labels: new Map() };
      else yield this.label(row);
    }
  }

  *figures(rows: Row[], afterGap: boolean): Generator<LabelledRow> {
    // Names and values below a wider table, such as "Staff, 40", are not its rows.
    const stub = this.header?.labels.keys().next().value ?? 0;
    const isPair = ({ cells }: Row): boolean => cells.size === 2 && Math.max(...cells.keys()) <= stub + 1;
    const isTotal = /total|sum/i.test(rows[0]?.cells.values().next().value ?? '');
    const isApart = afterGap && !isTotal && this.least.filled > 2 && this.least.filled < Infinity && rows.every(isPair);
    if (this.header && isApart) {
      for (const row of rows) yield { row, isHeader: false, labels: this.unlabelled, doubt: 'unsure' };
      return;
    }
    for (const { cells, width = Infinity } of rows)
      this.least = { filled: Math.min(this.least.filled, cells.size), width: Math.min(this.least.width, width) };
    for (const row of rows) yield this.label(row);
  }

  private label(row: Row): LabelledRow {
    const last = this.header?.rows.at(-1);
    if (!this.header || !last) {
      const doubt = this.isUnsure && row.cells.size > 1 ? 'unsure' : undefined;
      return { row, isHeader: false, labels: this.unlabelled, doubt };
    }
    const { width = 0 } = row;
    const allowed = last.width ?? Infinity;
    if (width > allowed && (width > this.least.width || [...row.cells.keys()].some((at) => at >= allowed)))
      return { row, isHeader: false, labels: this.ragged, doubt: 'ragged' };
    const { labels } = this.header;
    return { row: last.spans?.size || row.spans?.size ? aligned(row, labels) : row, isHeader: false, labels };
  }
}

/** Moves a cell to the first column of its header. Filings spread one column over three, for the "$" and the ")". */
function aligned(row: Row, labels: Map<number, string>): Row {
  const moved: Required<Pick<Row, 'cells' | 'values' | 'spans'>> = {
    cells: new Map(),
    values: new Map(),
    spans: new Map(),
  };
  for (const [column, text] of row.cells) {
    const columns = covered(row, column);
    let to = column === firstColumn(row) && !isFigure(text) ? column : (columns.find((at) => labels.has(at)) ?? column);
    const [from, label] = [to, labels.get(to)];
    while (label && labels.get(to - 1) === label) to--;
    if (moved.cells.has(to)) to = from;
    moved.cells.set(to, text);
    const [value, end] = [row.values?.get(column), column + columns.length];
    if (value !== undefined) moved.values.set(to, value);
    if (columns.length > 1) moved.spans.set(to, end - to);
  }
  return { ...row, ...moved };
}

/** Splits tables that stand side by side: an empty column parts them, and each has names and figures of its own. */
export function sideBySide(rows: Row[]): Row[][] {
  const columns = new Map<number, { words: number; figures: number }>();
  for (const row of rows.slice(0, 1000)) {
    if (row.cells.size === 1) continue;
    for (const [column, text] of row.cells) {
      for (const at of covered(row, column)) {
        const counts = columns.get(at) ?? { words: 0, figures: 0 };
        counts[isFigure(text) ? 'figures' : 'words']++;
        columns.set(at, counts);
      }
    }
  }
  const holdsFigures = (at: number): boolean => (columns.get(at)?.figures ?? 0) * 2 >= (columns.get(at)?.words ?? 1);
  const starts = [...columns.keys()]
    .sort((a, b) => a - b)
    .filter((at) => {
      if (columns.has(at - 1) || holdsFigures(at) || (columns.get(at)?.words ?? 0) < 2) return false;
      while (columns.has(at) && !holdsFigures(at)) at++;
      return columns.has(at);
    });
  if (starts.length < 2 || starts.length > 10) return [rows];
  return starts.map((start, index) => {
    const isWithin = ([at]: [number, unknown]): boolean =>
      (index === 0 || at >= start) && at < (starts[index + 1] ?? Infinity);
    return rows.map((row) => ({ ...row, cells: new Map([...row.cells].filter(isWithin)) }));
  });
}
