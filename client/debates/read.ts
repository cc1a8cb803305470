import type { Archive, ListFilter } from '../../archive/archive';
import { NotFoundError } from '../../domain/errors';
import { compareDebates, type Comparison } from '../../domain/debate/comparison';
import { applyEvent } from '../../domain/debate/fold';
import { isOpen, type DebateRecord, type DebateSummary } from '../../domain/debate/record';
import { openReviewOf, type Review } from '../../domain/review/review';
import { eventsQuery, recordQuery, type EventPage } from '../../workflows/definitions';
import type { Stores } from '../stores';
import type { Temporal } from '../temporal/temporal';

export interface OpenReview extends DebateSummary {
  review: Review;
}

/** As the `from` of `workflowEvents`, it asks only how the debate stands. */
export const NO_EVENTS = Number.MAX_SAFE_INTEGER;

const NO_HISTORY = "This Temporal has no history of the debate, so this is the archive's last copy.";

/**
 * The record is the fold of the debate's events. The archive is the authority for every event that it holds, and the
 * workflow only for the later ones, so a finished debate is read without Temporal.
 */
export async function readRecord({ archive, temporal }: Stores, id: string): Promise<DebateRecord> {
  const archived = await readArchived(archive, id);
  if (archived && (archived.file || !isOpen(archived.record.status))) return archived.record;

  const status = (await temporal.describe(id))?.status.name;
  const stopped = status === 'TERMINATED' || status === 'TIMED_OUT';
  if (!archived) {
    if (!status) throw new NotFoundError(`There is no debate called ${id}.`);
    // It is not opened yet, or its workers keep another archive.
    const record = await temporal.ask(id, (handle) => handle.query(recordQuery));
    return stopped && isOpen(record.status)
      ? { ...record, status: 'failed', error: 'Temporal stopped the workflow.' }
      : record;
  }

  const { record, next } = archived;
  if (!status) return { ...record, warnings: [...record.warnings, NO_HISTORY] };
  if (stopped) {
    const { catchUp } = await import('./catch-up');
    await temporal.request((client) => catchUp(client, archive, id));
    return (await archive.record(id)) as DebateRecord;
  }
  const { events } = await workflowEvents(temporal, id, next);
  // After a gap they are those of a retry that has begun meanwhile.
  return events[0]?.seq === next ? events.reduce(applyEvent, record) : record;
}

/** The archive's record, and the `seq` of the first event that is not in it. */
async function readArchived(
  archive: Archive,
  id: string,
): Promise<{ record: DebateRecord; next: number; file?: true } | undefined> {
  const head = await archive.head(id);
  if (head?.purged) throw new NotFoundError(`The debate ${id} was purged from the archive.`);
  const record = head && (await archive.record(id));
  if (!head || !record) return undefined;
  const grew = isOpen(record.status) && (await archive.head(id))?.next_seq !== head.next_seq;
  return grew ? readArchived(archive, id) : { record, next: head.next_seq, file: head.file };
}

/** Every event from `from` on that the debate's latest run holds, however many queries that takes. */
export async function workflowEvents(temporal: Temporal, id: string, from: number): Promise<EventPage> {
  const page = await temporal.ask(id, (handle) => handle.query(eventsQuery, from));
  const last = page.events.at(-1);
  if (!last || last.seq + 1 >= page.next) return page;
  const rest = await workflowEvents(temporal, id, last.seq + 1);
  return { ...rest, events: [...page.events, ...rest.events] };
}

/** Undefined unless it is a fork whose parent is in the archive. */
export async function compareWithParent(archive: Archive, record: DebateRecord): Promise<Comparison | undefined> {
  const parent = record.parent ? await archive.record(record.parent) : undefined;
  return parent && compareDebates(parent, record);
}

/** The reviews that wait for a person, oldest first. */
export async function reviewQueue(
  archive: Archive,
  { client, limit = Infinity, offset = 0 }: Pick<ListFilter, 'client' | 'limit' | 'offset'> = {},
): Promise<OpenReview[]> {
  const queue: OpenReview[] = [];
  for (const summary of await archive.list({ client, status: 'waiting_for_review' })) {
    const record = await archive.record(summary.id);
    const review = record && openReviewOf(record);
    if (review) queue.push({ ...summary, review });
  }
  return queue.sort((a, b) => a.review.opened_at.localeCompare(b.review.opened_at)).slice(offset, offset + limit);
}
