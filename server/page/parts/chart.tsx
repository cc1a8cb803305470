import type { VNode } from 'preact';
import { day } from '../words';

interface Point {
  start: string;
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

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [340, 150, 48, 10, 24];
const WIDEST_BAR = 28;

/** A bar for each period, from zero, with its standard error and the target. An unknown figure has no bar. */
export function Chart({ title, points, format, most, target }: Props): VNode {
  const highest = Math.max(target ?? 0, ...points.map(({ value, error }) => (value ?? 0) + (error ?? 0))) || 1;
  const magnitude = 10 ** Math.floor(Math.log10(highest));
  const top = most ?? Math.ceil(highest / magnitude / 2) * magnitude * 2;
  const y = (value: number): number => TOP + (HEIGHT - TOP - BOTTOM) * (1 - Math.min(top, Math.max(0, value)) / top);
  const step = (WIDTH - LEFT) / points.length;
  const [x, width] = [(index: number): number => LEFT + step * (index + 0.5), Math.min(WIDEST_BAR, step * 0.7)];
  const say = ({ start, value }: Point): string => `${day(start)}: ${value === null ? 'unknown' : format(value)}`;
  const [first, last] = [points[0], points.at(-1)] as [Point, Point];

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
          {points.map(
            ({ start, value, error }, index) =>
              value !== null && (
                <g>
                  <title>{say({ start, value })}</title>
                  <rect x={x(index) - width / 2} y={y(value)} width={width} height={y(0) - y(value) || 1} rx="1.5" />
                  {Boolean(error) && (
                    <line
                      class="error"
                      x1={x(index)}
                      x2={x(index)}
                      y1={y(value - Number(error))}
                      y2={y(value + Number(error))}
                    />
                  )}
                </g>
              ),
          )}
          {target !== undefined && <line class="target" x1={LEFT} x2={WIDTH} y1={y(target)} y2={y(target)} />}
          <text x={first === last ? x(0) : LEFT} y={HEIGHT - 6} text-anchor={first === last ? 'middle' : 'start'}>
            {day(first.start)}
          </text>
          {first !== last && (
            <text x={WIDTH} y={HEIGHT - 6} text-anchor="end">
              {day(last.start)}
            </text>
          )}
        </svg>
      )}
    </figure>
  );
}
