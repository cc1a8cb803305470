// A stretch of a snapshot, laid out again for a person: its pages, headings, paragraphs and tables.
import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { blocksOf, PAGE_LABEL, type Block } from '../../sources/sentences/lines';
import type { MarkedText } from '../../sources/snapshot';

/** How far beyond the stretch to look for the ends of its first and last lines. */
const MAX_LINE = 4000;
const LABELLED = /^(\[[^\]]+\] )?(.+?): (.*)$/s;

const rowSchema = z.object({ start: z.int(), end: z.int(), cells: z.array(z.string()) });
export type Row = z.infer<typeof rowSchema>;

export const partSchema = z.union([
  z.object({ kind: z.enum(['place', 'heading', 'prose', 'code']), start: z.int(), text: z.string() }),
  z.object({ kind: z.literal('table'), head: rowSchema.nullable(), rows: z.array(rowSchema) }),
]);
/** Offsets are the snapshot's. A `place` is the start of a page, a sheet or a slide. */
export type Part = z.infer<typeof partSchema>;

interface Line {
  start: number;
  end: number;
  cells: string[];
  /** Each cell's column, where the line names them, as in `Turnover | 2025: 8,400,000`. */
  labels?: string[];
}

function lineOf(text: string, start: number, name: string): Line | undefined {
  const at = { start, end: start + text.length };
  if (text.startsWith('|') && text.endsWith('|'))
    return {
      ...at,
      cells: text
        .slice(1, -1)
        .split(/(?<!\\)\|/)
        .map((cell) => cell.trim()),
    };
  if (!/ \| |^\| /.test(text)) {
    const delimiter = text.includes('\t') ? '\t' : /\.csv$/i.test(name) && (text.includes(';') ? ';' : ',');
    const options = { relax_quotes: true, skip_records_with_error: true };
    const [cells] = delimiter ? parse(text, { delimiter, ...options }) : [];
    return cells && { ...at, cells };
  }
  const cells = ` ${text} `.split(/(?<= )\|(?= )/).map((cell) => cell.trim());
  const named = cells.map((cell) => LABELLED.exec(cell));
  if (named.slice(1).includes(null)) return { ...at, cells };
  const labels = named.map((match) => match?.[2] ?? '');
  if (new Set(labels).size < labels.length) return { ...at, cells };
  return {
    ...at,
    labels,
    cells: named.map((match, index) => (match ? (match[1] ?? '') + match[3] : (cells[index] ?? ''))),
  };
}

/** A row leaves out its empty cells, so the columns are those of all rows, each after the one that it followed. */
function columnsOf(lines: Line[]): string[] {
  const columns: string[] = [];
  for (const { labels = [] } of lines) {
    let next = 0;
    for (const label of labels) {
      if (!columns.includes(label)) columns.splice(next, 0, label);
      next = columns.indexOf(label) + 1;
    }
  }
  return columns;
}

/** The document's own line of headers becomes the head if it says nothing that the rows' labels do not. */
function labelledTable(lines: Line[], above: Line | undefined): { table: Part; tookAbove: boolean } {
  const columns = columnsOf(lines);
  const spare = above?.cells.filter((cell) => cell && !columns.includes(cell)) ?? [];
  const corner = columns[0] === '' && spare[0] === above?.cells[0] ? spare.shift() : undefined;
  const tookAbove = above !== undefined && spare.length === 0;
  const { start, end } = tookAbove ? above : { start: 0, end: 0 };
  const head = { start, end, cells: columns.map((label) => label || (tookAbove && corner) || '') };
  const rows = lines.map(({ start, end, cells, labels = [] }) => ({
    start,
    end,
    cells: columns.map((label) => cells[labels.indexOf(label)] ?? ''),
  }));
  return { table: { kind: 'table', head, rows }, tookAbove };
}

function tablesOf(lines: Line[], hasHead: boolean): Part[] {
  const runs: Line[][] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last && Boolean(last[0]?.labels) === Boolean(line.labels)) last.push(line);
    else runs.push([line]);
  }
  const tables: Part[] = [];
  for (const [index, run] of [...runs.entries()].reverse()) {
    if (run[0]?.labels) {
      const { table, tookAbove } = labelledTable(run, runs[index - 1]?.at(-1));
      if (tookAbove) runs[index - 1]?.pop();
      tables.unshift(table);
    } else if (run.length > 0) {
      const head = hasHead && index === 0 && run.length > 1 ? (run.shift() as Line) : null;
      tables.unshift({ kind: 'table', head, rows: run });
    }
  }
  return tables;
}

/** Prose is cut at the stretch's ends, between words, so that an excerpt gives away no more than was asked for. */
function proseOf(text: string, { kind, start, end }: Block, from: number, to: number): Part {
  let [first, last] = [Math.max(start, from), Math.min(end, to)];
  if (first > start) first += /^\S{0,20}\s/.exec(text.slice(first - 1, last))?.[0].slice(1).length ?? 0;
  if (last < end) last -= /\s\S{0,20}$/.exec(text.slice(first, last + 1))?.[0].slice(1).length ?? 0;
  if (kind === 'heading' && first === start) first += /^#+\s+/.exec(text.slice(first, last))?.[0].length ?? 0;
  const before = start < from ? '…' : '';
  const words = before + text.slice(first, last) + (last < end ? '…' : '');
  return { kind: kind === 'row' ? 'prose' : kind, start: first - before.length, text: words };
}

export function partsOf({ text, marks }: MarkedText, name: string, from: number, to: number): Part[] {
  // Only the lines around the stretch are parsed, since a document may have millions of characters.
  const offset = Math.max(text.lastIndexOf('\n', from - 1) + 1, from - MAX_LINE, 0);
  const stretch = text.slice(offset, to + MAX_LINE);
  const near = marks
    .filter(({ start }, index) => start < to && (marks[index + 1]?.start ?? Infinity) > offset)
    .map(({ label, start }) => ({ label, start: Math.max(0, start - offset) }));
  const paged = PAGE_LABEL.test(marks[0]?.label ?? '');
  const places = marks.filter(({ start }) => start >= offset && start < to);

  const parts: Part[] = [];
  let lines: Line[] = [];
  const endTable = (): void => {
    const [first, second] = lines;
    const underlined = first && second && /-{3}/.test(text.slice(first.end, second.start));
    parts.push(...tablesOf(lines, Boolean(underlined) || (first?.start === 0 && /\.[ct]sv$/i.test(name))));
    lines = [];
  };
  for (const found of blocksOf({ text: stretch, marks: near })) {
    const block = { ...found, start: found.start + offset, end: found.end + offset };
    if (block.end <= from) continue;
    if (block.start >= to) break;
    // A sentence can run over a page's end, which is then shown before the next.
    const passed = places.splice(0, places.findLastIndex(({ start }) => start <= block.start) + 1);
    const place = block.kind !== 'heading' && passed.findLast(({ label }) => !/^(?:lines \d|(?:after )?§)/.test(label));
    const line = block.kind === 'row' ? lineOf(text.slice(block.start, block.end), block.start, name) : undefined;
    const apart = !paged && /\n\s*\n/.test(text.slice(lines.at(-1)?.end ?? block.start, block.start));
    if (place || !line || apart) endTable();
    if (place) parts.push({ kind: 'place', start: place.start, text: place.label });
    if (line) lines.push(line);
    else parts.push(proseOf(text, block, from, to));
  }
  endTable();
  return parts;
}
