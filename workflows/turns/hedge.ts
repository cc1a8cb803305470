import { CancellationScope, condition } from '@temporalio/workflow';
import type { CallOutcome } from './call';

/**
 * Starts `spare` if `first` has not ended in time. The first answer wins and the other call is cancelled, but not
 * waited for. When neither answers, the outcome is that of `first`.
 */
export async function hedged(
  first: () => Promise<CallOutcome>,
  afterMs: number,
  spare: () => Promise<CallOutcome | undefined>,
): Promise<CallOutcome> {
  const [firstScope, spareScope] = [new CancellationScope(), new CancellationScope()];
  const original = firstScope.run(first);
  let ended = false;
  void Promise.allSettled([original]).then(() => (ended = true));
  // A cancelled debate ends the wait, and `original` then says how its call ended.
  if (await condition(() => ended, afterMs).catch(() => true)) return original;

  try {
    return await Promise.any([original, spareScope.run(spare)].map(answerOf));
  } catch {
    return await original;
  } finally {
    firstScope.cancel();
    spareScope.cancel();
  }
}

async function answerOf(call: Promise<CallOutcome | undefined>): Promise<CallOutcome> {
  const result = await call;
  if (result?.outcome !== 'answered') throw new Error('No answer.');
  return result;
}
