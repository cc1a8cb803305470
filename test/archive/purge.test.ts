import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Client, Connection, WorkflowNotFoundError } from '@temporalio/client';
import { freePort } from '../../engine/ports';
import { findTemporal } from '../../engine/temporal/binary';
import { commandsIn } from './command-line';
import { completed, debate, failed, numbered, resumed, started } from './debates';
import { Place } from './places';

let client: Client;
let address: string;
let stop: () => Promise<unknown>;

beforeAll(async () => {
  const port = await freePort();
  // By default a run that has just closed waits up to a minute for its deletion.
  const hurry = ['--dynamic-config-value', 'history.transferProcessorEnsureCloseBeforeDelete=false'];
  const flags = ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port), ...hurry];
  const server = spawn(await findTemporal(process.env, () => undefined), flags, { stdio: 'ignore' });
  stop = async () => server.kill('SIGKILL') && once(server, 'exit');
  address = `127.0.0.1:${port}`;
  client = new Client({ connection: await Connection.connect({ address, connectTimeout: 60_000 }) });
}, 600_000);

afterAll(async () => {
  await client?.connection.close();
  await stop?.();
});

async function closedRun(workflowId: string): Promise<string> {
  const handle = await client.workflow.start('debate', { workflowId, taskQueue: 'nobody' });
  await handle.terminate();
  return handle.firstExecutionRunId;
}

test("a purge deletes every run's history, and finishes later when Temporal is away", async () => {
  const place = new Place();
  const archive = await place.open();
  const runs = [await closedRun('gone'), await closedRun('gone'), await closedRun('gone')];
  for (const workflowId of ['stays', 'gone/ask/answered', 'gone/ask/refused']) await closedRun(workflowId);
  // The archive never heard of the third run.
  await archive.append('gone', numbered([started('gone', {}, runs[0]), failed, resumed(runs[1]), completed]));
  await archive.addAskEvents('gone', { ask: 'answered', run_id: 'one', events: numbered([completed]) });
  await archive.append('stays', debate('stays'));
  const { env, moot, json } = await commandsIn(place, {});
  const purge = ['audit', 'purge', 'gone', '--force', '--reason', 'erasure request'];

  expect(await moot(...purge)).toMatchObject({
    code: 1,
    out: 'Purged gone.\n',
    err: expect.stringContaining('may still have the history of gone'),
  });
  Object.assign(env, { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: 'mistyped' });
  expect(await moot(...purge)).toMatchObject({ code: 1 });
  delete env.TEMPORAL_NAMESPACE;
  expect(await json(...purge)).toMatchObject({ unfinished: [] });

  for (const runId of runs)
    await expect(client.workflow.getHandle('gone', runId).fetchHistory()).rejects.toThrow(/not found/i);
  for (const workflowId of ['gone', 'gone/ask/answered', 'gone/ask/refused'])
    await expect(client.workflow.getHandle(workflowId).describe()).rejects.toBeInstanceOf(WorkflowNotFoundError);
  expect((await client.workflow.getHandle('stays').fetchHistory()).events).not.toHaveLength(0);
  expect(await archive.custody.leftHistories()).toEqual([]);
  expect(await json('audit', 'purges')).toMatchObject([{ id: 'gone', reason: 'erasure request' }]);
  expect(await json('audit', 'verify')).toMatchObject({ ok: true, debates: 1, purged: 1 });
});
