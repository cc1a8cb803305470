import type { Client } from '@temporalio/client';
import { archiveEvents } from '../../activities/archive-events';
import { Templates } from '../../activities/calls/templates';
import type { Archive } from '../../archive/archive';
import { isOpen } from '../../domain/debate/record';
import { eventsQuery } from '../../workflows/definitions';
import { askWorker } from '../temporal/connection';

/** If Temporal stopped the debate from outside, copies what its history holds to the archive and closes it there. */
export async function catchUp(client: Client, archive: Archive, id: string): Promise<void> {
  const head = await archive.head(id);
  if (!head || !isOpen(head.status)) return;
  const { status, closeTime, runId } = await client.workflow.getHandle(id).describe();
  if (runId !== head.run_id || (status.name !== 'TERMINATED' && status.name !== 'TIMED_OUT')) return;

  const templates = new Templates(client);
  for (let seq = head.next_seq; ;) {
    const { events, status: last } = await askWorker({ client, patient: true }, id, (handle) =>
      handle.query(eventsQuery, seq),
    );
    await archiveEvents({ archive, templates }, { workflowId: id, runId }, { id, events });
    seq += events.length;
    if (events.length > 0) continue;
    if (!isOpen(last)) return;
    const how = status.name === 'TERMINATED' ? 'was terminated' : 'timed out';
    const error = `The debate's workflow ${how} in Temporal. \`moot retry ${id}\` carries it on.`;
    return archive.append(id, [
      { type: 'finished', status: 'failed', error, seq, at: (closeTime ?? new Date()).toISOString() },
    ]);
  }
}
