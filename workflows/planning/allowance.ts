import type { KeyLimits } from '../../domain/models/facts';
import type { Estimate } from './estimate';

/** What a debate is expected to ask of one model. */
export interface Demand {
  calls: number;
  tokens: number;
  /** The usual prompt and reply of its most demanding seat. */
  largest: number;
}

const figure = (amount: number): string => Math.round(amount).toLocaleString('en-US');

export function demandOn(model: string, { by_seat }: Estimate): Demand {
  const seats = Object.values(by_seat)
    .filter((seat) => seat.model === model)
    .map(({ calls, input_tokens, output_tokens }) => ({ calls, tokens: input_tokens + output_tokens }));
  return {
    calls: seats.reduce((sum, { calls }) => sum + calls, 0),
    tokens: seats.reduce((sum, { tokens }) => sum + tokens, 0),
    largest: Math.max(0, ...seats.map(({ calls, tokens }) => tokens / calls)),
  };
}

/** Why the key's daily quota cannot cover the debate, if it cannot. */
export function overQuota(
  { calls }: Demand,
  { requests_per_day = Infinity, requests_left_today = Infinity }: KeyLimits,
): string | undefined {
  if (calls <= Math.min(requests_per_day, requests_left_today)) return undefined;
  const quota =
    calls > requests_per_day
      ? `allows ${figure(requests_per_day)} a day`
      : `has ${figure(requests_left_today)} left today`;
  return `The debate needs about ${calls} requests, and the key ${quota}. Use --depth quick, or give the seats a fallback.`;
}

/** Whether the debate fits the key's allowance, in plain words. */
export function describeFit(demand: Demand, limits: KeyLimits): { fits: boolean; detail: string } {
  const { requests_per_minute: requests, tokens_per_minute: tokens, requests_per_day: daily } = limits;
  const needs = `The debate needs about ${demand.calls} requests and ${figure(demand.tokens)} tokens`;
  const quota = overQuota(demand, limits);
  if (quota) return { fits: false, detail: quota };
  if (tokens && demand.largest > tokens) {
    const detail = `One request needs about ${figure(demand.largest)} tokens, and the key allows ${figure(tokens)} a minute. Use --depth quick, or give the seats a fallback.`;
    return { fits: false, detail };
  }

  const allows = [
    requests && `${figure(requests)} requests a minute`,
    tokens && `${figure(tokens)} tokens a minute`,
    daily && `${figure(daily)} requests a day`,
  ].filter(Boolean);
  if (allows.length === 0)
    return { fits: true, detail: `${needs}. The provider states no limit; moot slows down if it meets one.` };
  // The first minute's allowance is there at the start.
  const minutes = Math.ceil(Math.max(demand.calls / (requests ?? Infinity), demand.tokens / (tokens ?? Infinity))) - 1;
  const wait = minutes > 0 ? `after at least ${minutes} min of waiting` : 'with no waiting';
  return { fits: true, detail: `${needs}. The key allows ${allows.join(', ')}, so it fits, ${wait}.` };
}
