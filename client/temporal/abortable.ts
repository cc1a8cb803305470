import { addAbortListener, setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';

/**
 * Runs `work`, whose requests to Temporal are cancelled when `signal` aborts. The SDK leaves a listener on its signal for
 * every request that it ever made, so it gets one that is dropped with the work.
 */
export async function abortable<Result>(
  client: Client,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  setMaxListeners(Infinity, own.signal);
  const listening = addAbortListener(signal, () => own.abort());
  try {
    return await client.withAbortSignal(own.signal, work);
  } finally {
    listening[Symbol.dispose]();
  }
}

/** Settles as `work` does, unless `signal` aborts first: then it rejects with the signal's reason. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const listening = addAbortListener(signal, () => reject(signal.reason));
    void work.then(resolve, reject).finally(() => listening[Symbol.dispose]());
  });
}
