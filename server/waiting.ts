import type { FastifyReply } from 'fastify';
import { HttpError } from './errors';

/** Aborts when the caller hangs up. What it was waiting for goes on. */
export function untilGone({ raw }: FastifyReply): AbortSignal {
  const waiting = new AbortController();
  const stop = (): void => waiting.abort(new HttpError(408, 'The caller stopped waiting.'));
  if (raw.destroyed) stop();
  raw.once('close', stop);
  return waiting.signal;
}
