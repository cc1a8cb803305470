import type { Table } from '../../domain/evidence/source';
import { oneLine, printable } from '../../domain/text/printable';
import { type LabelledRow, rowOf } from '../formats/tables/table';
import { SCALE } from '../library/captions';
import { tablesOf } from '../tables/extract';
import { apart, type Column, columnOf, type Grid, gridsOf, overlapped, valuesOf } from './grid';
import { headerOf } from './header';
import { type Line, linesByPlace, readingOrder } from './lines';
import { type Phrase, textOf, withoutNotes } from './phrases';
import { type Piece, rightOf, type Rule } from './piece';

/** In multiples of the font's size. */
const PARAGRAPH_GAP = 1.7;
/** Running heads and feet, between which a table can go on from one page to the next. */
const MAX_EDGE_LINES = 4;
const CAPTION_LINES = 4;

interface OpenTable {
  columns: Column[];
  /** The rows' own labels are column 0. */
  labels: Map<number, string>;
  title: string;
  scale?: string;
  rows: LabelledRow[];
  /** Rows that are in the text alone. */
  unplaced: number;
}

/** Turns the words of one page after another into text and tables. */
export class PageLayout {
  private readonly found: OpenTable[] = [];
  /** The table that the last page ended with. */
  private carried?: OpenTable;

  /** `unsure` is whether the page has a table of figures with no clear header. */
  page(location: string, words: Piece[], rules: Rule[] = []): { text: string; unsure: boolean } {
    const lines = readingOrder(words);
    const texts = lines.map((line) => line.map(textOf).join(' | '));
    let [floor, unsure] = [-1, false];
    let table: OpenTable | undefined;
    for (const grid of gridsOf(lines)) {
      table = this.tableFor(grid, lines, floor, rules, location);
      unsure ||= !table && grid.rows.length > 2 && grid.columns.filter(({ hasFigures }) => hasFigures).length > 1;
      for (const at of grid.rows) texts[at] = rowText(lines, at, grid, table) ?? texts[at] ?? '';
      floor = grid.rows.at(-1) as number;
    }
    this.carried = lines.length - floor - 1 <= MAX_EDGE_LINES ? table : undefined;

    const text = texts.map((line, at) => {
      const [above, first] = [lines[at - 1]?.at(-1), lines[at]?.[0] as Phrase];
      if (!above) return line;
      return `${above.y - first.y > PARAGRAPH_GAP * Math.max(first.size, above.size) ? '\n\n' : '\n'}${line}`;
    });
    return { text: printable(text.join('')), unsure };
  }

  tables(): Table[] {
    return this.found
      .filter(({ rows }) => rows.length > 1)
      .flatMap(({ rows, title, scale, unplaced }) => {
        const missing =
          unplaced > 0 && `Rows whose cells fit no column are missing (${unplaced}), so a sum may be short.`;
        const notes = [scale, missing].filter((note) => typeof note === 'string');
        return tablesOf(rows, { title }).map((table) => ({ ...table, notes: [...notes, ...table.notes] }));
      });
  }

  private tableFor(grid: Grid, lines: Line[], floor: number, rules: Rule[], location: string): OpenTable | undefined {
    const { columns } = grid;
    const rows = grid.rows.map((at) => lines[at] as Line);
    const { y, size } = rows[0]?.at(-1) as Phrase;
    const ceiling = lines[floor]?.at(-1)?.y ?? -Infinity;
    // A header's cells are often drawn one by one, each with several lines.
    const drawnBefore = lines.slice(floor + 1, grid.rows[0]).flat();
    const above = linesByPlace(drawnBefore.filter((cell) => cell.y > y && (cell.y < ceiling || ceiling < y)));
    const header = headerOf(rows, columns, above, ceiling > y ? lines[floor] : undefined, rules);
    const labels = new Map([header?.corner ?? '', ...(header?.labels ?? [])].map((label) => oneLine(label)).entries());
    const { carried } = this;
    if (carried && floor < 0 && (header?.first ?? above.length) <= MAX_EDGE_LINES) {
      const linesUp = (own: Column, at: number): boolean =>
        (['left', 'right'] as const).some(
          (side) => Math.abs(own[side] - (carried.columns[at]?.[side] ?? NaN)) < size / 2,
        );
      // Any other year or heading above its columns may be a header that was not understood.
      const isBare = above
        .flat()
        .every((cell) => columnOf(columns, cell) < 0 || /^\D{0,8}\d{1,3}(?!\d)/.test(cell.text));
      const isSame = header ? `${[...labels]}` === `${[...carried.labels]}` : isBare && columns.every(linesUp);
      if (isSame && columns.length === carried.columns.length) return carried;
    }
    if (!header) return undefined;

    const caption = above.slice(0, header.first).slice(-CAPTION_LINES).flat().map(textOf);
    const scale = above
      .flat()
      .map(textOf)
      .findLast((text) => SCALE.test(text));
    const name = caption.findLast((text) => text !== scale && /^[\p{Lu}\p{Lo}].{8}/u.test(text));
    const table = {
      columns,
      labels,
      title: [location, name].filter(Boolean).join(', '),
      scale: scale && oneLine(scale, 150),
      rows: [],
      unplaced: 0,
    };
    this.found.push(table);
    return table;
  }
}

/**
 * Each figure after its heading, which also adds the row to its table. With no headings an empty cell keeps its
 * place. Nothing, if the row's cells do not fall one to a column.
 */
function rowText(lines: Line[], at: number, { columns }: Grid, table?: OpenTable): string | undefined {
  const line = lines[at] as Line;
  const values = valuesOf(line).flatMap((cell) => apart(cell, columns));
  const places = values.map((cell) => columnOf(columns, cell) + 1);
  const straddles = values.some((cell) => overlapped(columns, cell.x, rightOf(cell)).length > 1);
  if (straddles || places.some((place, index) => place <= (places[index - 1] ?? 0))) {
    if (table) table.unplaced++;
    return undefined;
  }
  const cells = new Map(values.map((cell, index) => [places[index] as number, textOf(cell)]));
  const name = valuesOf(line).length < line.length ? textOf(line[0] as Phrase) : '';
  if (!table) {
    const placed = Array.from({ length: places.at(-1) ?? 0 }, (_, column) => cells.get(column + 1) ?? '');
    return [name, ...placed].join(' | ').trimStart();
  }

  const above = lines[at - 1];
  const wrapped = above?.length === 1 && /^\p{Ll}/u.test(name) ? `${textOf(above[0] as Phrase)} ` : '';
  const plain = [...cells].map(([column, text]): [number, string] => [column, withoutNotes(text)]);
  table.rows.push({
    row: rowOf([[0, wrapped + name], ...plain], table.rows.length + 1),
    isHeader: false,
    labels: table.labels,
  });
  const labelled = [...cells].map(([column, text]) =>
    table.labels.get(column) ? `${table.labels.get(column)}: ${text}` : text,
  );
  return [name, ...labelled].filter(Boolean).join(' | ');
}
