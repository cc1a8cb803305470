/** `npm run record-histories`: holds the debates of scenes.ts, and saves them under the version in package.json. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import type { Client } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import Database from 'libsql';
import pino from 'pino';
import { configFromObject } from '../../config/load';
import { singleProfile } from '../../engine/own-profile';
import { startServer } from '../../engine/temporal/server';
import { findTemporal } from '../../engine/temporal/binary';
import { version } from '../../package.json';
import { startWorker } from '../../workers/worker';
import { ASK_WORKFLOW_TYPE } from '../../workflows/definitions';
import { until } from '../support/harness';
import { startModelServer } from '../support/model-server';
import { panelConfig } from '../support/panel';
import { writeRecorded, type RecordedRun } from './recordings';
import { play, SCENES } from './scenes';

const home = mkdtempSync(join(os.tmpdir(), 'moot-'));
const host = `@${os.hostname()}`;
const traces = [join(__dirname, '../..'), home, `${os.homedir()}/`, host, `"${os.userInfo().username}"`];
// Temporal keeps each worker's host name, and each failure's stack.
os.hostname = () => 'recorder';
Error.stackTraceLimit = 0;

async function historiesOf(client: Client) {
  const runs: RecordedRun[] = [];
  const asks: string[] = [];
  for await (const { workflowId } of client.workflow.list({ query: `WorkflowType = '${ASK_WORKFLOW_TYPE}'` }))
    asks.push(workflowId);
  for (const workflowId of [...Object.keys(SCENES), ...asks]) {
    const runIds: string[] = [];
    for await (const { runId } of client.workflow.list({ query: `WorkflowId = '${workflowId}'` })) runIds.push(runId);
    const histories = await Promise.all(runIds.map((id) => client.workflow.getHandle(workflowId, id).fetchHistory()));
    const parsed = histories.map((history) => JSON.parse(historyToJSON(history)));
    parsed.sort((a, b) => Date.parse(a.events[0].eventTime) - Date.parse(b.events[0].eventTime));
    runs.push(...parsed.map((history, index) => ({ workflowId, run: index + 1, history })));
  }
  return runs;
}

async function holdDebates() {
  const stops: (() => unknown)[] = [];
  try {
    const models = await startModelServer();
    stops.push(() => models.close());
    const binary = await findTemporal(process.env, console.error);
    const temporal = await startServer({ binary, dbFile: join(home, 'temporal.db') });
    stops.push(() => temporal.stop());
    const env = { MOOT_HOME: home, TEMPORAL_ADDRESS: temporal.address };
    const profiles = singleProfile(configFromObject(panelConfig(models), { baseDir: home, env }));
    const worker = await startWorker({ temporal, home, env, profiles, logger: pino({ enabled: false }), drainMs: 100 });
    stops.push(() => worker.stop());
    const { client } = worker;
    const queue = { namespace: 'default', taskQueue: { name: 'moot' }, taskQueueType: 1 };
    await until(async () => (await client.workflowService.describeTaskQueue(queue)).pollers.length, 'the worker');

    for (const [id, scene] of Object.entries(SCENES)) await play(id, scene, models, env);
    return await historiesOf(client);
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}

/** One file, with its log folded in. libsql cannot vacuum Temporal's schema, which has strings in double quotes. */
function asOneFile(name: string, tidying: string) {
  const database = new Database(join(home, name));
  database.exec(`pragma secure_delete = on; ${tidying}; pragma wal_checkpoint(truncate)`);
  database.close();
  // The server's own workers sign with the host's name.
  return Buffer.from(readFileSync(join(home, name), 'latin1').replaceAll(host, '@'.padEnd(host.length, 'x')), 'latin1');
}

async function record() {
  const runs = await holdDebates();
  const files = {
    'histories.json': Buffer.from(JSON.stringify(runs)),
    // A server would look for its old self on these ports.
    'temporal.db': asOneFile('temporal.db', 'delete from cluster_membership'),
    'archive.db': asOneFile('archive.db', 'vacuum'),
  };
  // temporal.db holds the histories' payloads too, and not in base64.
  for (const [name, content] of Object.entries(files)) {
    const trace = traces.find((text) => content.includes(text));
    if (trace) throw new Error(`${name} would give away ${trace}, so nothing was saved.`);
  }
  for (const [name, content] of Object.entries(files)) writeRecorded(version, name, content);
  console.log(`Recorded ${runs.length} histories in test/fixtures/histories/${version}.`);
}

record()
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => rmSync(home, { recursive: true, force: true }));
