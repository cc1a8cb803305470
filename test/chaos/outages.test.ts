import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import pino from 'pino';
import { Moot } from '../../client';
import { openProject, quiet, type Opened } from '../support/stores';
import { startDebate } from '../../client/debates/start';
import { hasWorker } from '../../client/temporal/connection';
import { stopProcess } from '../../engine/processes';
import { startServer, type Server } from '../../engine/temporal/server';
import { sweepTerminated } from '../../workers/sweep';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { panelConfig, panelReply, questionOn, subjectOf } from '../support/panel';
import { newProject, type Project } from '../support/project';

/** Past the heartbeat timeout, the SDK's own timer behind it, and the time for which it offers a result. */
const LONG_OUTAGE_MS = 15_000;
const STARTED = 2;

let models: ModelServer;
let project: Project;
let temporal: Server;
let worker: ReturnType<Project['background']>;
let moot: Moot;
let stores: Opened;
let client: Client;
/** Requests about these subjects get no reply until the subject is deleted. */
const held = new Set<string | undefined>();

const startTemporal = () =>
  startServer({ binary: project.env.MOOT_TEMPORAL_BIN!, dbFile: join(project.cwd, 'db'), ports: temporal?.ports });
const requestsOn = (subject: string) => models.requests.filter(({ text }) => subjectOf(text) === subject);

async function startWorker() {
  worker = project.background('worker');
  const { pid } = worker.child;
  const queue = { namespace: 'default', taskQueue: { name: 'moot' }, taskQueueType: 1 };
  const pollers = async () => (await client.workflowService.describeTaskQueue(queue)).pollers;
  await until(async () => (await pollers()).some(({ identity }) => identity?.startsWith(`${pid}@`)), 'the worker');
}

/** A council whose three members have been asked, and have not answered. */
async function inFlight(id: string) {
  held.add(id);
  await moot.start({ id, protocol: 'council', brief: { question: questionOn(id) } });
  await until(() => requestsOn(id).length === 3);
}

beforeAll(async () => {
  models = await startModelServer(async (request) => {
    while (held.has(subjectOf(request.text)) && !request.aborted) await sleep(50);
    return panelReply(request);
  });
  project = await newProject(panelConfig(models));
  temporal = await startTemporal();
  const { cwd, env } = project;
  env.TEMPORAL_ADDRESS = temporal.address;
  [stores, moot] = [await openProject({ cwd, env }), await Moot.connect({ cwd, env })];
  client = (await stores.temporal.connect()).client;
  await startWorker();
});

afterEach(() => held.clear());

afterAll(async () => {
  await Promise.all([moot.close(), stores.close()]);
  await Promise.all([temporal.stop(), project.close(), models.close()]);
});

test('calls outlast a long outage of Temporal and are paid for once, unless their debate is cancelled', async () => {
  await Promise.all(['during', 'after', 'cancelled'].map(inFlight));
  const watcher = project.background('watch', 'after', '--verbose');
  await until(() => watcher.seen.err.includes('…'));

  await stopProcess(temporal.process, 0);
  held.delete('during');
  await sleep(LONG_OUTAGE_MS);
  // Or a heartbeat might reach the new server before it has seen that they are overdue.
  worker.child.kill('SIGSTOP');
  temporal = await startTemporal();
  const pending = async () => (await stores.temporal.describe('after'))!.raw.pendingActivities!;
  await until(async () => (await pending()).every(({ attempt }) => attempt! > 1), 'Temporal to give up on the calls');
  worker.child.kill('SIGCONT');
  await until(async () => (await pending()).every(({ state }) => state === STARTED), 'the calls to run again');
  held.delete('after');
  // After an outage, the worker's poll for workflow tasks backs off for longer than a query waits.
  await until(() => moot.show('cancelled').catch(() => undefined), 'the worker to answer');

  expect((await moot.cancel('cancelled')).status).toBe('cancelled');
  await until(() => requestsOn('cancelled').every(({ aborted }) => aborted), 'the requests to close');
  for (const id of ['during', 'after']) {
    const record = await moot.watch(id);
    expect(record).toMatchObject({ status: 'completed', usage: { calls: requestsOn(id).length, failed_calls: 0 } });
  }
  expect((await watcher.ended).code).toBe(0);
});

test('closing a connection while a request waits to be retried fails that request, and not the process', async () => {
  const other = await openProject({ cwd: project.cwd, env: project.env });
  const { workflow } = (await other.temporal.connect()).client;
  await stopProcess(temporal.process, 0);
  const asked = workflow.getHandle('after').describe();
  await sleep(150);
  await other.close();
  await expect(asked).rejects.toMatchObject({ cause: { details: 'Channel has been shut down' } });
  temporal = await startTemporal();
  await until(
    () => stores.temporal.ask('after', (handle) => handle.query('record')).catch(() => undefined),
    'the worker',
  );
  await until(() => hasWorker(client));
});

test('a command waits for a worker that is too busy to answer its first query', async () => {
  await inFlight('busy');
  worker.child.kill('SIGSTOP');
  const watcher = project.background('watch', 'busy');
  await until(() => watcher.seen.err.includes('No worker is answering')).finally(() => worker.child.kill('SIGCONT'));
  held.delete('busy');
  expect(await watcher.ended).toMatchObject({ code: 0, err: expect.stringContaining('Waiting: No worker') });
});

test('terminating a debate closes its requests', async () => {
  await inFlight('terminated');
  await client.workflow.getHandle('terminated').terminate();
  await until(() => requestsOn('terminated').every(({ aborted }) => aborted), 'the requests to close');
});

test('a terminated debate that cannot be archived holds up no other', async () => {
  for (const workflowId of ['one', 'two']) {
    await (await client.workflow.start('debate', { workflowId, taskQueue: 'nobody' })).terminate();
  }
  const tried = new Set<string>();
  const head = (id: string) => Promise.reject(new Error(`${tried.add(id).size} failed`));
  const sweep = sweepTerminated(client, { ...stores.archive, head }, pino({ enabled: false }));
  await until(() => tried.has('one') && tried.has('two')).finally(() => sweep.close());
});

test('on SIGTERM a worker takes no new call, and lets those in flight reach history', async () => {
  await inFlight('drained');
  worker.child.kill('SIGTERM');
  await until(() => worker.seen.err.includes('STOPPING'));
  held.delete('drained');
  expect((await worker.ended).code).toBe(0);
  expect(requestsOn('drained')).toMatchObject([{ aborted: false }, { aborted: false }, { aborted: false }]);

  await startWorker();
  const record = await moot.watch('drained');
  expect(record).toMatchObject({ status: 'completed', usage: { calls: requestsOn('drained').length } });
});

test('a review that was not confirmed says so, and counts once when it is sent again', async () => {
  const { id } = await moot.run({ protocol: 'adversarial', brief: { question: questionOn('unsure', true) } });
  worker.child.kill('SIGTERM');
  await worker.ended;
  const answer = { reviewer: 'R', decision: 'revise', comment: 'And the lease?', review_id: 'review-1' } as const;
  await expect(moot.review(id, answer)).rejects.toThrow(/not confirmed, so it may yet count.*--review-id review-1/);

  await startWorker();
  await moot.review(id, answer).catch((error: Error) => expect(error.message).toContain('refused'));
  expect((await moot.watch(id)).reviews.filter(({ resolution }) => resolution)).toHaveLength(1);
});

test('a start that Temporal did not confirm names the ID under which to try again', async () => {
  const { workflow } = client;
  const lost = jest.spyOn(workflow, 'start').mockRejectedValueOnce(new Error('The connection dropped.'));
  await expect(startDebate(stores, stores.project, quiet, { brief: { question: 'Lost?' } })).rejects.toThrow(
    /may have started.* --id \d{8}-\w{8}/,
  );
  lost.mockRestore();
});
