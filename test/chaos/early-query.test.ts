import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { eventsQuery, recordQuery, reviewSignal } from '../../client';
import { useHarness } from '../support/harness';
import { panelConfig, panelReply, questionOn } from '../support/panel';

const h = useHarness();

/** Temporal hands a new worker the queries and the tasks in any order, so it takes several debates to meet the race. */
const SUBJECTS = [...'abcdefghijklmnop'];

let connection: Connection;
beforeAll(async () => void (connection = await Connection.connect({ address: h.env.TEMPORAL_ADDRESS })));
afterAll(() => connection.close());

const APPROVAL = { reviewer: 'R', decision: 'approve' } as const;

async function waitingForReview(id: string) {
  const { providers, ...config } = panelConfig(h.models);
  await h.run({ id, protocol: 'adversarial', brief: { question: questionOn(id, true) }, script: panelReply, config });
  await connection.workflowService.resetStickyTaskQueue({ namespace: 'default', execution: { workflowId: id } });
  return new Client({ connection }).workflow.getHandle(id);
}

test('a query that overtakes a workflow task leaves a debate that replays as it ran', async () => {
  const handles = await Promise.all(SUBJECTS.map(waitingForReview));
  let queries: Promise<unknown>[] = [];
  await h.withoutWorker(async () => {
    queries = handles.map((handle) => handle.query(eventsQuery, 0));
    await sleep(1000);
    for (const handle of handles) await handle.signal(reviewSignal, APPROVAL);
  });
  await Promise.all(queries);

  let overtaken = 0;
  for (const handle of handles) {
    const ran = await handle.result();
    expect(ran.status).toBe('completed');
    expect(await handle.query(recordQuery)).toEqual(ran);
    const { events } = await handle.fetchHistory();
    const failures = events!.map((event) => event.workflowTaskFailedEventAttributes?.failure?.message);
    if (failures.join().includes('overtakenByQuery')) overtaken += 1;
  }
  expect(overtaken).toBeGreaterThan(0);
});

test('a workflow that was terminated before its task could run still answers queries', async () => {
  const handle = await waitingForReview('terminated');
  await h.withoutWorker(async () => {
    await handle.signal(reviewSignal, APPROVAL);
    await handle.terminate();
  });
  expect((await handle.query(recordQuery)).turns.length).toBeGreaterThan(0);
});

test("the embedded server puts every task in one partition, where a dead worker's query holds none up", async () => {
  const queue = { namespace: 'default', taskQueue: { name: 'moot', kind: 1 } };
  const { workflowTaskQueuePartitions } = await connection.workflowService.listTaskQueuePartitions(queue);
  expect(workflowTaskQueuePartitions).toHaveLength(1);
});
