import { PassThrough } from 'node:stream';
import { z } from 'zod';
import { followDebate, type Retrying, type WaitingCall } from '../../client/debates/follow';
import type { Say } from '../../client/project';
import type { Stores } from '../../client/stores';
import { messageOf, MootError } from '../../domain/errors';
import type { DebateEvent } from '../../domain/debate/events';
import { isOpen } from '../../domain/debate/record';
import type { App } from '../app';
import { findDebate } from '../callers';
import { HttpError, refusals } from '../errors';
import { idParamsSchema, wholeNumber } from '../schemas';

const MAX_STREAMS = 200;
const KEEP_ALIVE_MS = 15_000;
/** A reader that falls this far behind is cut off, and resumes where it got to. */
const MAX_UNREAD_BYTES = 20_000_000;

/** Prompts and raw replies are the bulk of a debate, and are for the audit trail. */
function lighten(event: DebateEvent): object {
  if (event.type !== 'call') return event;
  const { prompt, replies, ...rest } = event;
  return rest;
}

async function relay(
  stores: Stores,
  say: Say,
  id: string,
  from: number,
  out: PassThrough,
  signal: AbortSignal,
): Promise<void> {
  const write = (text: string): void => {
    if (out.writableLength > MAX_UNREAD_BYTES) out.end();
    if (out.writable) out.write(text);
  };
  const send = (type: string, data: object, seq?: number): void =>
    write(`${seq === undefined ? '' : `id: ${seq}\n`}event: ${type}\ndata: ${JSON.stringify(data)}\n\n`);
  const attempts = new Map<string, number>();
  const onRetry = (retrying: Retrying): void => {
    if (attempts.get(retrying.call) !== retrying.attempt) send('retrying', { type: 'retrying', ...retrying });
    attempts.set(retrying.call, retrying.attempt);
  };
  const onWait = (waiting: WaitingCall): void => send('waiting', { type: 'waiting', ...waiting });

  write(': open\n\n');
  const keepAlive = setInterval(() => write(': open\n\n'), KEEP_ALIVE_MS);
  try {
    const onEvent = (event: DebateEvent): void => send(event.type, lighten(event), event.seq);
    await followDebate(stores, say, id, { from, until: 'end', signal, onEvent, onRetry, onWait });
  } catch (error) {
    if (signal.aborted) return;
    say(`The events of ${id}: ${messageOf(error)}`);
    send('interrupted', {
      type: 'interrupted',
      error: error instanceof MootError ? error.message : 'Temporal is away.',
    });
  } finally {
    clearInterval(keepAlive);
    out.end();
  }
}

export function eventRoutes(app: App, stores: Stores, say: Say): void {
  const streams = new Set<AbortController>();
  app.addHook('preClose', async () => streams.forEach((stream) => stream.abort()));

  app.get(
    '/debates/:id/events',
    {
      config: { needs: 'read' },
      exposeHeadRoute: false,
      schema: {
        operationId: 'followDebate',
        summary: "A debate's events, past and to come, as server-sent events",
        params: idParamsSchema,
        querystring: z.strictObject({ from: wholeNumber(0, 1e9).optional().describe('The first `seq` to send.') }),
        headers: z.object({ 'last-event-id': wholeNumber(0, 1e9).optional().describe('Resumes after this `seq`.') }),
        response: {
          200: { description: 'It ends with the debate.', content: { 'text/event-stream': { schema: z.unknown() } } },
          204: z.undefined().describe('The debate has ended, and there is nothing more.'),
          ...refusals(404),
        },
      },
    },
    async ({ caller, params: { id }, query, headers }, reply) => {
      await findDebate(stores, caller, id);
      const last = headers['last-event-id'];
      const from = last === undefined ? (query.from ?? 0) : last + 1;
      const head = await stores.archive.head(id);
      // The one answer that stops a browser's EventSource from connecting again.
      if (head?.file || (head && !isOpen(head.status) && from >= head.next_seq)) return reply.code(204).send(undefined);
      if (streams.size >= MAX_STREAMS) throw new HttpError(429, `${MAX_STREAMS} event streams are open already.`);

      const [stream, out] = [new AbortController(), new PassThrough()];
      streams.add(stream);
      out.once('close', () => stream.abort());
      if (reply.raw.destroyed) stream.abort();
      void relay(stores, say, id, from, out, stream.signal).finally(() => streams.delete(stream));
      return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(out);
    },
  );
}
