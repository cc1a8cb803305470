import { ConflictError, MootError } from '../../domain/errors';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { followDebate } from './follow';
import { untilOpened } from './launch';
import { readRecord } from './read';
import type { Say } from '../project';
import type { Stores } from '../stores';

export interface CancelOptions {
  /** Closes a debate in the archive when its history in Temporal is lost. `retry` can then carry it on. */
  force?: boolean;
}

/** Closes the requests in flight, and resolves when the debate has ended. */
export async function cancelDebate(
  stores: Stores,
  say: Say,
  id: string,
  { force }: CancelOptions = {},
): Promise<DebateRecord> {
  const { archive, temporal } = stores;
  const { status } = await readRecord(stores, id);
  const described = isOpen(status) || (await temporal.locator.isUp()) ? await temporal.describe(id) : undefined;
  const head = await archive.head(id);
  // The archive shows a retry only once its seats have been checked.
  const reopening = head && described?.status.name === 'RUNNING' && described.runId !== head.run_id;
  if (!isOpen(status) && !reopening) throw new ConflictError(`${id} has already ended: it is ${status}.`);
  if (described) {
    await temporal.request((client) => client.workflow.getHandle(id).cancel());
    if (reopening) await untilOpened(stores, say, { id, runId: described.runId });
    return followDebate(stores, say, id, { until: 'end' });
  }

  if (!force || !head) {
    throw new MootError(
      `This Temporal has no workflow ${id}. Check TEMPORAL_ADDRESS. If its history is lost for good, \`moot cancel ${id} --force\` closes it, and \`moot retry\` carries it on from the archive.`,
    );
  }
  const at = new Date().toISOString();
  await archive.append(id, [{ type: 'finished', status: 'cancelled', error: null, seq: head.next_seq, at }]);
  return readRecord(stores, id);
}
