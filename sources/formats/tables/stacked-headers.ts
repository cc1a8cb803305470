import { oneLine } from '../../../domain/text/printable';
import type { Header } from './headers';
import { firstColumn, type Row, spread } from './row';

const MAX_ROWS = 4;
const MAX_PART = 60;
const UNIT = /^\(.*\)$|^(?:in )?(?:[A-Z]{0,3}\p{Sc}|%|[kmT]?[A-Z]{3}\b)/u;

type Labels = Map<number, string>;

/**
 * The last of `rows`, with those above it that group its columns: 2024 over Q1 to Q4 gives "2024 Q3". `stub` is the
 * column that names the rows, and `figures` are the columns of figures.
 */
export function stackHeader(rows: Row[], stub: number, figures: number[], preamble: RegExp): Header {
  const header = rows.slice(-1);
  let labels: Labels = new Map(header.flatMap((row) => [...spread(row)]).map(([at, text]) => [at, oneLine(text, 80)]));
  for (const upper of rows.slice(-MAX_ROWS, -1).reverse()) {
    const lower = header[0] ?? upper;
    const isTitle = upper.cells.size === 1 && firstColumn(upper) <= stub;
    if (
      isTitle ||
      upper.hidden ||
      (!upper.spans?.size && preamble.test(upper.cells.get(stub) ?? '') && labels.has(stub))
    )
      break;
    const groups = groupsOver(
      labels,
      upper,
      lower,
      stub,
      figures.toSorted((a, b) => a - b),
    );
    if (!groups) break;
    header.unshift(upper);
    const columns = [...new Set([...labels.keys(), ...groups.keys()])].sort((a, b) => a - b);
    labels = new Map(columns.map((at) => [at, joined(oneLine(groups.get(at) ?? '', MAX_PART), labels.get(at) ?? '')]));
  }
  return { rows: header, labels };
}

function joined(group: string, label: string): string {
  if (group && /^[-–—]$/.test(label)) return group;
  return label === group || label.startsWith(`${group} `) ? label : `${group} ${label}`.trim();
}

/** What `upper` adds to each column's label. Undefined if it is no part of the header. */
function groupsOver(labels: Labels, upper: Row, lower: Row, stub: number, figures: number[]): Labels | undefined {
  if (upper.spans?.size || (upper.isHeader && lower.isHeader)) return spread(upper);
  const cells = [...upper.cells].filter(([at]) => at !== stub);
  const repeated = repeatedColumns(lower.spans?.size ? lower.cells : labels);
  const sharesStub = !upper.cells.has(stub) || !labels.has(stub) || upper.cells.get(stub) === labels.get(stub);
  const isOverUnits = figures.length > 0 && figures.every((at) => UNIT.test(labels.get(at) ?? ''));
  const repeats = new Set(cells.map(([, text]) => text)).size < cells.length;
  if (repeated.length === 0 && (upper.number < lower.number - 1 || !(sharesStub || isOverUnits || repeats)))
    return undefined;

  const own = new Map([...upper.cells].filter(([at]) => !labels.has(at)));
  if ((repeated.length > 0 ? repeated : figures).every((at) => upper.cells.has(at))) return upper.cells;
  // A merged cell that was saved as CSV keeps its text in one column only.
  if (repeated.length > 0) {
    const groups = filledRight(cells, labels, repeated) ?? byRepeats(cells, labels, repeated);
    return new Map([...own, ...(groups ?? [])]);
  }
  const arePeriods = cells.every(([, text]) => /(?:19|20|FY ?)\d\d/.test(text)) && cells[0]?.[0] === figures[0];
  const areUndated = figures.every((at) => !/\d\d|change|var|growth|%|total/i.test(labels.get(at) ?? ''));
  if (arePeriods && areUndated) return new Map([...own, ...(filledRight(cells, labels, figures) ?? [])]);
  return cells.length > 1 ? upper.cells : own;
}

function repeatedColumns(labels: Labels): number[] {
  const counts = new Map<string, number>();
  for (const text of labels.values()) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...labels].filter(([, text]) => (counts.get(text) ?? 0) > 1).map(([at]) => at);
}

/** Each group reaches to the next, as long as that tells all of `columns` apart. */
function filledRight(groups: [number, string][], labels: Labels, columns: number[]): Labels | undefined {
  const starts = new Map(groups);
  const filled: Labels = new Map();
  let group: string | undefined;
  for (let at = groups[0]?.[0] ?? 0; at <= (columns.at(-1) ?? -1); at++) {
    group = starts.get(at) ?? group;
    if (group && labels.has(at)) filled.set(at, group);
  }
  const names = new Set(columns.map((at) => `${filled.get(at)} ${labels.get(at)}`));
  return columns.every((at) => filled.has(at)) && names.size === columns.length
    ? new Map([...starts, ...filled])
    : undefined;
}

/** For centred groups. A new group begins where a label comes again, and must have exactly one cell above it. */
function byRepeats(groups: [number, string][], labels: Labels, columns: number[]): Labels | undefined {
  const runs: Map<string | undefined, number>[] = [];
  for (const at of columns) {
    if (runs.at(-1)?.has(labels.get(at)) ?? true) runs.push(new Map());
    runs.at(-1)?.set(labels.get(at), at);
  }
  const starts = new Map(groups);
  const result: Labels = new Map();
  for (const run of runs) {
    const [name, ...others] = [...run.values()].flatMap((at) => starts.get(at) ?? []);
    if (!name || others.length > 0) return undefined;
    for (const at of run.values()) result.set(at, name);
  }
  return result;
}
