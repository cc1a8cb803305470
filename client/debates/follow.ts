import type { DebateEvent } from '../../domain/debate/events';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import type { Say } from '../project';
import type { Stores } from '../stores';
import { workflowRan, type HistoryEvent } from '../temporal/history-poll';
import { watchWorkflow, type Retrying, type WaitingCall } from '../temporal/watch';
import { NO_EVENTS, readRecord, workflowEvents } from './read';

export type { Retrying, WaitingCall };

export interface FollowOptions {
  /** Hears each event once, in order. */
  onEvent?(event: DebateEvent): void;
  onRetry?(retrying: Retrying): void;
  onWait?(waiting: WaitingCall): void;
  /** The `seq` of the first event to hear. */
  from?: number;
  /** By default following stops when the debate waits for a review too. */
  until?: 'review' | 'end';
  /** Stops the following, never the debate. */
  signal?: AbortSignal;
}

const COALESCE_MS = 500;

/** Resolves to the record when the debate ends or waits for a person. It rides out an outage of any part. */
export function followDebate(stores: Stores, say: Say, id: string, options: FollowOptions = {}): Promise<DebateRecord> {
  const { archive, temporal } = stores;
  const { onEvent, onRetry, onWait, until = 'review', signal } = options;
  /** The `seq` of the first event that the listener has not heard. */
  let next = onEvent ? (options.from ?? 0) : NO_EVENTS;

  function deliver(events: DebateEvent[]): void {
    for (const event of events) {
      onEvent?.(event);
      next = event.seq + 1;
    }
  }

  async function check(closed: boolean): Promise<DebateRecord | undefined> {
    const head = await archive.head(id);
    if (head && head.next_seq > next) deliver(await archive.events(id, { from: next }));
    if (head && !isOpen(head.status)) return readRecord(stores, id);

    const { events, status, archived } = await workflowEvents(temporal, id, next);
    // A gap means that the debate has just been retried. The next check reads the missing events from the archive.
    if (!head || events[0]?.seq === next) deliver(events);
    if (closed) return readRecord(stores, id);
    if (until === 'end' || status !== 'waiting_for_review') return undefined;

    // Waiting until the review is archived means that a listing made straight afterwards agrees.
    const unarchived = await workflowEvents(temporal, id, Math.max(archived, head?.next_seq ?? 0));
    if (unarchived.events.some(({ type }) => type === 'review_opened')) return undefined;
    const record = await readRecord(stores, id);
    // Somebody may have answered the review meanwhile.
    return record.status === 'running' ? undefined : record;
  }

  const wakesOn = onEvent ? workflowRan : until === 'review' ? archiveWritten() : undefined;
  return watchWorkflow(temporal, say, id, { check, wakesOn, coalesceMs: COALESCE_MS, onRetry, onWait, signal });
}

/** The workflow archives a review as soon as it opens, and little else until the end. */
function archiveWritten(): (event: HistoryEvent) => boolean {
  const writes = new Set<string>();
  return ({ eventId, activityTaskScheduledEventAttributes: began, activityTaskCompletedEventAttributes: done }) => {
    if (began?.activityType?.name === 'archiveEvents') writes.add(String(eventId));
    return writes.delete(String(done?.scheduledEventId));
  };
}
