import { join } from 'node:path';
import { followDebate } from '../../client/debates/follow';
import { openSession, type Link } from '../../client/session';
import { startDebate } from '../../client/debates/start';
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

type Start = NonNullable<Link['startWorkflow']>;

test.each<[string, (start: Start) => Start]>([
  ['starts it', (start) => start],
  ['is away', () => async () => undefined],
  ['starts it, but its answer is lost', (start) => (request) => start(request).then(() => undefined)],
])('a debate is held once when the background worker, asked to start it, %s', async (_, behave) => {
  const session = await openSession({ cwd: project.cwd, env: project.env });
  try {
    const link = await session.link();
    const asked = (link.startWorkflow = jest.fn(behave(link.startWorkflow!)));
    models.requests.length = 0;

    const { id } = await startDebate(session, { brief: { question: 'Should we expand?' } });

    expect(await followDebate(session, id)).toMatchObject({ status: 'completed', usage: { calls: 21 } });
    expect(models.requests).toHaveLength(21);
    expect(asked).toHaveBeenCalledTimes(1);
  } finally {
    await session.close();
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

test('a debate that failed before its lost start was noticed shows that failure, and is not started again', async () => {
  const session = await openSession({ cwd: project.cwd, env: project.env });
  models.script = () => ({ fault: 'content_filter' });
  try {
    const link = await session.link();
    const start = link.startWorkflow!;
    link.startWorkflow = async (request) => {
      const runId = await start(request);
      const handle = (await session.temporal()).workflow.getHandle(request.workflowId, runId);
      await handle.result().catch(() => undefined);
      return undefined;
    };

    const { id } = await startDebate(session, { brief: { question: 'Should we expand?' } });

    expect(await followDebate(session, id)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('Only 0'),
    });
  } finally {
    models.script = undefined;
    await session.close();
  }
});

test('a session looks for the engine again after a failed connection, but not once it is closed', async () => {
  const session = await openSession({ cwd: project.cwd, env: project.env });
  (await session.link()).target.address = `127.0.0.1:${await freePort()}`;

  await expect(session.temporal()).rejects.toThrow('Cannot reach Temporal');
  expect(await session.describe('absent')).toBeUndefined();
  await session.close();
  await expect(session.temporal()).rejects.toThrow('has been closed');
});
