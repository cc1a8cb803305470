import type { ListFilter } from '../../archive/archive';
import { NotFoundError } from '../../domain/errors';
import { isOpen, type DebateRecord, type DebateSummary } from '../../domain/debate/record';
import { openReviewOf, type Review } from '../../domain/review/review';
import { recordQuery } from '../../workflows/definitions';
import type { Session } from '../session';

export interface OpenReview extends DebateSummary {
  review: Review;
}

/** A finished debate comes from the archive, without Temporal. An open one comes from its workflow. */
export async function readRecord(session: Session, id: string): Promise<DebateRecord> {
  const { archive } = session;
  const head = await archive.head(id);
  if (head?.purged) throw new NotFoundError(`The debate ${id} was purged from the archive.`);
  if (head && !isOpen(head.status)) return (await archive.record(id)) as DebateRecord;

  const described = await session.describe(id);
  if (!described) {
    const archived = await archive.record(id);
    if (!archived) throw new NotFoundError(`There is no debate called ${id}.`);
    return {
      ...archived,
      warnings: [
        ...archived.warnings,
        "This Temporal has no history of the debate, so this is the archive's last copy.",
      ],
    };
  }
  const stopped = described.status.name === 'TERMINATED' || described.status.name === 'TIMED_OUT';
  if (stopped && head) {
    await (await import('./catch-up')).catchUp(await session.temporal(), archive, id);
    return (await archive.record(id)) as DebateRecord;
  }
  const record = await session.ask(id, (handle) => handle.query(recordQuery));
  if (!isOpen(record.status)) return record;
  if (stopped) return { ...record, status: 'failed', error: 'Temporal stopped the workflow.' };
  // Until the workflow hears that the debate is open, it has only a stand-in: no sources, and no fingerprint.
  return record.fingerprint ? record : ((await archive.record(id)) ?? record);
}

export function listDebates(session: Session, filter: ListFilter = {}): Promise<DebateSummary[]> {
  return session.archive.list(filter);
}

/** The reviews that wait for a person, oldest first. */
export async function reviewQueue(
  session: Session,
  { client, limit = Infinity, offset = 0 }: Pick<ListFilter, 'client' | 'limit' | 'offset'> = {},
): Promise<OpenReview[]> {
  const queue: OpenReview[] = [];
  for (const summary of await session.archive.list({ client, status: 'waiting_for_review' })) {
    const record = await session.archive.record(summary.id);
    const review = record && openReviewOf(record);
    if (review) queue.push({ ...summary, review });
  }
  return queue.sort((a, b) => a.review.opened_at.localeCompare(b.review.opened_at)).slice(offset, offset + limit);
}
