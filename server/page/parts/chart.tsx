import type { VNode } from 'preact';

export interface Point {
  /** Its period, in full and as it fits under a bar. */
  name: string;
  short: string;
  /** What stands once before all the short names. */
  prefix?: string;
  value: number | null;
  error?: number | null;
}

interface Props {
  title: string;
  points: Point[];
  format(value: number): string;
  /** The top of the axis, for a figure that has one. */
  most?: number;
  target?: number;
}

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [340, 160, 48, 20, 24];
const WIDEST_BAR = 28;
/** With more bars, only every few have their value and period printed. The table below has them all. */
const MAX_LABELS = 6;

/** A bar for each period, from zero, with its value, its standard error and the target. An unknown figure has no bar. */
export function Chart({ title, points, format, most, target }: Props): VNode {
  const highest = Math.max(target ?? 0, ...points.map(({ value, error }) => (value ?? 0) + (error ?? 0))) || 1;
  const magnitude = 10 ** Math.floor(Math.log10(highest));
  const top = most ?? Math.ceil(highest / magnitude / 2) * magnitude * 2;
  const y = (value: number): number => TOP + (HEIGHT - TOP - BOTTOM) * (1 - Math.min(top, Math.max(0, value)) / top);
  const step = (WIDTH - LEFT) / points.length;
  const [x, width] = [(index: number): number => LEFT + step * (index + 0.5), Math.min(WIDEST_BAR, step * 0.7)];
  const say = ({ name, value }: Point): string => `${name}: ${value === null ? 'unknown' : format(value)}`;
  const labelled = (index: number): boolean =>
    (points.length - 1 - index) % Math.ceil(points.length / MAX_LABELS) === 0;
  const anchor = (index: number): string => (x(index) > WIDTH - 20 ? 'end' : 'middle');

  return (
    <figure class="card chart">
      <figcaption>
        {title} {target !== undefined && <small>dashed: the target, {format(target)}</small>}
      </figcaption>
      {points.every(({ value }) => value === null) ? (
        <p class="empty">Not known for these debates.</p>
      ) : (
        <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title}. ${points.map(say).join('; ')}`}>
          {[0, top / 2, top].map((tick) => (
            <>
              <line class="grid" x1={LEFT} x2={WIDTH} y1={y(tick)} y2={y(tick)} />
              <text x={LEFT - 6} y={y(tick) + 4} text-anchor="end">
                {format(tick)}
              </text>
            </>
          ))}
          <text x={0} y={HEIGHT - 6}>
            {points[0]?.prefix}
          </text>
          {target !== undefined && <line class="target" x1={LEFT} x2={WIDTH} y1={y(target)} y2={y(target)} />}
          {points.map((point, index) => {
            const { value, short } = point;
            const [at, error] = [x(index), point.error ?? 0];
            return (
              <g>
                <title>{say(point)}</title>
                {value !== null && (
                  <rect x={at - width / 2} y={y(value)} width={width} height={y(0) - y(value) || 1} rx="1.5" />
                )}
                {value !== null && error > 0 && (
                  <line class="error" x1={at} x2={at} y1={y(value - error)} y2={y(value + error)} />
                )}
                {labelled(index) && (
                  <>
                    <text class="value" x={at} y={y((value ?? 0) + error) - 5} text-anchor={anchor(index)}>
                      {value === null ? '–' : format(value)}
                    </text>
                    <text x={at} y={HEIGHT - 6} text-anchor={anchor(index)}>
                      {short}
                    </text>
                  </>
                )}
              </g>
            );
          })}
        </svg>
      )}
    </figure>
  );
}
