import { sql } from 'kysely';
import { MootError } from '../../domain/errors';
import type { Backend, Db } from './tables';

type Kind = Backend['kind'];

const REFUSAL = `'the moot archive is append-only'`;
const NOT_PURGED = `not exists (select 1 from ledger where debate_id = old.debate_id and type = 'purged')`;

/** Makes the database refuse a change to a row for which `when` holds. */
function refuse(kind: Kind, table: string, change: 'update' | 'delete', when = 'true'): string[] {
  const name = `${table}_refuse_${change}`;
  const trigger = `create trigger ${name} before ${change} on ${table} for each row`;
  if (kind === 'sqlite') return [`${trigger} when ${when} begin select raise(abort, ${REFUSAL}); end`];
  return [
    `create function ${name}() returns trigger language plpgsql set search_path from current as $$ begin
       if ${when} then raise exception ${REFUSAL}; end if;
       return ${change === 'update' ? 'new' : 'old'};
     end $$`,
    `${trigger} execute function ${name}()`,
  ];
}

/** Each database has one way to remove rows that fires no delete trigger. */
function refuseShortcuts(kind: Kind, keys: Record<string, string[]>): string[] {
  if (kind === 'postgres') {
    return [
      `create function refuse_truncate() returns trigger language plpgsql as $$ begin raise exception ${REFUSAL}; end $$`,
      ...Object.keys(keys).map(
        (table) =>
          `create trigger ${table}_refuse_truncate before truncate on ${table} execute function refuse_truncate()`,
      ),
    ];
  }
  return Object.entries(keys).map(
    ([table, key]) => `create trigger ${table}_refuse_replace before insert on ${table}
      when exists (select 1 from ${table} where ${key.map((column) => `${column} = new.${column}`).join(' and ')})
      begin select raise(abort, ${REFUSAL}); end`,
  );
}

function createTables(kind: Kind): string[] {
  // IDs and times sort by their bytes in both databases.
  const key = kind === 'postgres' ? 'text collate "C"' : 'text';
  return [
    `create table debates (
       id ${key} primary key, client text, protocol text not null, status text not null,
       started_at ${key} not null, ended_at ${key}, run_id text not null, next_seq integer not null,
       length integer not null, head text not null, golden integer not null, purged integer not null,
       summary text not null)`,
    'create index debates_by_start on debates (started_at, id)',
    'create index debates_by_client on debates (client, started_at, id)',
    `create table entries (
       debate_id ${key} not null, n integer not null, seq integer, hash text not null, body text not null,
       primary key (debate_id, n))`,
    `create table ledger (
       n integer primary key, debate_id ${key}, type text not null, hash text not null, body text not null)`,
    'create index ledger_by_debate on ledger (debate_id, n)',
    `create index ledger_holds on ledger (n) where type in ('held', 'released')`,
    `create table terms (debate_id ${key} primary key, terms text not null)`,
    `create table snapshots (id ${key} primary key, stored_at ${key} not null, body text not null)`,
    `create table snapshot_uses (
       snapshot_id ${key} not null, debate_id ${key} not null, primary key (snapshot_id, debate_id))`,
    'create index snapshot_uses_by_debate on snapshot_uses (debate_id)',
    'create table contexts (client text primary key, body text not null)',
    `create table context_uses (snapshot_id ${key} not null, client text not null, primary key (snapshot_id, client))`,
    'create table data_keys (version integer primary key, wrapped text not null, over_plain integer not null)',
    ...['entries', 'ledger', 'snapshots', 'snapshot_uses'].flatMap((table) => refuse(kind, table, 'update')),
    ...['debates', 'ledger', 'data_keys'].flatMap((table) => refuse(kind, table, 'delete')),
    ...['entries', 'snapshot_uses'].flatMap((table) => refuse(kind, table, 'delete', NOT_PURGED)),
    ...refuse(kind, 'snapshots', 'delete', 'exists (select 1 from snapshot_uses where snapshot_id = old.id)'),
    // A debate's row may change only with a new entry, or with a purge that the ledger records.
    ...refuse(
      kind,
      'debates',
      'update',
      `new.id <> old.id or new.started_at <> old.started_at or (
         not exists (select 1 from ledger where debate_id = old.id and type = 'purged') and (
           new.length <= old.length or new.purged <> 0 or new.summary <> old.summary
           or coalesce(new.client, '') <> coalesce(old.client, '')
           or not exists (select 1 from entries where debate_id = old.id and n = new.length - 1 and hash = new.head)))`,
    ),
    ...refuseShortcuts(kind, {
      debates: ['id'],
      entries: ['debate_id', 'n'],
      ledger: ['n'],
      snapshots: ['id'],
      snapshot_uses: ['snapshot_id', 'debate_id'],
      data_keys: ['version'],
    }),
  ];
}

/** Migration N is at index N - 1. Add to the end; never edit one that has been released. */
const MIGRATIONS = [createTables, () => ['create table secrets (name text primary key, body text not null)']];

async function versionOf(db: Db, kind: Kind): Promise<number> {
  const find =
    kind === 'sqlite'
      ? sql`select 1 from sqlite_master where name = 'migrations'`
      : sql`select 1 from pg_tables where tablename = 'migrations' and schemaname = current_schema()`;
  if ((await find.execute(db)).rows.length === 0) return 0;
  const last = await db.selectFrom('migrations').select('version').orderBy('version', 'desc').executeTakeFirst();
  return last?.version ?? 0;
}

export async function migrate({ db, kind, place, lock }: Backend): Promise<void> {
  if ((await versionOf(db, kind)) === MIGRATIONS.length) return;
  await db.transaction().execute(async (transaction) => {
    await lock(transaction, 'migrations');
    const version = await versionOf(transaction, kind);
    if (version > MIGRATIONS.length) {
      throw new MootError(`the archive at ${place} was written by a newer moot (schema ${version}): upgrade moot`);
    }
    await sql`create table if not exists migrations (version integer primary key)`.execute(transaction);
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index < version) continue;
      for (const statement of migration(kind)) await sql.raw(statement).execute(transaction);
      await transaction
        .insertInto('migrations')
        .values({ version: index + 1 })
        .execute();
    }
  });
}
