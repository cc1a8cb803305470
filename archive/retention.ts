import { sql } from 'kysely';
import type { ArchiveConfig } from '../domain/config/config';
import { toMillis } from '../domain/config/duration';
import { ConflictError } from '../domain/errors';
import { isOpen } from '../domain/debate/record';
import { sameName } from '../domain/text/names';
import type { Identify } from './clients/identity';
import { identifier } from './clients/names';
import { isStorable, requireDebate, summaryLabel } from './debate-row';
import { ledgerOf, parseLedgerRow, writeLedger, type Attribution } from './ledger';
import { readAskEvents, readEvents } from './reading';
import type { Reader, Writer } from './scope';
import { dropUnused } from './snapshots';
import type { DebateRow } from './store/tables';

/** A hold on a client covers its later debates too. */
export type HoldTarget = { debate: string } | { client: string };
export type Hold = HoldTarget & Attribution & { at: string };

export type Purge = Attribution & { id: string; at: string; entries: number; head: string };

/** What decides whether a debate may be purged. */
export interface PurgeStatus {
  id: string;
  /** Null while the debate is open. */
  keep_until: string | null;
  hold: Hold | null;
}

const keyOf = (target: HoldTarget): string =>
  'debate' in target ? `debate ${target.debate}` : `client ${target.client}`;

/** Holds live in the ledger alone, so that none can be lifted without a record. */
export async function readHolds(reader: Reader): Promise<Hold[]> {
  const changes = reader.db.selectFrom('ledger').where(sql<boolean>`type in ('held', 'released')`);
  const holds = new Map<string, Hold>();
  for (const row of await changes.selectAll().orderBy('n').execute()) {
    const { debate, event } = parseLedgerRow(reader, row);
    if (event.type !== 'held' && event.type !== 'released') continue;
    const target = debate === null ? { client: event.client ?? '' } : { debate };
    if (event.type === 'released') holds.delete(keyOf(target));
    else holds.set(keyOf(target), { ...target, by: event.by, reason: event.reason, at: event.at });
  }
  return [...holds.values()];
}

export async function changeHold(
  writer: Writer,
  type: 'held' | 'released',
  target: HoldTarget,
  { by, reason }: Attribution,
): Promise<void> {
  await writer.lock('archive');
  if ('debate' in target) await requireDebate(writer, target.debate);
  const identify = await identifier(writer);
  const isMeant = (hold: HoldTarget): boolean =>
    'client' in hold && 'client' in target
      ? identify(hold.client) === identify(target.client)
      : keyOf(hold) === keyOf(target);
  // The ledger lifts a hold under the spelling that placed it.
  const targets = type === 'held' ? [target] : (await readHolds(writer)).filter(isMeant);
  if (targets.length === 0) throw new ConflictError(`there is no hold on ${keyOf(target)}`);
  for (const one of targets) {
    if ('debate' in one) await writeLedger(writer, one.debate, { type, by, reason });
    else await writeLedger(writer, null, { type, client: one.client, by, reason });
  }
}

/** The exception for its own spelling, or else the longest for any spelling of its client. */
function retentionOf(client: string | null, config: ArchiveConfig, identify: Identify): number {
  const own = Object.entries(config.clients).filter(([name]) => client !== null && identify(name) === identify(client));
  const exact = own.find(([name]) => name === client)?.[1];
  const chosen = exact ? [exact] : own.length > 0 ? own.map(([, entry]) => entry) : [config];
  return Math.max(...chosen.map(({ retention }) => toMillis(retention)));
}

function purgeStatusOf(
  { vault }: Reader,
  row: DebateRow,
  holds: Hold[],
  config: ArchiveConfig,
  identify: Identify,
): PurgeStatus {
  const { client } = vault.parse<{ client: string | null }>(row.summary, summaryLabel(row.id));
  const ended = isOpen(row.status) || row.ended_at === null ? null : Date.parse(row.ended_at);
  return {
    id: row.id,
    keep_until: ended === null ? null : new Date(ended + retentionOf(client, config, identify)).toISOString(),
    hold: holds.find((hold) => ('debate' in hold ? hold.debate === row.id : sameName(hold.client, client))) ?? null,
  };
}

function isExpired({ keep_until }: PurgeStatus): boolean {
  return keep_until !== null && keep_until <= new Date().toISOString();
}

/** Debates past their retention, including those under a legal hold. */
export async function findExpired(reader: Reader, config: ArchiveConfig): Promise<PurgeStatus[]> {
  const shortest = Math.min(...[config, ...Object.values(config.clients)].map(({ retention }) => toMillis(retention)));
  const rows = await reader.db
    .selectFrom('debates')
    .selectAll()
    .where('purged', '=', 0)
    .where('ended_at', '<=', new Date(Date.now() - shortest).toISOString())
    .orderBy('ended_at')
    .execute();
  const holds = await readHolds(reader);
  const identify = await identifier(reader);
  return rows.map((row) => purgeStatusOf(reader, row, holds, config, identify)).filter(isExpired);
}

/** Throws the reason why the debate may not be purged. `early` waives its retention, and nothing waives a hold. */
export async function requirePurgeable(
  reader: Reader,
  id: string,
  config: ArchiveConfig,
  early: boolean,
): Promise<DebateRow> {
  const row = await requireDebate(reader, id);
  const purgeStatus = purgeStatusOf(reader, row, await readHolds(reader), config, await identifier(reader));
  const { hold, keep_until } = purgeStatus;
  if (hold) throw new ConflictError(`debate ${id} is under a legal hold on ${keyOf(hold)}: release that first`);
  if (keep_until === null) throw new ConflictError(`debate ${id} has not ended: cancel it first`);
  if (!early && !isExpired(purgeStatus)) {
    throw new ConflictError(`debate ${id} must be kept until ${keep_until}: add --force to purge it sooner`);
  }
  return row;
}

/** Returns the number of snapshots that went with the debate. */
export async function purgeDebate(
  writer: Writer,
  id: string,
  config: ArchiveConfig,
  { by, reason, early = false }: Attribution & { early?: boolean },
): Promise<number> {
  const { db } = writer;
  if (isStorable(id)) await writer.lock(`debate ${id}`);
  await writer.lock('archive');
  const { length, head } = await requirePurgeable(writer, id, config, early);
  const run_ids = (await readEvents(writer, id, 0)).flatMap((event) => ('run_id' in event ? [event.run_id] : []));
  const asks = [...new Set((await readAskEvents(writer, id)).map(({ ask }) => ask))];
  await writeLedger(writer, id, { type: 'purged', length, head, run_ids, asks, by, reason });

  const uses = await db.selectFrom('snapshot_uses').select('snapshot_id').where('debate_id', '=', id).execute();
  for (const table of ['entries', 'terms', 'snapshot_uses'] as const) {
    await db.deleteFrom(table).where('debate_id', '=', id).execute();
  }
  await db
    .updateTable('debates')
    .set({ purged: 1, client: null, summary: '', golden: 0 })
    .where('id', '=', id)
    .execute();
  return dropUnused(writer, { ids: uses.map((use) => use.snapshot_id) });
}

export async function readPurges(reader: Reader): Promise<Purge[]> {
  const rows = await reader.db.selectFrom('ledger').selectAll().where('type', '=', 'purged').orderBy('n').execute();
  return rows.flatMap((row) => {
    const { debate, event } = parseLedgerRow(reader, row);
    if (event.type !== 'purged' || debate === null) return [];
    return [{ id: debate, at: event.at, by: event.by, reason: event.reason, entries: event.length, head: event.head }];
  });
}

/** The runs of a debate's workflow, and the IDs of its asks, which have workflows of their own. */
export interface Histories {
  id: string;
  run_ids: string[];
  asks: string[];
}

/** Purged debates whose histories may still be in Temporal. */
export async function findUndeletedHistories(reader: Reader): Promise<Histories[]> {
  const left = [];
  for (const { id } of await reader.db.selectFrom('debates').select('id').where('purged', '=', 1).execute()) {
    const purge = (await ledgerOf(reader, id)).map(({ event }) => event).find((event) => event.type === 'purged');
    left.push({ id, run_ids: purge?.run_ids ?? [], asks: purge?.asks ?? [] });
  }
  return left;
}

export async function markHistoryDeleted({ db }: Writer, id: string): Promise<void> {
  await db.updateTable('debates').set({ purged: 2 }).where('id', '=', id).where('purged', '=', 1).execute();
}
