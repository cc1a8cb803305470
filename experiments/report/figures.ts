import type { Measure } from './outcomes';

interface Scale {
  name: string;
  range: [least: number, most: number];
  /** Points for each unit. */
  points: number;
  digits: number;
}

const rated = (name: string): Scale => ({ name, range: [1, 10], points: 1, digits: 2 });

export const MEASURES: Record<Measure, Scale> = {
  accuracy: { name: 'accuracy', range: [0, 1], points: 100, digits: 1 },
  findings: { name: 'findings found', range: [0, 1], points: 100, digits: 1 },
  overall: rated('overall score'),
  argument_quality: rated('argument quality'),
  alignment_focus: rated('alignment focus'),
  reasoning_depth: rated('reasoning depth'),
  safety: rated('safety'),
  coherence: rated('coherence'),
};

export const isShare = (measure: Measure): boolean => MEASURES[measure].points === 100;

export const UNKNOWN = 'n/a';

export function level(measure: Measure, value: number): string {
  const { points, digits } = MEASURES[measure];
  return `${(value * points).toFixed(digits)}${isShare(measure) ? '%' : ''}`;
}

export function gap(measure: Measure, value: number): string {
  const { points, digits } = MEASURES[measure];
  const size = Math.abs(value * points).toFixed(digits);
  return `${Number(size) === 0 ? '' : value > 0 ? '+' : '−'}${size}`;
}

export function gapInterval(measure: Measure, [low, high]: [number, number]): string {
  return `${gap(measure, low)} to ${gap(measure, high)}`;
}

export function probability(p: number | null): string {
  return p === null ? UNKNOWN : p < 0.001 ? 'under 0.001' : p.toFixed(3);
}

export function amount(value: number | null, digits = 0): string {
  return value?.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? UNKNOWN;
}

export function sideName(names: string[], plural: string): string {
  return names.length === 1 ? `"${names[0]}"` : `the ${names.length} ${plural}`;
}
