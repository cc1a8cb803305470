import type { AskEvent, DebateEvent } from '../domain/debate/events';
import { foldRecord } from '../domain/debate/fold';
import type { DebateRecord } from '../domain/debate/record';
import { entryLabel, type Entry } from './chain';
import { isStorable } from './debate-row';
import type { Reader } from './scope';
import type { Tables } from './store/tables';
import { CorruptValueError } from './crypto/vault';
import { sha256 } from '../disk/sha256';

type EntryRow = Tables['entries'];

const PAGE_SIZE = 100;

/** An entry that no longer matches its hash is never shown as if it did. */
function parseEntry({ vault }: Reader, { debate_id, n, body, hash }: EntryRow): Entry {
  const label = entryLabel(debate_id, n);
  const json = vault.reveal(body, label);
  if (sha256(json) !== hash)
    throw new CorruptValueError(`the archive's ${label} has been changed: run \`moot audit verify\``);
  return JSON.parse(json) as Entry;
}

export async function readEntry(reader: Reader, id: string, n: number): Promise<Entry | undefined> {
  const query = reader.db.selectFrom('entries').selectAll().where('debate_id', '=', id).where('n', '=', n);
  const row = await query.executeTakeFirst();
  return row && parseEntry(reader, row);
}

/** A trail's rows, a page in memory at a time. */
export async function* entryRows({ db }: Reader, id: string): AsyncGenerator<EntryRow> {
  const trail = db.selectFrom('entries').selectAll().where('debate_id', '=', id).orderBy('n').limit(PAGE_SIZE);
  for (let page = await trail.execute(); ;) {
    yield* page;
    const last = page[PAGE_SIZE - 1];
    if (!last) return;
    page = await trail.where('n', '>', last.n).execute();
  }
}

export async function readEvents(reader: Reader, id: string, from: number): Promise<DebateEvent[]> {
  if (!isStorable(id)) return [];
  const query = reader.db.selectFrom('entries').selectAll().where('debate_id', '=', id).where('seq', '>=', from);
  return (await query.orderBy('n').execute()).map((row) => parseEntry(reader, row).event as DebateEvent);
}

export async function readAskEvents(reader: Reader, id: string): Promise<AskEvent[]> {
  const query = reader.db.selectFrom('entries').selectAll().where('debate_id', '=', id).where('seq', 'is', null);
  const events = (await query.orderBy('n').execute()).map((row) => parseEntry(reader, row).event);
  return events.filter((event) => event.type === 'ask');
}

export async function readRecord(reader: Reader, id: string): Promise<DebateRecord | undefined> {
  if (!isStorable(id)) return undefined;
  const rows = await reader.db.selectFrom('entries').selectAll().where('debate_id', '=', id).orderBy('n').execute();
  if (rows.some((row, n) => row.n !== n)) {
    throw new CorruptValueError(`the archive has lost an entry of ${id}: run \`moot audit verify\``);
  }
  return foldRecord(rows.map((row) => parseEntry(reader, row).event).filter((event) => event.type !== 'seal'));
}
