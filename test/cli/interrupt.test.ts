import { join } from 'node:path';
import { questions } from '../experiments/studies';
import { kindOf } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { newProject, type Project } from '../support/project';

let models: ModelServer;
let project: Project;

/** Loaded into the command, so that Ctrl-C comes before its next statement, as it may on a busy machine. */
const CTRL_C = `
  const write = process.stderr.write.bind(process.stderr);
  process.stderr.write = (text) => {
    const written = write(text);
    if (String(text).startsWith(process.env.CTRL_C_AFTER)) process.kill(process.pid, 'SIGINT');
    return written;
  };`;

function interruptedAfter(words: string, ...args: string[]) {
  Object.assign(project.env, { NODE_OPTIONS: `--require ${join(project.cwd, 'ctrl-c.js')}`, CTRL_C_AFTER: words });
  const { ended } = project.background(...args);
  delete project.env.NODE_OPTIONS;
  return ended;
}

beforeAll(async () => {
  models = await startModelServer();
  project = await newProject({
    providers: { a: { base_url: models.openaiUrl }, b: { base_url: models.openaiUrl } },
    seats: { default: ['a/one', 'b/two'] },
  });
  project.write('ctrl-c.js', CTRL_C);
  await project.moot('up');
});
beforeEach(() => {
  models.script = () => ({ fault: 'hang' });
});
afterAll(async () => {
  await project.close();
  await models.close();
});

test('Ctrl-C just as a debate is announced says how to come back', async () => {
  const detached = { code: 130, err: expect.stringContaining('moot watch slow') };
  expect(await interruptedAfter('Debate slow', 'run', 'Slow?', '--id', 'slow')).toMatchObject(detached);
  expect(await interruptedAfter('Attached', 'run', 'Slow?', '--id', 'slow')).toMatchObject(detached);
  expect((await project.json('cancel', 'slow')).status).toBe('cancelled');
});

test('so does Ctrl-C just as a review is acknowledged', async () => {
  models.script = (request) =>
    kindOf(request) === 'score' ? { json: { grounding: request.model === 'one' ? 5 : 1 } } : undefined;
  expect((await project.moot('run', 'Hire?', '--id', 'dispute')).code).toBe(3);

  models.script = () => ({ fault: 'hang' });
  expect(await interruptedAfter('Recorded', 'review', 'dispute', '--approve', '--reviewer', 'R')).toMatchObject({
    code: 130,
    err: expect.stringContaining('moot watch dispute'),
  });
});

test('so does Ctrl-C just as an experiment is announced', async () => {
  project.write('trial.json', { scenarios: questions(1), arms: { once: { baseline: 'single' } } });
  expect(await interruptedAfter('Started', 'experiment', 'run', 'trial.json')).toMatchObject({
    code: 130,
    err: expect.stringContaining('moot experiment cancel trial'),
  });
});
