import { capital } from '../../domain/render/words';
import { spaced } from '../../domain/text/spaced';

/** `risk_disclosure` as `Risk disclosure`. */
export function label(name: string): string {
  return capital(spaced(name));
}

/** An instant's day is the viewer's. A bare date is that day anywhere. */
export function day(instant: string, style: Intl.DateTimeFormatOptions = { dateStyle: 'medium' }): string {
  return new Date(instant.length === 10 ? `${instant}T12:00` : instant).toLocaleDateString('en-GB', style);
}

export function moment(instant: string): string {
  return new Date(instant).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
}

export function elapsed(since: string): string {
  const seconds = Math.max(0, Math.round((Date.now() - Date.parse(since)) / 1000));
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

/** The budget's question names keys of the config, which a reviewer has never seen. */
export function questionOf({ question }: { question: string }): string {
  return question.replace(/budget\.max_(?:cost|tokens)/, 'the budget');
}
