import { NotFoundError } from '../domain/errors';
import type { Started } from '../domain/debate/events';
import { GENESIS, type TrailEvent } from './chain';
import type { Reader } from './scope';
import type { DebateRow } from './store/tables';
import type { Vault } from './crypto/vault';

export type RowState = Pick<DebateRow, 'status' | 'ended_at' | 'run_id' | 'next_seq' | 'golden'>;

export const summaryLabel = (id: string): string => `summary of ${id}`;

/** PostgreSQL refuses a NUL even in a query. */
export const isStorable = (id: string): boolean => !/[\0\p{Cs}]/u.test(id);

export async function findDebate({ db }: Reader, id: string): Promise<DebateRow | undefined> {
  return isStorable(id) ? db.selectFrom('debates').selectAll().where('id', '=', id).executeTakeFirst() : undefined;
}

export async function requireDebate(reader: Reader, id: string): Promise<DebateRow> {
  const row = await findDebate(reader, id);
  if (!row || row.purged) throw new NotFoundError(row ? `debate ${id} was purged` : `the archive has no debate ${id}`);
  return row;
}

export function summaryOf({ brief }: Started): string {
  return JSON.stringify({ client: brief.client ?? null, question: brief.question });
}

export const INITIAL_STATE: RowState = { status: 'running', ended_at: null, run_id: '', next_seq: 0, golden: 0 };

export function newRow(vault: Vault, id: string, started: Started & { at: string }): DebateRow {
  const { client } = started.brief;
  return {
    ...INITIAL_STATE,
    id,
    client: client === undefined ? null : vault.tag('client', client),
    protocol: started.protocol,
    started_at: started.at,
    length: 0,
    head: GENESIS,
    summary: vault.hide(summaryOf(started), summaryLabel(id)),
    purged: 0,
  };
}

/** Applies an event to the listing row, so that a listing need not read the trail. */
export function advance({ status, ended_at, run_id, next_seq, golden }: RowState, event: TrailEvent): RowState {
  const next = { status, ended_at, run_id, next_seq: 'seq' in event ? event.seq + 1 : next_seq, golden };
  switch (event.type) {
    case 'started':
    case 'resumed':
      return { ...next, status: 'running', ended_at: null, run_id: event.run_id };
    case 'review_opened':
      return event.review.state === 'open' ? { ...next, status: 'waiting_for_review' } : next;
    case 'review_closed':
      return { ...next, status: 'running' };
    case 'finished':
      return { ...next, status: event.status, ended_at: event.at };
    case 'outcome':
      return { ...next, golden: event.outcome.golden ? 1 : 0 };
    default:
      return next;
  }
}
