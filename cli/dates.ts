import { toMillis } from '../domain/config/duration';
import { InputError } from '../domain/errors';

/** A date, an ISO time, or a time ago such as `7d`. A bare date means the whole of that day, in UTC. */
export function instantOf(flag: '--since' | '--until', value: string | undefined): Date | undefined {
  if (value === undefined) return undefined;
  const ago = toMillis(value);
  if (ago > 0) return new Date(Date.now() - ago);
  const day = /^\d{4}-\d\d-\d\d/.exec(value)?.[0];
  const date = new Date(value === day && flag === '--until' ? `${day}T23:59:59.999Z` : value);
  // JavaScript would read 30 February as a day in March.
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day)) return date;
  throw new InputError(`${flag} ${value}: give a date such as 2026-03-31, or a time ago such as 7d.`);
}
