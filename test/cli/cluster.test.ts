import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../engine/ports';
import { startServer, type Server } from '../../engine/temporal/server';
import { kindOf, until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { startPostgres, type Postgres } from '../support/postgres';
import { newProject, type Project } from '../support/project';

/** The layout of docker-compose.yml as plain processes: Temporal, PostgreSQL, and workers that share no disk. */
let temporal: Server;
let postgres: Postgres;
let models: ModelServer;
let caller: Project;
let workers: Project[];

beforeAll(async () => {
  [models, postgres, caller] = await Promise.all([startModelServer(), startPostgres(), newProject()]);
  temporal = await startServer({ binary: process.env.MOOT_TEMPORAL_BIN!, dbFile: join(caller.cwd, 'temporal.db') });
  const env = {
    TEMPORAL_ADDRESS: temporal.address,
    MOOT_DATABASE_URL: await postgres.createDatabase(),
    MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
  };
  Object.assign(caller.env, env);
  const config = { providers: { a: { base_url: models.openaiUrl } }, seats: { default: 'a/house' } };
  workers = await Promise.all([1, 2].map(() => newProject(config, env)));
}, 600_000);

afterAll(async () => {
  await temporal.stop();
  await Promise.all([caller, ...workers].map((project) => project.close()));
  await Promise.all([postgres.stop(), models.close()]);
});

test('an unreachable Temporal, and a queue with no worker, each give a clear message', async () => {
  expect(await caller.moot('run', 'Q')).toMatchObject({
    code: 1,
    err: expect.stringContaining('No worker is answering'),
  });

  const lost = await newProject(undefined, { TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}` });
  const result = await lost.moot('run', 'Q').finally(() => lost.close());
  expect(result).toMatchObject({ code: 1, err: expect.stringContaining('Cannot reach Temporal at 127.0.0.1') });
});

test("a second worker finishes a killed one's debate from the shared database, and repeats no finished call", async () => {
  const first = workers[0]!.background('worker');
  await until(
    async () =>
      (await caller.json('doctor', '--no-call')).checks.find(({ name }: { name: string }) => name === 'worker').ok,
  );
  models.script = (request) =>
    kindOf(request) === 'critique' && first.child.signalCode === null ? { fault: 'hang' } : undefined;
  caller.write('report.txt', 'The warehouse lease ends in March.');
  const { id } = await caller.json('run', 'Should we move?', '--source', 'report.txt', '--detach');
  const asked = (kind: string) => models.requests.filter((request) => kindOf(request) === kind);
  await until(() => asked('critique').length === 5);

  first.child.kill('SIGKILL');
  workers[1]!.background('worker');
  await until(async () => (await caller.json('list'))[0].status === 'completed');

  expect(asked('position')).toHaveLength(5);
  expect(asked('critique').at(-1)!.text).toContain('The warehouse lease ends in March.');
  // The requests that died with the worker used up none of the model's attempts.
  const { usage, turns } = await caller.json('show', id);
  expect(usage).toMatchObject({ calls: turns.length, failed_calls: 0 });
  expect(readdirSync(join(workers[1]!.cwd, '.moot'))).toEqual(['.gitignore']);
  expect((await workers[0]!.moot('audit', 'verify')).code).toBe(0);
});

test("`moot serve` on a machine of its own starts a debate with the workers' seats", async () => {
  models.script = undefined;
  const { seen } = caller.background('serve', '--port', '0');
  const url = (await until(() => seen.out)).trim();
  const body = JSON.stringify({ brief: { question: 'Should we build?' }, protocol: 'duel' });
  const headers = { 'content-type': 'application/json' };
  const { id } = (await (await fetch(`${url}/debates`, { method: 'POST', headers, body })).json()) as { id: string };

  expect(await (await fetch(`${url}/debates/${id}/events`)).text()).toContain('event: finished');
  expect(await (await fetch(`${url}/debates/${id}`)).json()).toMatchObject({ status: 'completed' });
});

test('a debate outlasts an outage of the database, which then catches up from history', async () => {
  let away = false;
  models.script = async (request) => void (kindOf(request) === 'position' && (await until(() => away)));
  const { id } = await caller.json('run', 'Should we stay?', '--detach');
  const before = models.requests.filter((request) => kindOf(request) === 'memo').length;
  await postgres.halt();
  away = true;
  await until(() => models.requests.filter((request) => kindOf(request) === 'memo' && request.endedAt).length > before);
  await postgres.resume();

  expect(await caller.json('watch', id)).toMatchObject({ status: 'completed', turns: { length: 22 } });
  expect((await caller.moot('audit', 'verify')).code).toBe(0);
});
