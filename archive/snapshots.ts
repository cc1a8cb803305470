import { InputError } from '../domain/errors';
import { hashedTextOf, type Snapshot, tableSchema } from '../domain/evidence/source';
import { inBatches, type Reader, type Writer } from './scope';
import { CorruptValueError, type Vault } from './crypto/vault';
import { sha256 } from '../disk/sha256';

export function hashOfSnapshot(snapshot: Omit<Snapshot, 'hash'>): string {
  return sha256(hashedTextOf(snapshot));
}

export async function putSnapshots(writer: Writer, snapshots: Snapshot[]): Promise<void> {
  const { db, vault } = writer;
  for (const { hash, text, marks, tables } of snapshots) {
    if (hashOfSnapshot({ text, marks, tables }) !== hash)
      throw new InputError(`snapshot ${hash} does not match its hash`);
    const id = vault.tag('snapshot', hash);
    if (await db.selectFrom('snapshots').select('id').where('id', '=', id).executeTakeFirst()) continue;
    const body = vault.hide(JSON.stringify({ text, marks, tables }), `snapshot ${id}`);
    // Two writers that insert the same snapshots in different orders would otherwise deadlock.
    await writer.lock('archive');
    await db
      .insertInto('snapshots')
      .values({ id, stored_at: new Date().toISOString(), body })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function readSnapshot(reader: Reader, hash: string): Promise<Snapshot | undefined> {
  return (await readSnapshots(reader, [hash])).get(hash);
}

/** Those that the archive has, by their hashes. */
export async function readSnapshots({ db, vault }: Reader, hashes: string[]): Promise<Map<string, Snapshot>> {
  const found = new Map<string, Snapshot>();
  for (const batch of inBatches(hashes, 100)) {
    const hashOf = new Map(batch.flatMap((hash) => vault.tags('snapshot', hash).map((id) => [id, hash] as const)));
    const rows = await db
      .selectFrom('snapshots')
      .select(['id', 'body'])
      .where('id', 'in', [...hashOf.keys()])
      .execute();
    for (const row of rows) {
      const hash = hashOf.get(row.id) as string;
      found.set(hash, parseSnapshot(vault, row, hash));
    }
  }
  return found;
}

function parseSnapshot(vault: Vault, row: { id: string; body: string }, hash: string): Snapshot {
  const { text, marks, tables } = vault.parse<Snapshot>(row.body, `snapshot ${row.id}`);
  const content = { text, marks, ...(tables && { tables }) };
  const isWhole = Array.isArray(marks) && tableSchema.array().optional().safeParse(tables).success;
  if (isWhole && hashOfSnapshot(content) === hash) return { hash, ...content };
  throw new CorruptValueError(`the archive's snapshot ${hash} has been changed`);
}

/** Keeps the snapshots for as long as the debate. Returns the hashes of those that are not in the archive. */
export async function claimSnapshots(writer: Writer, debate: string, hashes: string[]): Promise<string[]> {
  const { db, vault } = writer;
  const missing: string[] = [];
  for (const batch of inBatches([...new Set(hashes)])) {
    await writer.lock('archive');
    const ids = batch.flatMap((hash) => vault.tags('snapshot', hash));
    const rows = await db
      .selectFrom('snapshots')
      .leftJoin('snapshot_uses', (join) => join.onRef('snapshot_id', '=', 'id').on('debate_id', '=', debate))
      .select(['id', 'debate_id'])
      .where('id', 'in', ids)
      .execute();
    const stored = new Set(rows.map((row) => row.id));
    missing.push(...batch.filter((hash) => !vault.tags('snapshot', hash).some((id) => stored.has(id))));
    const uses = rows
      .filter((row) => row.debate_id === null)
      .map((row) => ({ snapshot_id: row.id, debate_id: debate }));
    if (uses.length > 0) await db.insertInto('snapshot_uses').values(uses).execute();
  }
  return missing;
}

/** Deletes those of the snapshots that no debate and no client's context uses, and counts them. */
export async function dropUnused(writer: Writer, which: { ids: string[] } | { storedBefore: string }): Promise<number> {
  await writer.lock('archive');
  const unused = writer.db
    .deleteFrom('snapshots')
    .where(({ and, exists, not, selectFrom }) =>
      and(
        (['snapshot_uses', 'context_uses'] as const).map((uses) =>
          not(exists(selectFrom(uses).select('snapshot_id').whereRef('snapshot_id', '=', 'snapshots.id'))),
        ),
      ),
    );
  const deletions =
    'ids' in which
      ? inBatches(which.ids).map((ids) => unused.where('id', 'in', ids))
      : [unused.where('stored_at', '<', which.storedBefore)];
  let count = 0;
  for (const deletion of deletions) count += Number((await deletion.executeTakeFirst()).numDeletedRows);
  return count;
}
