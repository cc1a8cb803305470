import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { Moot } from '../../client';
import { openProject } from '../support/stores';
import { freePort } from '../../engine/ports';
import { startModelServer, type ModelServer } from '../support/model-server';
import { newProject, type Project } from '../support/project';

let models: ModelServer;
let project: Project;

beforeAll(async () => {
  models = await startModelServer();
  project = await newProject({ providers: { a: { base_url: models.openaiUrl } }, seats: { default: 'a/one' } });
});
afterAll(async () => {
  await project.close();
  await models.close();
});

test('a debate is held once, however many clients start it at the same moment', async () => {
  const clients = await Promise.all([1, 2].map(() => Moot.connect({ cwd: project.cwd, env: project.env })));
  try {
    const request = { id: 'once', brief: { question: 'Should we expand?' } };
    const records = await Promise.all(clients.map((moot) => moot.run(request)));

    for (const record of records) expect(record).toMatchObject({ status: 'completed', usage: { calls: 22 } });
    expect(models.requests).toHaveLength(22);
  } finally {
    await Promise.all(clients.map((moot) => moot.close()));
  }
});

test("a command that only reads the archive loads neither Temporal's client nor the bundled packages", async () => {
  project.write('spy.js', "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));");
  project.env.NODE_OPTIONS = `--require ${join(project.cwd, 'spy.js')}`;
  const { code, err: loaded } = await project.moot('show', 'last').finally(() => delete project.env.NODE_OPTIONS);

  expect(code).toBe(0);
  expect(loaded).toContain('node_modules/libsql/');
  expect(loaded).not.toMatch(/node_modules\/(@temporalio|zod|kysely|yaml)\//);
});

test('a client looks for the engine again after a failed connection, but not once it is closed', async () => {
  const { temporal, close } = await openProject({ cwd: project.cwd, env: project.env });
  const { address } = (await project.json('status')) as { address: string };
  const closed = `127.0.0.1:${await freePort()}`;
  const connect = Connection.connect.bind(Connection);
  jest.spyOn(Connection, 'connect').mockImplementationOnce((options) => connect({ ...options, address: closed }));

  await expect(temporal.connect()).rejects.toThrow(`Cannot reach Temporal at ${address}`);
  expect(await temporal.describe('absent')).toBeUndefined();
  await close();
  await expect(temporal.connect()).rejects.toThrow('has been closed');
});
