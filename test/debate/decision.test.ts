import { writeFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { renderResult, renderTranscript } from '../../client';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const ROLES = ['risk_officer', 'optimist', 'operator', 'customer_voice', 'challenger'];

const VIEWS: Record<string, [string, string]> = {
  risk_officer: ['walk away', 'Pending litigation could wipe out the purchase price.'],
  optimist: ['acquire', 'Their routing engine doubles our addressable market.'],
  operator: ['earn-out', 'Migration needs three engineers we have not hired.'],
  customer_voice: ['acquire', 'Shippers keep asking for one combined invoice.'],
  challenger: ['walk away', 'Nobody audited those growth numbers independently.'],
};
const varied: Script = (request) => {
  const [stance, position] = VIEWS[request.model] ?? [];
  return stance ? { json: { stance, position } } : undefined;
};

test('five roles argue twice, both judges score each, and the memo is final', async () => {
  const { record } = await h.run({ script: varied });

  expect(record).toMatchObject({ status: 'completed', error: null, warnings: [], absent: [], reviews: [] });
  expect(['position', 'critique', 'score', 'memo'].map((kind) => h.requests(kind).length)).toEqual([5, 5, 10, 1]);
  expect(record.usage.calls).toBe(21);
  expect(record.scores).toHaveLength(10);
  expect(record.memo).toMatchObject({ provisional: false, recommendation: 'acquire' });
  expect(record.diversity).toBeGreaterThan(0.6);
  expect(new Set(record.citations.map(({ verdict }) => verdict))).toEqual(new Set(['unchecked']));
  const memo = renderResult(record);
  for (const heading of [
    'Recommendation: acquire',
    'Risks',
    'Conditions',
    'Next steps',
    'Dissent',
    'What the debate changed',
    'Scores',
    'Who sat where',
  ]) {
    expect(memo).toContain(`## ${heading}`);
  }
  expect(memo).toContain('nothing was verified');
  expect(renderTranscript(record)).toContain('### Judge A: score of Risk Officer');
});

test('each stage runs in parallel, so the debate is four calls deep', async () => {
  const widths: Record<string, number> = { position: 5, critique: 5, score: 10, memo: 1 };
  // No reply is given until the whole stage has been asked: a stage that ran in sequence would never end.
  const script: Script = async (request) =>
    void (await until(() => h.requests(kindOf(request)).length === widths[kindOf(request)]));
  expect((await h.run({ script })).record.status).toBe('completed');
});

test('round 1 is blind, round 2 hears everyone, and a judge sees one argument at a time', async () => {
  await h.run({ script: varied });
  const heardIn = (text: string) => ROLES.filter((role) => text.includes(VIEWS[role]![1]));

  for (const { text } of h.requests('position')) expect(heardIn(text)).toEqual([]);
  for (const { text } of h.requests('critique')) expect(heardIn(text)).toEqual(ROLES);
  for (const { text } of h.requests('score')) expect(heardIn(text)).toHaveLength(1);
  expect(heardIn(h.requests('memo')[0]!.text)).toEqual(ROLES);
});

test("no seat sees a model's name", async () => {
  await h.run({ config: { seats: { default: ['a/zebra-9000', 'o/okapi-7b'] } } });
  expect(new Set(h.requests().map(({ model }) => model))).toEqual(new Set(['zebra-9000', 'okapi-7b']));
  for (const { text } of h.requests()) expect(text).not.toMatch(/zebra|okapi/);
});

test('a reply that shirks its duty is regenerated with the validation errors', async () => {
  const twoRisks = Array(2).fill({ risk: 'BROKEN', likelihood: 'low', impact: 'low' });
  const script: Script = (request) =>
    request.model === 'risk_officer' && h.requests('position', 'risk_officer').length === 1
      ? { json: { risks: twoRisks } }
      : undefined;
  const { record } = await h.run({ script });

  const [, second] = h.requests('position', 'risk_officer');
  expect(second!.text).toMatch(/not valid: risks: .*3/);
  expect(record.status).toBe('completed');
  expect(record.usage.failed_calls).toBe(1);
  expect(JSON.stringify(record)).not.toContain('BROKEN');
});

test("a reply that only echoes the prompt's instruction is no answer", async () => {
  const script: Script = ({ model }) =>
    model === 'optimist' ? { json: { next_step: 'Who should do what, by when' } } : undefined;
  const { absent, calls } = (await h.run({ script })).record;
  const { fault } = calls.findLast(({ seat }) => seat === 'optimist')!.attempts.at(-1)!;

  expect(absent).toMatchObject([{ seat: 'optimist' }]);
  expect(fault!.message).toContain('next_step: this repeats the instruction');
});

test('regeneration is bounded, and the memo opens with the absence', async () => {
  const { record } = await h.run({
    script: ({ model }) => (model === 'optimist' ? { json: { upsides: [] } } : undefined),
  });

  expect(h.requests(undefined, 'optimist')).toHaveLength(3);
  expect(record.absent).toEqual([{ seat: 'optimist', round: 1, error: expect.stringContaining('a/optimist') }]);
  expect(record.status).toBe('completed');
  expect(renderResult(record).split('\n')[2]).toContain('Absent: Optimist');
});

test('with low diversity the Challenger presses harder and the memo warns', async () => {
  const { record } = await h.run({ script: () => ({ json: { position: 'We should buy it.' } }) });

  expect(record.diversity).toBeLessThan(0.6);
  expect(
    h
      .requests('critique')
      .filter(({ text }) => text.includes('Press harder'))
      .map(({ model }) => model),
  ).toEqual(['challenger']);
  expect(h.requests('critique', 'challenger')[0]!.text).toContain('The others lean to "acquire"');
  expect(renderResult(record)).toContain('Low diversity');
});

test('the synthesizer cannot drop dissent, and the memo says who changed their mind', async () => {
  const script: Script = (request) => {
    if (kindOf(request) === 'memo') return { json: { dissent: [] } };
    return request.model === 'operator' && kindOf(request) === 'critique'
      ? { json: { stance: 'acquire' } }
      : varied(request);
  };
  const { record } = await h.run({ script });

  expect(record.memo!.dissent.map(({ seat }) => seat)).toEqual(['risk_officer', 'challenger']);
  expect(renderResult(record)).toContain('Pending litigation could wipe out');
  expect(renderResult(record)).toContain('Operator moved from “earn-out” to “acquire”');
});

test('with no options the stances are for, against and conditional', async () => {
  await h.run({ brief: { question: 'Should we open on Sundays?' } });
  expect(h.requests('position')[0]!.schema!.properties!.stance).toMatchObject({
    enum: ['for', 'against', 'conditional'],
  });
});

test("the user's own roles join or replace the built-in ones", async () => {
  const roles = [
    { id: 'counsel', name: 'General Counsel', instructions: 'Read it as a lawyer.', replaces: 'optimist' },
  ];
  const { record } = await h.run({ config: { decision: { roles }, seats: { counsel: 'a/counsel' } } });

  expect(h.requests(undefined, 'optimist')).toEqual([]);
  expect(h.requests('position', 'counsel')[0]!.text).toContain('You are the General Counsel. Read it as a lawyer.');
  expect(record.memo!.scores.map(({ subject }) => subject)).toContain('counsel');
});

test('a prompt from a folder replaces the wording and changes its recorded version', async () => {
  const before = (await h.run()).record;
  mkdirSync(join(h.home, 'wording'));
  writeFileSync(join(h.home, 'wording/rubric.md'), 'Be very strict.');
  const { record } = await h.run({ config: { prompts_dir: 'wording' as never } });

  const versionOf = ({ turns }: typeof record, kind: string) =>
    turns.find((turn) => turn.kind === kind)!.prompt_version;
  expect(h.requests('score').at(-1)!.messages[0]!.content).toBe('Be very strict.');
  expect(versionOf(record, 'score')).not.toBe(versionOf(before, 'score'));
  expect(versionOf(record, 'memo')).toBe(versionOf(before, 'memo'));
  expect(record.fingerprint).not.toBe(before.fingerprint);

  writeFileSync(join(h.home, 'wording/rubrik.md'), 'Oops.');
  await expect(h.run({ config: { prompts_dir: 'wording' as never } })).rejects.toThrow('Did you mean "rubric"?');
});

test("models' text stays text in the memo", async () => {
  const summary = '# Buy\x1b[2J <img src=x> ![p](http://x/y.png) | a';
  const { record } = await h.run({
    script: (request) => (kindOf(request) === 'memo' ? { json: { summary } } : undefined),
  });
  expect(renderResult(record)).toContain('\\# Buy\\[2J \\<img src=x> !\\[p]\\(http://x/y.png) | a');
});

describe('on Temporal', () => {
  test("any client can start one with just a brief, and the worker's config supplies the rest", async () => {
    h.workerConfig = { seats: { default: 'a/house' } };
    const brief = { question: 'Ship it?', sources: [{ name: 'notes.txt', text: 'The tests pass on every platform.' }] };
    const record = await h.client.workflow.execute('debate', {
      workflowId: 'plain',
      taskQueue: 'moot',
      args: [{ brief, protocol: 'decision' }],
    });

    expect(record).toMatchObject({ id: 'plain', status: 'completed' });
    expect(h.requests('position', 'house')[0]!.text).toContain('The tests pass on every platform.');
    expect(await (await h.connect()).show('plain')).toEqual(record);
  });

  test.each([
    [{ brief: { question: ' ' } }, 'the question is empty'],
    [{ brief: { question: 'Q', sources: ['/etc/hostname'] } }, 'cannot be given a path'],
    [{ brief: { question: 'Q' }, settings: { providers: {} } }, 'providers'],
    [{ brief: { question: 'Q' }, settings: { seats: { default: 'opnai/x' } } }, 'Did you mean "openai"?'],
    ['Q', 'expected object'],
  ])('bad input %j fails the workflow with the reason', async (input, reason) => {
    const result = h.client.workflow.execute('debate', {
      workflowId: `bad-${reason}`,
      taskQueue: 'moot',
      args: [input],
    });
    expect((await result.catch((error) => error)).cause.message).toContain(reason);
  });

  test('activities have readable summaries, the debate is searchable, and logs carry its ID', async () => {
    const { record } = await h.run({ brief: { ...BRIEF, client: 'acme' } });

    const { events } = await h.client.workflow.getHandle(record.id).fetchHistory();
    const summaries = events!.map((event) => event.userMetadata?.summary?.data?.toString());
    expect(summaries).toContain('"Challenger · round 2 · a/challenger"');
    const query = "MootClient = 'acme' AND MootProtocol = 'decision' AND MootStatus = 'completed'";
    await until(async () => (await h.client.workflow.count(query)).count === 1);
    expect(h.logs.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ debate_id: record.id, msg: 'model call' }),
    );
  });

  test('the same ID attaches with the same brief, and is refused with another', async () => {
    const moot = await h.connect();
    const started = await Promise.all([1, 2].map(() => moot.start({ id: 'once', brief: BRIEF })));
    await moot.watch('once');

    expect(started.map(({ attached }) => attached).sort()).toEqual([false, true]);
    expect(await moot.start({ id: 'once', brief: BRIEF })).toEqual({ id: 'once', attached: true });
    await expect(moot.start({ id: 'once', brief: { question: 'Something else?' } })).rejects.toThrow('another brief');
    expect(h.requests()).toHaveLength(21);
  });
});
