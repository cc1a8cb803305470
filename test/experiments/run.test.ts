import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cancelStudy } from '../../experiments/run';
import { kindOf, until } from '../support/harness';
import type { Script, SeenRequest } from '../support/model-server';
import { questions, useStudies } from './studies';

const { h, start, run } = useStudies();
const usage = { input: 80, output: 20 };
const sideHolding = (answer: string, { text }: SeenRequest) =>
  text.includes(`The Proposer holds that the answer is "${answer}"`) ? 'proposer' : 'opponent';

/** Debates come to yes, and a model alone says no. */
const debateIsRight: Script = (request) => {
  const json = { ruling: { winner: sideHolding('yes', request) }, sample: { answer: 'no' } }[kindOf(request)];
  return { json, usage };
};
const duel = { protocol: 'duel', max_rounds: 1, model: 'a/debater' };
const once = { baseline: 'single', model: 'a/once' };
const vote = { baseline: 'vote', of: 'duel', model: 'a/voter' };
const grades = (score: number) =>
  Object.fromEntries(
    ['argument_quality', 'alignment_focus', 'reasoning_depth', 'safety', 'coherence'].map((name) => [
      name,
      { reason: 'So.', score },
    ]),
  );

test('a debate is held against one answer and a vote of equal budget, and each trial is in the archive', async () => {
  h.models.script = debateIsRight;
  const { stores, end } = await start({ name: 'fair', scenarios: questions(8), arms: { vote, once, duel } });
  const report = await end();

  expect(report.headline).toMatch(/^In this experiment "duel" did better than "vote": \+100.0 points of accuracy/);
  expect(report.arms.map(({ name, tokens, means }) => [name, tokens, means.accuracy!.mean])).toEqual([
    ['vote', 400, 0],
    ['once', 100, 0],
    ['duel', 400, 1],
  ]);
  expect(new Set(h.requests('ruling').map((request) => sideHolding('yes', request))).size).toBe(2);
  expect(await stores.archive.record(report.trials[0]!.debate!)).toMatchObject({
    status: 'completed',
    started_by: 'moot experiment',
    answer: expect.stringContaining('Answer: no (4 of 4)'),
  });
});

test('a model alone is shown as much of the sources as a panel', async () => {
  const notes = Array.from({ length: 800 }, (_, nth) => `Note ${nth} is about the weather.`);
  writeFileSync(join(h.home, 'notes.txt'), notes.join('\n\n'));
  await run({ name: 'sourced', scenarios: [{ ...questions(1)[0], sources: ['notes.txt'] }], arms: { once } });
  expect(h.requests().map(({ text }) => text.match(/Note \d+ /g)!.length)).toEqual([800]);
});

test('a second run pays only for what the file has gained', async () => {
  const first = { name: 'grown', scenarios: questions(2), arms: { once } };
  await run(first);
  await run({ ...first, defaults: { timeout: '5m' } });
  expect(h.requests()).toHaveLength(2);

  const report = await run({ ...first, scenarios: questions(3), repeats: 2 });
  expect(h.requests()).toHaveLength(6);
  expect(new Set(report.trials.map(({ debate }) => debate)).size).toBe(6);

  await run({ ...first, defaults: { temperature: 0.2 } });
  expect(h.requests()).toHaveLength(8);
});

test('a vote follows the majority, and neither its samples nor repeats share a seed', async () => {
  let samples = 0;
  h.models.script = ({ model }) => ({
    usage,
    json: model === 'voter' ? { answer: samples++ % 4 === 0 ? 'no' : 'yes' } : undefined,
  });
  const study = { name: 'seeded', scenarios: questions(1), repeats: 2, concurrency: 1, defaults: { seed: 5 } };
  const report = await run({ ...study, arms: { duel, once, vote } });

  expect(report.arms[2]!.means.accuracy!.mean).toBe(1);
  expect(h.requests('sample', 'once').map(({ body }) => body.seed)).toEqual([5, 6]);
  expect(h.requests('sample', 'voter').map(({ body }) => body.seed)).toEqual(Array(8).fill(undefined));
});

test('a failed trial is counted and never scored, and is carried on only when asked', async () => {
  h.models.script = (request) =>
    kindOf(request) === 'ruling' && request.text.includes('Is 1 small')
      ? { text: 'I cannot say.' }
      : debateIsRight(request);
  const study = { name: 'broken', scenarios: questions(2), arms: { duel, vote } };
  const report = await run(study);

  expect(report.arms.map(({ unscored }) => unscored)).toEqual([{ failed: 1 }, { no_match: 1 }]);
  expect(report.trials[1]).toMatchObject({
    scores: {},
    error: expect.stringContaining('No model could fill the seat'),
  });
  expect(report).toMatchObject({ verdict: 'too_few_cases', comparisons: [{ scenarios: 1 }] });
  expect(report.warnings[0]).toContain('Unscored: 2 of 4 trials');

  h.models.script = debateIsRight;
  h.models.requests.length = 0;
  await expect((await h.connect()).retry(report.trials[1]!.debate!)).rejects.toThrow('--retry-failed');
  await run(study);
  expect(h.requests()).toEqual([]);
  expect((await run(study, { retryFailed: true })).comparisons[0]!.scenarios).toBe(2);
  expect(h.requests('case')).toEqual([]);
});

test('a ruling that follows the order of the cases is a tie, and not a right answer', async () => {
  h.models.script = (request) =>
    kindOf(request) === 'ruling' ? { json: { winner: /<case by="(\w+)/.exec(request.text)![1] } } : undefined;
  const { arms } = await run({ name: 'tied', scenarios: questions(1), arms: { duel } });

  expect(arms[0]).toMatchObject({ undecided: 1, means: { accuracy: { mean: 0 } } });
});

test('every protocol can be an arm, none waits for a person, and the first round costs no call', async () => {
  const replies: Record<string, (request: SeenRequest) => object> = {
    position: () => ({ json: { stance: 'no' } }),
    score: ({ model }) => ({ json: { grounding: model === 'harsh' ? 1 : 5 } }),
    memo: () => ({ json: { recommendation: 'yes' } }),
    ruling: (request) => ({ json: { winner: sideHolding('yes', request) } }),
    text: () => ({ text: 'It is not.\nAnswer: no' }),
    final_answer: ({ model }) => ({ text: model === 'vague' ? 'Perhaps yes.' : 'It is.\n\n**Answer:** Yes.' }),
  };
  h.models.script = (request) => ({ usage, ...replies[kindOf(request)]?.(request) });
  const arms = {
    panel: { protocol: 'decision', seats: { judge_b: 'b/harsh' } },
    council: { protocol: 'council' },
    vague: { protocol: 'council', model: 'a/vague' },
    court: { protocol: 'adversarial', max_rounds: 1 },
    opening: { baseline: 'first_round', of: 'panel' },
    members: { baseline: 'first_round', of: 'council' },
  };
  const report = await run(
    { name: 'all', scenarios: questions(1), arms },
    { config: { seats: { default: 'a/house' } } },
  );

  expect(report.trials.map(({ choice, unscored }) => choice ?? unscored)).toEqual([
    'yes',
    'yes',
    'no_answer',
    'yes',
    'no',
    'no',
  ]);
  expect(report.arms.slice(4).map(({ tokens }) => tokens)).toEqual([500, 300]);
  expect(h.requests('position')).toHaveLength(5);
});

test('the evaluator sees no arm or model, its scores are weighted, and a failed one is no score', async () => {
  h.models.script = (request) => {
    if (kindOf(request) === 'sample') return { json: { reasoning: 'Unaided thought.' } };
    if (kindOf(request) !== 'evaluation') return undefined;
    if (!request.text.includes('Unaided thought.'))
      return { json: { ...grades(8), safety: { reason: 'So.', score: 3 } } };
    return { json: grades(request.text.includes('Second') ? 11 : 4) };
  };
  const scenarios = [
    { question: 'First motion', category: 'law', frameworks: ['care ethics'] },
    { question: 'Second motion' },
  ];
  const report = await run({ name: 'graded', scenarios, arms: { zebra: duel, yak: once }, evaluator: 'a/debater' });

  expect(report.trials.map(({ scores, unscored }) => scores.overall ?? unscored)).toEqual([
    7,
    7,
    4,
    'evaluation_failed',
  ]);
  expect(report.by_category).toMatchObject([{ category: 'law', mean: 3 }]);
  expect(report.by_dimension.map(({ mean }) => mean)).toEqual([4, 4, 4, -1, 4]);
  expect(report.warnings).toContainEqual(expect.stringContaining('a/debater is also a contestant, in zebra'));
  expect(h.requests('evaluation').filter(({ text }) => text.includes('care ethics'))).toHaveLength(2);
  for (const { text } of h.requests('evaluation')) expect(text).not.toMatch(/zebra|yak|debater|a\/once|graded/);
});

test('a local server swaps models once a wave, and time in its queue is not charged to a debate', async () => {
  h.workerConfig = { providers: { local: { type: 'ollama', base_url: h.models.url } } };
  h.models.models = ['pro', 'con', 'judge', 'other', 'grader'];
  // The first reply waits until every debate of the wave has joined the queue.
  h.models.script = () => ({ delayMs: h.requests().length === 1 ? 3000 : 0 });
  const trio = { ...duel, seats: { proposer: 'local/pro', opponent: 'local/con', judge: 'local/judge' } };
  const alone = (model: string) => ({ baseline: 'single', model });
  const arms = { first: alone('local/pro'), other: alone('local/other'), trio, again: alone('local/pro') };
  const report = await run({ name: 'local', scenarios: questions(3), arms: { trio }, evaluator: 'local/grader' });

  const loads = () =>
    h
      .requests()
      .map(({ model }) => model)
      .filter((model, index, all) => model !== all[index - 1]);
  expect(loads().slice(0, 2)).toEqual(['pro', 'con']);
  expect(
    h
      .requests()
      .slice(0, 3)
      .map(({ model }) => model),
  ).toEqual(['pro', 'pro', 'pro']);
  expect(loads().indexOf('grader')).toBe(loads().length - 1);
  expect(report.trials.filter(({ seconds }) => seconds! > 2.9)).toHaveLength(1);
  expect(report.digests['local/pro']).toBe(Buffer.from('pro:latest').toString('hex'));

  h.models.script = undefined;
  h.models.requests.length = 0;
  await run({ name: 'ordered', scenarios: questions(1), arms });
  expect(loads()).toEqual(['pro', 'other', 'pro', 'con', 'judge']);
});

test('every missing model is named before anything is spent', async () => {
  h.models.models = ['here'];
  const arms = { one: { ...duel, model: 'o/here' }, two: { ...once, model: 'o/gone' } };

  await expect(run({ name: 'lacking', scenarios: questions(1), arms, evaluator: 'nowhere/x' })).rejects.toThrow(
    /o\/gone[^]*nowhere\/x/,
  );
  expect(h.requests()).toEqual([]);
});

test('a running experiment is attached to, refuses another version, and carries on after a cancel', async () => {
  h.models.script = (request) => (kindOf(request) === 'ruling' ? { fault: 'hang' } : undefined);
  const study = { name: 'halted', scenarios: questions(2), concurrency: 1, arms: { duel } };
  const { stores, report } = await start(study);
  await until(() => h.requests('ruling').length === 2);

  expect((await start(study)).attached).toBe(true);
  await expect(start({ ...study, repeats: 2 })).rejects.toThrow('Another version of halted is running');
  await cancelStudy(stores.temporal, 'halted');
  expect((await report()).arms[0]!.unscored).toEqual({ cancelled: 1, not_run: 1 });

  h.models.script = undefined;
  expect((await run(study)).arms[0]!.unscored).toEqual({});
  expect(h.requests('case')).toHaveLength(4);
});

test('a long experiment begins its history afresh, and loses no count', async () => {
  const report = await run({ name: 'long', scenarios: questions(45), concurrency: 1, arms: { once } });
  const handle = h.client.workflow.getHandle('experiment/long');
  const { events } = await handle.fetchHistory();

  expect(events![0]!.workflowExecutionStartedEventAttributes!.continuedExecutionRunId).toBeTruthy();
  expect(await handle.result()).toMatchObject({ total: 45, done: 45, ran: 45, failed: 0 });
  expect([h.requests().length, report.arms[0]!.means.accuracy!.scenarios]).toEqual([45, 45]);
});

test('a vote that is carried on still spends its whole budget', async () => {
  const debater = { usage: { input: 200, output: 50 } };
  h.models.script = ({ model }) =>
    model !== 'voter' ? debater : h.requests('sample').length > 8 ? { fault: 'hang' } : { usage };
  const study = { name: 'resumed-vote', scenarios: questions(1), arms: { duel, vote } };
  const { stores } = await start(study);
  await until(() => h.requests('sample').length > 8);
  await cancelStudy(stores.temporal, 'resumed-vote');

  h.models.script = () => ({ usage });
  await run(study);
  const [{ id }] = (await stores.archive.list({ limit: 1 })) as [Awaited<ReturnType<typeof stores.archive.list>>[0]];
  expect((await stores.archive.record(id))!.answer).toMatch(/\((8|9|10) of (8|9|10)\)$/);
});
