import { setTimeout as sleep } from 'node:timers/promises';
import type { DebateEvent } from '../../domain/debate/events';
import { isOpen, type DebateRecord, type Status } from '../../domain/debate/record';
import { eventsQuery, type EventPage } from '../../workflows/definitions';
import { readRecord } from './read';
import type { Session } from '../session';
import { isModelCall, Trouble } from './retry';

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

type Head = Awaited<ReturnType<Session['archive']['head']>>;

const TICK_MS = 100;
/** The archive learns of a review or an end at once. Only progress, and trouble, take a query to find. */
const QUERY_MS = { watching: 500, waiting: 5000 };
const DESCRIBE_MS = 1500;
const ARCHIVE_PATIENCE_MS = 3000;

/** Resolves to the record when the debate ends or waits for a person. It outlasts an outage of any part. */
export async function followDebate(session: Session, id: string, options: FollowOptions = {}): Promise<DebateRecord> {
  const follower = new Follower(session, id, options);
  for (;;) {
    options.signal?.throwIfAborted();
    const record = await follower.look().catch(follower.trouble.outlast);
    if (record) return record;
  }
}

class Follower {
  readonly trouble: Trouble;
  /** The `seq` of the first event that the listener has not heard. */
  private next: number;
  private describedAt = Date.now();
  private settledAt = Infinity;

  constructor(
    private readonly session: Session,
    private readonly id: string,
    private readonly options: FollowOptions,
  ) {
    this.trouble = new Trouble(session);
    this.next = options.from ?? 0;
  }

  /** Passes on what is new. Resolves to the record if following is over, and otherwise when it is time to look again. */
  async look(): Promise<DebateRecord | undefined> {
    const { session, id, options } = this;
    const head = await session.archive.head(id);
    if (head && options.onEvent && head.next_seq > this.next)
      this.deliver(await session.archive.events(id, { from: this.next }));
    if (head && !isOpen(head.status)) return readRecord(session, id);

    const page = await this.askWorkflow(head);
    if ((await this.wasStopped()) && isOpen(page.status)) return readRecord(session, id);

    const behind = options.onEvent !== undefined && this.next < page.next;
    const done = this.isSettled(page.status);
    this.settledAt = done ? Math.min(this.settledAt, Date.now()) : Infinity;
    // Waiting for the archive too means that a listing made straight afterwards agrees.
    const archived = (head?.next_seq ?? Infinity) >= page.next || Date.now() - this.settledAt > ARCHIVE_PATIENCE_MS;
    if (done && !behind && archived) {
      const record = await readRecord(session, id);
      // Somebody may have answered the review meanwhile.
      return this.isSettled(record.status) ? record : undefined;
    }

    const idle = head && (!options.onEvent || page.status === 'waiting_for_review');
    await this.pause(done || behind ? TICK_MS : idle ? QUERY_MS.waiting : QUERY_MS.watching, head);
    return undefined;
  }

  private isSettled(status: Status): boolean {
    return !isOpen(status) || (this.options.until !== 'end' && status === 'waiting_for_review');
  }

  private deliver(events: DebateEvent[]): void {
    for (const event of events.filter(({ seq }) => seq >= this.next)) this.options.onEvent?.(event);
    this.next = Math.max(this.next, (events.at(-1)?.seq ?? -1) + 1);
  }

  private async askWorkflow(head: Head): Promise<EventPage> {
    const from = this.options.onEvent ? this.next : Number.MAX_SAFE_INTEGER;
    const page = await this.session.ask(this.id, (handle) => handle.query(eventsQuery, from));
    this.trouble.passed();
    // A retried debate's earlier events are only in the archive, which the next look reads.
    if (!head || (page.events[0]?.seq ?? this.next) <= this.next) this.deliver(page.events);
    return page;
  }

  /** Now and then, asks Temporal for what no event shows: retries, stalls, and a workflow stopped from outside. */
  private async wasStopped(): Promise<boolean> {
    if (Date.now() - this.describedAt <= DESCRIBE_MS) return false;
    this.describedAt = Date.now();
    const described = await this.session.describe(this.id);
    for (const { activityId, attempt, lastFailure } of described?.raw.pendingActivities ?? []) {
      const fault = lastFailure?.applicationFailureInfo?.type;
      if (fault && attempt && isModelCall(activityId)) this.options.onRetry?.({ call: activityId, attempt, fault });
    }
    this.trouble.tellOfStalls(described);
    return described?.status.name !== 'RUNNING';
  }

  /** Cut short when the archive moves on. */
  private async pause(ms: number, head: Head): Promise<void> {
    for (const since = Date.now(); Date.now() - since < ms;) {
      await sleep(TICK_MS, undefined, { signal: this.options.signal });
      if ((await this.session.archive.head(this.id))?.next_seq !== head?.next_seq) return;
    }
  }
}
