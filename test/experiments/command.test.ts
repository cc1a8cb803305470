import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../support/harness';
import { startModelServer, type ModelServer } from '../support/model-server';
import { newProject, type Project } from '../support/project';
import { questions } from './studies';

let models: ModelServer;
let project: Project;
const read = (name: string) => readFileSync(join(project.cwd, name), 'utf8');

beforeAll(async () => {
  models = await startModelServer();
  const config = { providers: { a: { base_url: models.openaiUrl } }, seats: { default: 'a/house' } };
  project = await newProject(config, { MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64') });
});
afterAll(async () => {
  await project.close();
  await models.close();
});

test('after the command, the worker and the server are killed, no finished call is made again', async () => {
  const arms = { duel: { protocol: 'duel', max_rounds: 1 }, once: { baseline: 'single' } };
  project.write('killed.json', { scenarios: questions(3), concurrency: 1, arms });
  models.script = ({ text }) =>
    text.includes('Is 1 small') && text.includes('as the opponent') ? { fault: 'hang' } : undefined;
  const first = project.background('experiment', 'run', 'killed.json');
  await until(() => models.requests.length === 6 && /1\/6 duel, .* left/.test(first.seen.err), 'progress');

  const { pids } = await project.json('status');
  first.child.kill('SIGKILL');
  await first.ended;
  for (const pid of [pids.worker, pids.server]) process.kill(pid, 'SIGKILL');
  models.script = undefined;
  const { code, out, err } = await project.moot('experiment', 'run', 'killed.json');

  expect({ code, err }).toMatchObject({ code: 0, err: expect.stringContaining('6/6 done') });
  expect(err).toMatch(/^Expected in all: [\d,]+ tokens[^]*Attached to killed/m);
  expect(out).toMatch(/^There are too few cases to tell whether "duel" did better or worse than "once"/);
  // Four calls a duel, one a baseline, and the one that the kill cut off.
  expect(models.requests).toHaveLength(3 * 4 + 3 + 1);
});

test('the report comes in each format with the engine down, and no question is stored in the clear', async () => {
  await project.moot('down');
  for (const file of ['r.html', 'r.csv']) await project.moot('experiment', 'report', 'kil', '-o', file);

  expect(read('r.html')).toMatch(/^<!doctype html>[^]*<svg/);
  expect(read('r.csv').trim().split('\n')).toHaveLength(7);
  expect(await project.json('experiment', 'report')).toMatchObject({ name: 'killed', verdict: 'too_few_cases' });
  expect(await project.moot('experiment', 'report', 'other')).toMatchObject({
    code: 2,
    err: expect.stringContaining('Choose from: killed'),
  });
  expect((await project.json('status')).pids.worker).toBeNull();
  expect(project.filesWith('Is 1 small')).toEqual([]);
  expect((await project.moot('audit', 'verify')).code).toBe(0);
});

test('an import counts what is broken, and scores again only what was said outside reasoning', async () => {
  const debate = (topic: string, winner: string, ...contents: string[]) => ({
    topic,
    winner,
    arguments: contents.map((content) => ({ role: 'proponent', model: 'r1:7b', content, round_number: 1 })),
  });
  project.write('paper.json', {
    ensemble_results: {
      mixed: [debate('Tax robots', 'OPPONENT', '<think>Musing</think>They should pay.', 'They should not, since')],
    },
    baseline_results: {
      'r1:7b': [debate('Tax robots', 'UNKNOWN', '<think>Musing on and', '<think>Musing</think>', '')],
    },
  });
  models.requests.length = 0;

  expect(await project.json('experiment', 'import', 'paper.json', '--evaluator', 'a/grader')).toEqual({
    name: 'paper',
    debates: 2,
    debates_with_all_text: 1,
    debates_without_winner: 1,
    turns: 5,
    turns_with_text: 2,
    likely_cut_off: 1,
    cut_off_in_reasoning: 1,
    only_reasoning: 1,
    empty: 1,
  });
  expect(models.requests.map(({ text }) => [text.includes('They should pay.'), text.includes('Musing')])).toEqual([
    [true, false],
  ]);

  await project.moot('experiment', 'import', 'paper.json');
  const report = await project.json('experiment', 'report', 'paper');
  expect(report.warnings[0]).toContain('Of 5 imported turns, 2 have text outside their reasoning');
  expect(report.trials).toMatchObject([{ scores: { overall: expect.any(Number) } }, { unscored: 'no_text' }]);
  expect((await project.moot('experiment', 'import', 'paper.json', '--name', 'killed')).code).toBe(2);
  expect(await project.moot('experiment', 'import', 'killed.json')).toMatchObject({
    code: 2,
    err: expect.stringContaining('ensemble_results'),
  });
});

test('runaway turns are imported as cut off, and their debates are still scored', async () => {
  const debate = (topic: string, contents: string[]) => ({
    topic,
    arguments: contents.map((content) => ({ role: 'proponent', model: 'r1:7b', content, round_number: 1 })),
  });
  const debates = [
    debate('Tax robots', ['They should pay.', 'Again. '.repeat(38_702), `<think>${'Hm. '.repeat(70_000)}`]),
    // No turn is over the limit, but together they are over Temporal's 2 MB for a payload.
    debate('Ban robots', Array<string>(10).fill('再び。'.repeat(30_000))),
  ];
  project.write('runaway.json', { ensemble_results: { mixed: debates }, baseline_results: {} });

  expect(await project.json('experiment', 'import', 'runaway.json', '--evaluator', 'a/grader')).toMatchObject({
    turns: 13,
    turns_with_text: 12,
    likely_cut_off: 11,
    cut_off_in_reasoning: 1,
  });
  const scored = { scores: { overall: expect.any(Number) } };
  expect((await project.json('experiment', 'report', 'runaway')).trials).toMatchObject([scored, scored]);
});
