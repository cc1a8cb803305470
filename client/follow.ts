import { setTimeout as sleep } from 'node:timers/promises';
import type { DebateEvent } from '../domain/events';
import { isOpen, type DebateRecord, type Status } from '../domain/record';
import { eventsQuery } from '../workflows/definitions';
import { readRecord } from './read';
import type { Session } from './session';
import { Trouble, type Described } from './trouble';

/** A call that Temporal is trying again. It is no event: the call's own event will hold every attempt. */
export interface Retrying {
  call: string;
  attempt: number;
  fault: string;
}

export interface FollowOptions {
  /** Hears each event once, in order. */
  onEvent?(event: DebateEvent): void;
  onRetry?(retrying: Retrying): void;
  /** The `seq` of the first event to hear. */
  from?: number;
  /** By default following stops when the debate waits for a review too. */
  until?: 'review' | 'end';
  /** Stops the following, never the debate. */
  signal?: AbortSignal;
}

const TICK_MS = 100;
/** The archive learns of a review or an end at once. Only progress, and trouble, take a query to find. */
const QUERY_MS = { watching: 500, waiting: 5000 };
const DESCRIBE_MS = 1500;
const ARCHIVE_PATIENCE_MS = 3000;

/** Resolves to the record when the debate ends or waits for a person. It outlasts an outage of any part. */
export async function followDebate(session: Session, id: string, options: FollowOptions = {}): Promise<DebateRecord> {
  const { onEvent, signal, until = 'review' } = options;
  const settled = (status: Status): boolean =>
    !isOpen(status) || (until === 'review' && status === 'waiting_for_review');
  const trouble = new Trouble(session);
  let next = options.from ?? 0;
  let [describedAt, settledAt] = [Date.now(), Infinity];
  const deliver = (events: DebateEvent[]): void => {
    for (const event of events.filter(({ seq }) => seq >= next)) onEvent?.(event);
    next = Math.max(next, (events.at(-1)?.seq ?? -1) + 1);
  };

  async function look(): Promise<DebateRecord | undefined> {
    const head = await session.archive.head(id);
    if (head && onEvent && head.next_seq > next) deliver(await session.archive.events(id, { from: next }));
    if (head && !isOpen(head.status)) return readRecord(session, id);

    const page = await session.ask(id, (handle) => handle.query(eventsQuery, onEvent ? next : Number.MAX_SAFE_INTEGER));
    trouble.passed();
    // A retried debate's earlier events are only in the archive, which the next pass reads.
    if (!head || (page.events[0]?.seq ?? next) <= next) deliver(page.events);
    if (Date.now() - describedAt > DESCRIBE_MS) {
      describedAt = Date.now();
      const described = await session.describe(id);
      tellOfRetries(described, options);
      trouble.tellOfStalls(described);
      if (described?.status.name !== 'RUNNING' && isOpen(page.status)) return readRecord(session, id);
    }

    const behind = onEvent !== undefined && next < page.next;
    const done = settled(page.status);
    settledAt = done ? Math.min(settledAt, Date.now()) : Infinity;
    // Waiting for the archive too means that a listing made straight afterwards agrees.
    const archived = (head?.next_seq ?? Infinity) >= page.next || Date.now() - settledAt > ARCHIVE_PATIENCE_MS;
    if (done && !behind && archived) {
      const record = await readRecord(session, id);
      // Somebody may have answered the review meanwhile.
      return settled(record.status) ? record : undefined;
    }

    const idle = !onEvent || page.status === 'waiting_for_review';
    const pause = done || behind ? TICK_MS : idle && head ? QUERY_MS.waiting : QUERY_MS.watching;
    for (const since = Date.now(); Date.now() - since < pause;) {
      await sleep(TICK_MS, undefined, { signal });
      if ((await session.archive.head(id))?.next_seq !== head?.next_seq) break;
    }
    return undefined;
  }

  for (;;) {
    signal?.throwIfAborted();
    const record = await look().catch(trouble.outlast);
    if (record) return record;
  }
}

function tellOfRetries(described: Described, { onRetry }: FollowOptions): void {
  for (const { activityId, attempt, lastFailure } of described?.raw.pendingActivities ?? []) {
    const fault = lastFailure?.applicationFailureInfo?.type;
    if (fault && attempt && activityId?.startsWith('call-')) onRetry?.({ call: activityId, attempt, fault });
  }
}
