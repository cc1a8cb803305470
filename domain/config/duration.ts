import { z } from 'zod';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000, y: 31_557_600_000 };
const PATTERN = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w|y)$/i;
const MAX_MS = 100 * UNIT_MS.y;

/** A number of seconds, or a number with a unit: `500ms`, `120s`, `5m`, `2h`, `7d`, `1w`, `7y`. */
type Duration = string | number;

export function toMillis(duration: Duration): number {
  if (typeof duration === 'number') return Math.ceil(duration * 1000);
  const [, amount, unit] = PATTERN.exec(duration.trim()) ?? [];
  return unit ? Math.ceil(Number(amount) * UNIT_MS[unit.toLowerCase() as keyof typeof UNIT_MS]) : NaN;
}

const MEND = 'expected a duration such as 90s, 5m, 2h or 7d (at most 100y)';

export const durationSchema = z
  .union([z.string(), z.number()], MEND)
  .refine((duration) => toMillis(duration) > 0 && toMillis(duration) <= MAX_MS, MEND);
