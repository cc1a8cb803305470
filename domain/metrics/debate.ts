import type { DebateEvent } from '../debate/events';
import type { DebateRecord } from '../debate/record';
import { mean, type Dimension } from '../review/score';
import type { Period } from './schema';

/** The mean over a debate's arguments, with a reviewer's score where there is one. Null when none was scored. */
export function scoreOf({ memo, scores }: DebateRecord, dimension: Dimension): number | null {
  return mean((memo?.scores ?? scores).flatMap((score) => score[dimension] ?? []));
}

/** The time that the debate ran. The clock stops for an open review, and between a failure and its retry. */
export function workingSeconds(events: DebateEvent[]): number {
  let total = 0;
  let since: number | undefined;
  for (const event of events) {
    const at = Date.parse(event.at);
    if (event.type === 'started' || event.type === 'resumed' || event.type === 'review_closed') since ??= at;
    if (event.type === 'finished' || (event.type === 'review_opened' && event.review.state === 'open')) {
      total += Math.max(0, at - (since ?? at));
      since = undefined;
    }
  }
  return total / 1000;
}

/** Gives the date of an instant in a time zone. */
export function calendarOf(timeZone: string): (instant: string) => string {
  const format = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  return (instant) => {
    const parts = Object.fromEntries(format.formatToParts(new Date(instant)).map(({ type, value }) => [type, value]));
    return `${parts.year}-${parts.month}-${parts.day}`;
  };
}

/** The first day of the period that holds this day. */
export function periodStart(day: string, period: Period): string {
  const date = new Date(day);
  if (period === 'month') date.setUTCDate(1);
  if (period === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return date.toISOString().slice(0, 10);
}
