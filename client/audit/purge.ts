import type { Attribution } from '../../archive/ledger';
import { ConflictError, InputError, messageOf } from '../../domain/errors';
import { attribute } from './custody';
import { resolveId } from '../debates/ids';
import type { Say } from '../project';
import type { Stores } from '../stores';

export interface PurgeRequest extends Partial<Attribution> {
  ids?: string[];
  /** Every debate that is past its retention and not held. */
  expired?: boolean;
  /** Waives the retention of `ids`. Nothing waives a hold. */
  force?: boolean;
  dryRun?: boolean;
}

export interface PurgeResult {
  dry_run: boolean;
  purged: string[];
  /** Expired, and kept for a legal hold. */
  held: string[];
  snapshots: number;
  /** What is still to do. Any later purge takes it up. */
  unfinished: string[];
}

async function choose(
  stores: Stores,
  { ids = [], expired, force = false }: PurgeRequest,
): Promise<{ due: string[]; held: string[] }> {
  const { archive } = stores;
  if (expired) {
    const all = await archive.custody.expired();
    return {
      due: all.filter(({ hold }) => !hold).map(({ id }) => id),
      held: all.filter(({ hold }) => hold).map(({ id }) => id),
    };
  }
  const due = new Set<string>();
  for (const given of ids) {
    const id = await resolveId(stores, given);
    if ((await archive.head(id))?.purged) continue;
    await archive.custody.checkPurge(id, force);
    due.add(id);
  }
  return { due: [...due], held: [] };
}

/** Deletes debates from the archive, then their histories from Temporal. One refused ID stops it before it starts. */
export async function purge(stores: Stores, say: Say, request: PurgeRequest): Promise<PurgeResult> {
  const { ids = [], expired = false, force = false, dryRun = false, by } = request;
  if (ids.length > 0 === expired) throw new InputError('Give either the IDs of debates or --expired.');
  if (expired && force) throw new InputError('--force goes with IDs, not with --expired.');
  const reason = request.reason ?? (force && !dryRun ? undefined : 'retention ended');
  const who = attribute({ by, reason }, 'the purge');
  const { due, held } = await choose(stores, request);
  const result: PurgeResult = { dry_run: dryRun, purged: dryRun ? due : [], held, snapshots: 0, unfinished: [] };
  if (dryRun) return result;

  const { custody } = stores.archive;
  for (const id of due) {
    try {
      result.snapshots += await custody.purge(id, { ...who, early: force });
      result.purged.push(id);
    } catch (error) {
      if (result.purged.length === 0) throw error;
      result.unfinished.push(`${id} was not purged: ${messageOf(error)}`);
      // A hold or a retry that came in meanwhile concerns this debate alone.
      if (!(error instanceof ConflictError)) break;
    }
  }
  if (expired) result.snapshots += await custody.purgeUnusedSnapshots();
  await finishPurges(stores, say, result);
  return result;
}

/** The archive remembers which purges are unfinished, so a crash or an outage here leaves nothing behind for good. */
async function finishPurges(
  { archive, temporal }: Stores,
  say: Say,
  { snapshots, unfinished }: PurgeResult,
): Promise<void> {
  const { custody } = archive;
  const left = await custody.leftHistories();
  if (left.length === 0 && snapshots === 0) return;
  const erased = await custody.erase().then(
    () => true,
    (error: unknown) => void unfinished.push(`The deleted bytes are not yet cleared: ${messageOf(error)}`),
  );
  if (left.length === 0) return;
  try {
    const { deleteHistories } = await import('./histories');
    const lingering = await temporal.request((client) => deleteHistories(client, left, say));
    for (const { id } of left) {
      if (lingering.includes(id))
        unfinished.push(`Temporal has been told to delete the history of ${id}, and still has it.`);
      else if (erased) await custody.markHistoryDeleted(id);
    }
  } catch (error) {
    unfinished.push(
      `Temporal may still have the history of ${left.map(({ id }) => id).join(', ')}: ${messageOf(error)}`,
    );
  }
}
