import { toMillis } from '../domain/config/duration';
import type { optionsOf } from '../domain/models/seats';
import type { ModelRequest } from './model';

const DEFAULT_MAX_WAIT = '30m';

/** A seat's options, as a request takes them. Retries, hedging and the length of lists are settled above the provider. */
export function requestOptionsOf(
  seated: ReturnType<typeof optionsOf>,
): Pick<ModelRequest, 'options' | 'silenceMs'> & { maxWaitMs: number } {
  const { timeout, attempts, hedge_after, short_lists, max_wait = DEFAULT_MAX_WAIT, ...options } = seated;
  return { options, silenceMs: toMillis(timeout), maxWaitMs: toMillis(max_wait) };
}
