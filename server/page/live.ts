import { createParser } from 'eventsource-parser';
import { useEffect, useState } from 'preact/hooks';
import type { Retrying, WaitingCall } from '../../client/debates/follow';
import { messageOf } from '../../domain/errors';
import type { DebateEvent } from '../../domain/debate/events';
import { applyEvent, openRecord } from '../../domain/debate/fold';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { ApiError, debatePath, get, send } from './api';

const RECONNECT_MS = 1500;

export type Speaking = Extract<DebateEvent, { type: 'asking' }> & { retrying?: Retrying; waiting?: WaitingCall };
type Message =
  | DebateEvent
  | ({ type: 'retrying' } & Retrying)
  | ({ type: 'waiting' } & WaitingCall)
  | { type: 'interrupted'; error: string };

interface Live {
  record?: DebateRecord;
  speaking: Speaking[];
  /** Why what is shown may be out of date. */
  problem?: string;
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

  while (!signal.aborted) {
    try {
      first ??= await get<DebateRecord>(debatePath(id));
      if (!isOpen(first.status)) return show({ record: first, speaking: [] });
      show(view());
      const response = await send(`${debatePath(id)}/events?from=${next}`, { signal });
      folded = { ...folded, problem: undefined };
      const parser = createParser({
        onEvent({ id: seq, data }) {
          folded = hear(folded, JSON.parse(data) as Message);
          if (seq !== undefined) next = Number(seq) + 1;
        },
      });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
        parser.feed(chunk.value);
        show(view());
      }
      if (response.status === 204 || (folded.record && !isOpen(folded.record.status))) return;
    } catch (error) {
      const final = error instanceof ApiError && [400, 401, 403, 404].includes(error.status);
      const why = error instanceof ApiError ? messageOf(error) : 'The connection was lost.';
      folded = { ...folded, problem: final ? why : `${why} Trying again.` };
      show(view());
      if (final) return;
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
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
