import { ConflictError, MootError } from '../../domain/errors';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { followDebate } from './follow';
import { readRecord } from './read';
import type { Session } from '../session';

export interface CancelOptions {
  /** Closes a debate in the archive when its history in Temporal is lost. `retry` can then carry it on. */
  force?: boolean;
}

/** Closes the requests in flight, and resolves when the debate has ended. */
export async function cancelDebate(session: Session, id: string, { force }: CancelOptions = {}): Promise<DebateRecord> {
  const { status } = await readRecord(session, id);
  if (!isOpen(status)) throw new ConflictError(`${id} has already ended: it is ${status}.`);
  if (await session.describe(id)) {
    await (await session.temporal()).workflow.getHandle(id).cancel();
    return followDebate(session, id, { until: 'end' });
  }

  const head = await session.archive.head(id);
  if (!force || !head) {
    throw new MootError(
      `This Temporal has no workflow ${id}. Check TEMPORAL_ADDRESS. If its history is lost for good, \`moot cancel ${id} --force\` closes it, and \`moot retry\` carries it on from the archive.`,
    );
  }
  const at = new Date().toISOString();
  await session.archive.append(id, [{ type: 'finished', status: 'cancelled', error: null, seq: head.next_seq, at }]);
  return readRecord(session, id);
}
