import type { Allowance } from '../../domain/models/call';

export type Headers = Record<string, string | string[] | undefined>;

/** So many requests or tokens in any stretch of `windowMs`. */
export interface Limit {
  unit: Allowance['unit'];
  amount: number;
  windowMs: number;
  /** How much of it is still to be had, where the provider says. */
  left?: number;
}

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

const NUMBER = /^\d{1,15}(\.\d+)?$/;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: 60 * MINUTE_MS };

/** Each provider's header names, with `*` for limit, remaining or reset. */
const NAMES: [Limit['unit'], string][] = [
  ['requests', 'x-ratelimit-*-requests'], // OpenAI, Azure, Groq
  ['tokens', 'x-ratelimit-*-tokens'],
  ['requests', 'x-ratelimit-*-req-minute'], // Mistral
  ['tokens', 'x-ratelimit-*-tokens-minute'],
  ['requests', 'anthropic-ratelimit-requests-*'],
  ['tokens', 'anthropic-ratelimit-tokens-*'],
  ['tokens', 'anthropic-ratelimit-input-tokens-*'], // The later wins, and this one bounds a prompt.
];

/** The time until a moment that is given as seconds, as a duration such as `2m59.5s`, as a date, or since 1970. */
export function msUntil(given: unknown): number | undefined {
  const text = typeof given === 'string' || typeof given === 'number' ? String(given) : '';
  if (NUMBER.test(text)) {
    const number = Number(text);
    return number < 1e9 ? Math.ceil(number * 1000) : Math.max(0, (number < 1e12 ? number * 1000 : number) - Date.now());
  }
  if (/^(\d{1,9}(\.\d+)?(ms|s|m|h)){1,4}$/.test(text)) {
    const parts = [...text.matchAll(/([\d.]+)([a-z]+)/g)];
    return Math.ceil(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
  }
  const date = /[a-z]/i.test(text) ? Date.parse(text) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

export function retryAfterMs(headers: Headers): number | undefined {
  const exact = String(headers['retry-after-ms'] ?? '');
  return NUMBER.test(exact) ? Math.ceil(Number(exact)) : msUntil(headers['retry-after']);
}

/** The limits that a response states. */
export function limitsIn(headers: Headers): Limit[] {
  return NAMES.flatMap(([unit, name]) => {
    const header = (part: string): string => String(headers[name.replace('*', part)] ?? '');
    if (!NUMBER.test(header('limit'))) return [];
    const amount = Number(header('limit'));
    const used = amount - Number(header('remaining') || NaN);
    const resetMs = msUntil(header('reset'));
    // Few headers name their window, and they differ. What was used comes back by the reset, which gives the rate.
    const windowMs = resetMs && used > 0 ? (resetMs * amount) / used : 0;
    // Groq counts requests by the day.
    if (unit === 'requests' && windowMs > DAY_MS / 2) return [{ unit, amount, windowMs: DAY_MS, left: amount - used }];
    if (windowMs) return [{ unit, amount, windowMs: Math.min(MINUTE_MS, windowMs) }];
    return unit === 'tokens' || name.endsWith('minute') ? [{ unit, amount, windowMs: MINUTE_MS }] : [];
  });
}
