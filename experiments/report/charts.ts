import { oneLine, printable } from '../../domain/text/printable';

export interface Range {
  label: string;
  value: number;
  interval: [number, number] | null;
  muted: boolean;
}

type Bounds = [least: number, most: number];

export type Chart =
  | { kind: 'ranges'; axis: string; ranges: Range[]; bounds?: Bounds; zero?: boolean }
  | { kind: 'scatter'; axis: string; across: string; dots: (Range & { x: number })[]; bounds: Bounds };

/** The table under a chart has every row. */
const MAX_ROWS = 40;
const LINE = 13;

export function escapeHtml(text: string): string {
  return printable(text).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function tag(name: string, attributes: Record<string, string | number>, inner = ''): string {
  const shown = (value: string | number): string => (typeof value === 'number' ? value.toFixed(1) : escapeHtml(value));
  const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${shown(value)}"`);
  return `<${name}${pairs.join('')}>${inner}</${name}>`;
}

const line = (x1: number, y1: number, x2: number, y2: number, style: string): string =>
  tag('line', { x1, y1, x2, y2, class: style });
const label = (x: number, y: number, anchor: string, text: string): string =>
  tag('text', { x, y, 'text-anchor': anchor }, escapeHtml(text));
const toneOf = ({ muted }: Range): string => (muted ? 'muted' : 'marked');

function svg(width: number, height: number, kind: string, title: string, parts: string[]): string {
  return tag(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, class: kind, role: 'img', 'aria-label': title },
    parts.join(''),
  );
}

/** Maps values onto pixels, with ticks at round numbers. */
function scale(
  [least, most]: Bounds,
  from: number,
  to: number,
): { at(value: number): number; ticks: [number, string][] } {
  const span = most - least || 1;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = power * ([1, 2, 5].find((factor) => span / (power * factor) <= 6) ?? 10);
  const at = (value: number): number => from + ((value - least) / span) * (to - from);
  const ticks: [number, string][] = [];
  for (let index = Math.ceil(least / step); index * step <= most + step / 1e6; index++)
    ticks.push([
      at(index * step),
      (index * step + 0).toLocaleString('en-US', { maximumSignificantDigits: 4 }).replace('-', '−'),
    ]);
  return { at, ticks };
}

function rangesChart({ axis, ranges: all, bounds, zero }: Chart & { kind: 'ranges' }): string {
  const ranges = all.slice(0, MAX_ROWS);
  const reach = Math.max(0.5, ...ranges.flatMap(({ value, interval }) => (interval ?? [value]).map(Math.abs))) * 1.05;
  const [width, left, row] = [900, 320, 24];
  const bottom = ranges.length * row + 8;
  const { at, ticks } = scale(bounds ?? [-reach, reach], left, width - 20);
  const rows = ranges.map((range, index) => {
    const y = 4 + (index + 0.5) * row;
    const bar = range.interval ? line(at(range.interval[0]), y, at(range.interval[1]), y, toneOf(range)) : '';
    return (
      label(left - 14, y + 4, 'end', oneLine(range.label, 48)) +
      bar +
      tag('circle', { cx: at(range.value), cy: y, r: 4, class: toneOf(range) })
    );
  });
  return svg(width, bottom + 40, 'ranges', axis, [
    ...ticks.map(([x, text]) => line(x, 0, x, bottom, 'grid') + label(x, bottom + 15, 'middle', text)),
    zero ? line(at(0), 0, at(0), bottom, 'zero') : '',
    ...rows,
    label((left + width - 20) / 2, bottom + 34, 'middle', axis),
  ]);
}

function scatterChart({ axis, across, dots, bounds }: Chart & { kind: 'scatter' }): string {
  const [width, left, right, top, bottom] = [440, 36, 290, 26, 226];
  const x = scale([0, Math.max(...dots.map((dot) => dot.x)) * 1.08], left, right);
  const y = scale(bounds, bottom, top);
  // Names stand in a column beside the plot, so that close dots stay readable.
  let nameY = top - LINE;
  const marks = dots
    .toSorted((a, b) => b.value - a.value)
    .map((dot, index) => {
      const [cx, cy] = [x.at(dot.x), y.at(dot.value)];
      nameY = Math.max(nameY + LINE, Math.min(cy, bottom - (dots.length - 1 - index) * LINE));
      const bar = dot.interval ? line(cx, y.at(dot.interval[0]), cx, y.at(dot.interval[1]), toneOf(dot)) : '';
      const name =
        line(cx, cy, right + 8, nameY, 'leader') + label(right + 12, nameY + 4, 'start', oneLine(dot.label, 20));
      return name + bar + tag('circle', { cx, cy, r: 4, class: toneOf(dot) });
    });
  return svg(width, Math.max(bottom + 42, nameY + LINE), 'scatter', `${axis} against ${across}`, [
    ...y.ticks.map(([at, text]) => line(left, at, right, at, 'grid') + label(left - 6, at + 4, 'end', text)),
    ...x.ticks.map(([at, text]) => line(at, top, at, bottom, 'grid') + label(at, bottom + 15, 'middle', text)),
    ...marks,
    label(left, 14, 'start', axis),
    label((left + right) / 2, bottom + 34, 'middle', across),
  ]);
}

/** Empty when there is nothing to draw. */
export function drawChart(chart: Chart): string {
  if (chart.kind === 'ranges') return chart.ranges.length > 0 ? rangesChart(chart) : '';
  return chart.dots.length > 0 ? scatterChart(chart) : '';
}
