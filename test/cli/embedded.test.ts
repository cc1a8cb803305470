import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kindOf, until } from '../support/harness';
import { startModelServer, type ModelServer, type Script } from '../support/model-server';
import { newProject, type Project } from '../support/project';

let models: ModelServer;
let project: Project;
const configFor = ({ openaiUrl: base_url }: ModelServer) => ({
  providers: { a: { base_url, api_key_env: 'A_KEY' }, b: { base_url } },
  seats: { default: ['a/one', 'b/two'] },
});
const disagreeing: Script = (request) =>
  kindOf(request) === 'score' ? { json: { grounding: request.model === 'one' ? 5 : 1 } } : undefined;

beforeAll(async () => {
  models = await startModelServer();
  project = await newProject(configFor(models), { A_KEY: 'sk-planted-key' });
});
afterEach(() => {
  models.script = undefined;
  models.requests.length = 0;
});
afterAll(async () => {
  await project.close();
  await models.close();
});

test('one command starts the engine, prints the memo to stdout and progress to stderr, and stores no key', async () => {
  const { code, out, err } = await project.moot(
    'run',
    'Should we expand?',
    '--id',
    'first',
    '--client',
    'acme',
    '-o',
    'memo.md',
  );

  expect(code).toBe(0);
  expect(out).toMatch(/^# Should we expand\?\n[^]*## Recommendation: for/);
  expect(readFileSync(join(project.cwd, 'memo.md'), 'utf8')).toBe(out);
  expect(err).toContain('✓ Challenger · round 2 · critique · a/one');
  expect(err).not.toContain('\x1b');
  expect(models.requests[0]!.headers.authorization).toBe('Bearer sk-planted-key');
  expect(project.filesWith('sk-planted-key')).toEqual([]);
});

test('list, show and audit work with the engine down, and start nothing', async () => {
  await project.moot('down');

  expect(await project.json('list', '--client', 'acme', '--since', '1h')).toMatchObject([
    { id: 'first', status: 'completed' },
  ]);
  expect(await project.json('list', '--until', '2020-01-01')).toEqual([]);
  expect((await project.json('show', 'fir')).id).toBe('first');
  expect((await project.moot('show', 'last', '--transcript')).out).toContain('### Optimist: critique');
  expect((await project.moot('run', 'Should we expand?', '--id', 'first', '--client', 'acme')).code).toBe(0);
  expect((await project.moot('audit', 'verify')).code).toBe(0);
  expect((await project.json('status')).pids).toEqual({ server: null, worker: null });
});

test('a dispute exits 3, shows in the queue, and ends on an override', async () => {
  models.script = disagreeing;
  const { code, out } = await project.piped(
    'question: Should we hire?\noptions: [yes, no]\n',
    'run',
    '-f',
    '-',
    '--id',
    'dispute',
  );
  expect([code, out.includes('Provisional')]).toEqual([3, true]);
  expect((await project.moot('review')).out).toMatch(/dispute .* judges_disagree/);
  expect((await project.moot('review', 'dispute')).out).toContain('**Judge B**, grounding 1');

  const record = await project.json(
    'review',
    'dispute',
    '--override',
    '--score',
    'optimist.grounding=2',
    '--reviewer',
    'R',
  );
  expect(record.status).toBe('completed');
  expect(record.memo.scores[1]).toMatchObject({ subject: 'optimist', grounding: 2 });
});

test("a debate started with Temporal's own CLI waits, survives down and up, and finishes on its signal", async () => {
  models.script = disagreeing;
  async function temporal(...args: string[]) {
    const { address } = await project.json('status');
    execFileSync(process.env.MOOT_TEMPORAL_BIN!, [
      'workflow',
      ...args,
      '--workflow-id',
      'outside',
      '--address',
      address,
    ]);
  }
  await project.moot('up');
  await temporal(
    'start',
    '--type',
    'debate',
    '--task-queue',
    'moot',
    '--input',
    '{"brief":{"question":"Sell?"},"protocol":"decision"}',
  );
  await until(async () => (await project.json('review')).length);

  await project.moot('down');
  await project.moot('up');
  await temporal('signal', '--name', 'review', '--input', '{"reviewer":"R","decision":"approve"}');
  expect((await project.json('watch', 'outside')).status).toBe('completed');
  expect(models.requests).toHaveLength(22);
});

test('Ctrl-C detaches and says how to come back, and a run with another config does not redirect the open debate', async () => {
  let release = false;
  models.script = async (request) => void (kindOf(request) === 'position' && (await until(() => release)));
  const { child, seen, ended } = project.background('run', 'Slow?', '--id', 'slow');
  await until(() => models.requests.length === 6 && seen.err.includes('Debate slow'));
  child.kill('SIGINT');
  expect((await ended).err).toContain('moot watch slow');

  const other = await startModelServer();
  try {
    project.write('other.yaml', configFor(other));
    expect((await project.moot('run', 'Another?', '-c', 'other.yaml')).code).toBe(0);
    release = true;
    expect((await project.json('watch', 'slow', '-c', 'other.yaml')).status).toBe('completed');
    expect([models.requests.length, other.requests.length]).toEqual([22, 22]);
  } finally {
    await other.close();
  }
});

test('a failure exits 1 with the cause, and retry takes up the mended key', async () => {
  models.script = ({ headers, text }) =>
    text.includes('Write the memo') && headers.authorization !== 'Bearer sk-mended' ? { fault: 'bad_key' } : undefined;
  const failed = await project.moot('run', 'Again?', '-m', 'a/one');
  expect([failed.code, failed.err]).toEqual([1, expect.stringMatching(/Synthesizer.*a\/one.*401[^]*moot retry/)]);

  project.env.A_KEY = 'sk-mended';
  expect(await project.json('retry', 'last', '-m', 'a/one')).toMatchObject({
    status: 'completed',
    usage: { calls: 23 },
  });
  const forked = await project.moot('fork', 'last', '--constraint', 'budget=$5M');
  expect(forked.out).toMatch(/What changed since[^]*now budget: \$5M/);
});

test('--detach prints the ID, and cancel ends the debate', async () => {
  models.script = () => ({ fault: 'hang' });
  const { id } = await project.json('run', 'Never?', '--detach');
  expect((await project.json('cancel', id)).status).toBe('cancelled');
  expect((await project.moot('watch', id)).code).toBe(1);
});

test.each([
  [['run', ' '], 'the question is empty'],
  [['run'], 'Give either a question'],
  [['run', 'Q', '-m', 'gpt'], 'PROVIDER/MODEL'],
  [['run', 'Q', '-m', 'nowhere/x'], 'no provider called "nowhere"'],
  [['run', 'Q', '-c', 'broken.yaml'], 'seats'],
  [['run', 'Q', '--source', 'missing.pdf'], 'missing.pdf'],
  [['run', 'Q', '-o', 'no/such/folder.md'], 'Cannot write'],
  [['run', 'Different?', '--id', 'first'], 'another brief'],
  [['show', 'nothing'], 'moot list'],
  [['list', '--since', '2026-02-30'], 'give a date'],
  [['review', 'first', '--approve'], 'No review is open'],
  [['review', 'first', '--approve', '--reject'], 'Choose one'],
])('moot %j exits 2 and says: %s', async (args, words) => {
  project.write('broken.yaml', 'seets: {}');
  const { code, out, err } = await project.moot(...args);
  expect([code, out, err]).toEqual([2, '', expect.stringContaining(words)]);
  expect(err).not.toMatch(/^\s+at /m);
  expect(models.requests).toEqual([]);
});

test('with no config it seats the models that it finds, and with none it says how to get one', async () => {
  const bare = await newProject();
  try {
    expect(await bare.moot('run', 'Q')).toMatchObject({ code: 2, err: expect.stringContaining('--local') });
    models.models = ['found'];
    bare.env.OLLAMA_HOST = models.url;
    expect(await bare.moot('run', 'Q')).toMatchObject({
      code: 0,
      err: expect.stringContaining('moot uses ollama/found'),
    });
  } finally {
    await bare.close();
  }
});
