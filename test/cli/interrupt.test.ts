import { join } from 'node:path';
import { questions } from '../experiments/studies';
import { kindOf, until } from '../support/harness';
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

/** The same, but as soon as Temporal has started the command's Nth workflow, before the command hears so. */
const CTRL_C_AT_START = `
  const http2 = require('node:http2');
  const { connect } = http2;
  let left = Number(process.env.CTRL_C_AFTER);
  http2.connect = (...args) => {
    const session = connect(...args);
    const request = session.request.bind(session);
    session.request = (headers, options) => {
      const stream = request(headers, options);
      if (headers[':path'].endsWith('/StartWorkflowExecution') && --left === 0)
        stream.once('response', () => process.kill(process.pid, 'SIGINT'));
      return stream;
    };
    return session;
  };`;

function interruptedAfter(when: string | number, ...args: string[]) {
  const script = join(project.cwd, typeof when === 'string' ? 'ctrl-c.js' : 'ctrl-c-at-start.js');
  Object.assign(project.env, { NODE_OPTIONS: `--require ${script}`, CTRL_C_AFTER: String(when) });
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
  project.write('ctrl-c-at-start.js', CTRL_C_AT_START);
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

test('Ctrl-C while a run, a retry or a fork is starting gives the ID and a command that cancels it', async () => {
  for (const command of [
    ['run', 'Early?'],
    ['retry', 'last'],
    ['fork', 'last'],
  ]) {
    const { code, err } = await interruptedAfter(1, ...command);
    const id = /`moot cancel (\S+)`/.exec(err)?.[1];
    expect({ command, code, id }).toEqual({ command, code: 130, id: expect.any(String) });
    expect(await project.json('cancel', id!)).toMatchObject({ id, status: 'cancelled' });
  }
});

test('so does Ctrl-C while an experiment is starting', async () => {
  project.write('early.json', { scenarios: questions(1), arms: { once: { baseline: 'single' } } });
  // The first workflow only identifies the models.
  expect(await interruptedAfter(2, 'experiment', 'run', 'early.json')).toMatchObject({
    code: 130,
    err: expect.stringContaining('moot experiment cancel early'),
  });
  expect(await project.json('experiment', 'cancel', 'early')).toEqual({ name: 'early', status: 'cancelled' });
});

test('Ctrl-C while the gate is starting a debate names it, and cancels it', async () => {
  const { code, err } = await interruptedAfter(1, 'gate');
  const id = /Cancelling (gate-\w+-\d).*`moot cancel ID`/.exec(err)?.[1];
  expect({ code, id }).toEqual({ code: 1, id: expect.any(String) });
  await until(async () => (await project.json('show', id!)).status === 'cancelled');
});
