import { createParser } from 'eventsource-parser';
import { useEffect, useState } from 'preact/hooks';
import type { Retrying, WaitingCall } from '../../client/debates/follow';
import { messageOf } from '../../domain/errors';
import type { DebateEvent } from '../../domain/debate/events';
import { applyEvent, openRecord } from '../../domain/debate/fold';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { ApiError, debatePath, get, send } from './api';
import { mayHaveChanged } from './changes';

const RECONNECT_MS = 1500;
/** An ended debate can still be carried on, asked about or given an outcome. */
const RECHECK_MS = 20_000;

export type Speaking = Extract<DebateEvent, { type: 'asking' }> & { retrying?: Retrying; waiting?: WaitingCall };
type Message =
  | DebateEvent
  | ({ type: 'retrying' } & Retrying)
  | ({ type: 'waiting' } & WaitingCall)
  | { type: 'interrupted'; error: string };

export interface Live {
  record?: DebateRecord;
  speaking: Speaking[];
  /** While the reader is at work. */
  reading?: { parts: number; read: number };
  /** Why what is shown may be out of date. */
  problem?: string;
}

function readingAfter(reading: Live['reading'], message: Message): Live['reading'] {
  if (message.type === 'reading') return message.parts > 0 ? { parts: message.parts, read: 0 } : undefined;
  if (!reading || message.type === 'case_file' || message.type === 'finished') return undefined;
  if (message.type !== 'turn' || message.turn.kind !== 'findings') return reading;
  // A part that was too long is read again in two.
  return { parts: Math.max(reading.parts, reading.read + 1), read: reading.read + 1 };
}

function hear({ record, speaking }: Live, message: Message): Live {
  switch (message.type) {
    case 'interrupted':
      return { record, speaking, problem: message.error };
    case 'retrying':
    case 'waiting':
      return {
        record,
        speaking: speaking.map((one) => (one.call === message.call ? { ...one, [message.type]: message } : one)),
      };
    case 'started':
      return { record: openRecord(message, message.at), speaking: [] };
    case 'asking':
      return { record, speaking: [...speaking, message] };
    default: {
      const over = message.type === 'finished' || message.type === 'resumed';
      const still = speaking.filter(({ call }) => !over && !(message.type === 'call' && message.call.id === call));
      return { record: record && applyEvent(record, message), speaking: still };
    }
  }
}

/** A browser has six connections to a server for all its tabs, so a tab that is out of view gives its own up. */
async function listen(path: string, signal: AbortSignal, onText: (text: string) => void): Promise<void> {
  const own = new AbortController();
  const stop = (): void => own.abort();
  signal.addEventListener('abort', stop, { signal: own.signal });
  document.addEventListener('visibilitychange', stop, { signal: own.signal });
  try {
    const { body } = await send(path, { signal: own.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) onText(chunk.value);
  } catch (error) {
    if (!own.signal.aborted) throw error;
  } finally {
    stop();
  }
}

/** Shows the record at once. If the debate is open, folds its events from the first, and takes over once level. */
async function follow(id: string, signal: AbortSignal, show: (live: Live) => void): Promise<void> {
  let first: DebateRecord | undefined;
  let folded: Live = { speaking: [] };
  let next = 0;
  const view = (): Live => {
    const { record } = folded;
    const lengths = ['turns', 'calls', 'reviews'] as const;
    const level = record && first && lengths.every((list) => record[list].length >= (first?.[list].length ?? 0));
    return level ? folded : { record: first, speaking: [], problem: folded.problem };
  };
  const hasEnded = (): boolean => !isOpen(view().record?.status ?? 'running');

  while (!signal.aborted) {
    try {
      if (!first || hasEnded()) {
        first = await get<DebateRecord>(debatePath(id));
        [folded, next] = [{ speaking: [] }, 0];
      }
      folded = { ...folded, problem: undefined };
      if (next === 0) show(view());
      const parser = createParser({
        onEvent({ id: seq, data }) {
          const message = JSON.parse(data) as Message;
          folded = { ...hear(folded, message), reading: readingAfter(folded.reading, message) };
          if (seq !== undefined) next = Number(seq) + 1;
        },
      });
      if (!hasEnded() && !document.hidden) {
        await listen(`${debatePath(id)}/events?from=${next}`, signal, (text) => {
          parser.feed(text);
          show(view());
        });
      }
    } catch (error) {
      const final = error instanceof ApiError && [400, 401, 403, 404].includes(error.status);
      const why = error instanceof ApiError ? messageOf(error) : 'The connection was lost.';
      folded = { ...folded, problem: final ? why : `${why} Trying again.` };
      show(view());
      if (final) return;
    }
    await mayHaveChanged(hasEnded() ? RECHECK_MS : RECONNECT_MS, signal);
  }
}

/** A new `epoch` starts afresh, as after a retry. */
export function useLive(id: string, epoch: number): Live {
  const [live, setLive] = useState<Live>({ speaking: [] });
  useEffect(() => {
    const stop = new AbortController();
    void follow(id, stop.signal, (now) => stop.signal.aborted || setLive(now));
    return () => stop.abort();
  }, [id, epoch]);
  return live;
}
