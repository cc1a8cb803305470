import type { Totals } from '../models/usage';

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function dollars(amount: number): string {
  return `$${amount >= 0.1 || amount === 0 ? amount.toFixed(2) : Number(amount.toPrecision(2)).toFixed(amount < 0.001 ? 6 : 4)}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function usageText({
  calls,
  failed_calls,
  input_tokens,
  output_tokens,
  cost_usd,
  uncounted_calls,
}: Totals): string {
  const atLeast = uncounted_calls > 0 ? 'at least ' : '';
  return [
    count(calls, 'call') + (failed_calls > 0 ? ` (${failed_calls} failed)` : ''),
    input_tokens === null || output_tokens === null
      ? 'tokens unknown'
      : atLeast + count(input_tokens + output_tokens, 'token'),
    cost_usd === null ? 'cost unknown' : atLeast + dollars(cost_usd),
  ].join(' · ');
}

export function capital(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
