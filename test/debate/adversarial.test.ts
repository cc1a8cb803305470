import { renderResult, type DebateRequest } from '../../client';
import { kindOf, useHarness } from '../support/harness';
import type { Reply, Script, SeenRequest } from '../support/model-server';

const h = useHarness();
const question = 'Should we move to one database?';
const TOPICS = [
  'latency budgets',
  'licence fees',
  'hiring pipelines',
  'vendor outages',
  'schema drift',
  'audit duties',
  'backup windows',
];

interface Play {
  /** The judge's nth assessment, from 1. */
  assess?(nth: number): object;
  rule?(request: SeenRequest): Reply;
  argue?(request: SeenRequest): object;
}

function playing({ assess, rule, argue }: Play): Script {
  return (request) => {
    const nth = h.requests(kindOf(request), request.model).length;
    if (kindOf(request) === 'assessment') return { json: { next_question: `Question ${nth + 1}?`, ...assess?.(nth) } };
    if (kindOf(request) === 'ruling') return rule?.(request);
    const topic = TOPICS[nth % TOPICS.length];
    const evidence = [{ claim: topic, source: 'memory', quote: '' }];
    return { json: { position: `${request.model} on ${topic}.`, evidence, ...argue?.(request) } };
  };
}
const adversarial = (play: Play, more: Partial<DebateRequest> & { config?: Record<string, object> } = {}) =>
  h.run({ protocol: 'adversarial', brief: { question }, script: playing(play), ...more });
const agreeAt = (round: number) => (nth: number) => ({ sides_agree: nth >= round });
const firstReadWins = ({ text }: SeenRequest): Reply => ({ json: { winner: /<case by="(\w+)/.exec(text)![1] } });

test("rounds of propose, oppose and judge follow the judge's question, and end on agreement", async () => {
  const { record } = await adversarial(
    { assess: agreeAt(2) },
    { brief: { question, success_criteria: ['no downtime'] } },
  );

  expect(h.requests().map(({ model }) => model)).toEqual([
    'proposer',
    'opponent',
    'judge',
    'proposer',
    'opponent',
    'judge',
    'judge',
    'judge',
  ]);
  const [proposal, objection, assessment, second] = h.requests().map(({ text }) => text);
  expect(proposal).toContain('Success criteria: no downtime');
  expect(objection).toContain('proposer on licence fees.');
  expect(assessment).toMatch(/proposer on licence fees[^]*opponent on licence fees/);
  expect(second).toMatch(/opponent on licence fees[^]*Question 2\?/);
  expect(record).toMatchObject({ status: 'completed', warnings: [], red_flags: [], reviews: [] });
  expect(record.ruling).toMatchObject({
    winner: 'proposer',
    confidence: 0.7,
    consensus: true,
    minority_report: '',
    provisional: false,
  });
});

test('persistent disagreement asks a person, who can name the winner', async () => {
  const { moot, record } = await adversarial({}, { brief: { question, max_rounds: 2 } });
  expect(record).toMatchObject({ reviews: [{ reason: 'persistent_disagreement' }], ruling: { provisional: true } });
  expect(renderResult(record)).toContain('## Minority report\n\nThe opponent holds: opponent on hiring pipelines.');

  await expect(moot.review(record.id, { reviewer: 'R', decision: 'override' })).rejects.toThrow('needs a winner');
  await moot.review(record.id, { reviewer: 'R', decision: 'override', winner: 'opponent' });
  expect((await moot.watch(record.id)).ruling).toMatchObject({
    winner: 'opponent',
    decided_by: 'reviewer R',
    minority_report: expect.stringContaining('The proposer holds'),
  });
});

test("a reviewer's ruling has no sentence IDs in it", async () => {
  const brief = { question, max_rounds: 1, sources: [{ name: 'notes.txt', text: 'Failover took nine minutes.' }] };
  const evidence = [{ claim: 'Failover is slow.', cites: ['D1.1'], calculation: '' }];
  const { moot, record } = await adversarial(
    { argue: () => ({ position: 'It is slow [D1.1].', evidence }) },
    { brief },
  );
  await moot.review(record.id, { reviewer: 'R', decision: 'override', winner: 'opponent' });
  expect((await moot.watch(record.id)).ruling).toMatchObject({
    decision: 'It is slow.',
    minority_report: 'The proposer holds: It is slow.',
  });
});

test('or call one more round', async () => {
  const { moot, record } = await adversarial({ assess: agreeAt(2) }, { brief: { question, max_rounds: 1 } });
  await moot.review(record.id, { reviewer: 'R', decision: 'revise', comment: 'Price it.' });
  expect((await moot.watch(record.id)).ruling!.consensus).toBe(true);
  expect(h.requests('case', 'proposer')[1]!.text).toContain('Price it.');
});

test('the time limit ends it with a ruling', async () => {
  const { record } = await adversarial({}, { brief: { question, time_limit: '1ms' }, review: 'flag' });
  expect(h.requests('assessment')).toHaveLength(1);
  expect(record).toMatchObject({
    status: 'completed',
    ruling: { winner: 'proposer' },
    warnings: [expect.stringContaining('time limit')],
  });
});

test.each(['novel_domain', 'ethical_question'])('%s asks a person, once', async (reason) => {
  const { moot, record } = await adversarial({ assess: (nth) => ({ [reason]: true, sides_agree: nth === 2 }) });
  expect(record.reviews).toMatchObject([{ reason, state: 'open' }]);
  await moot.review(record.id, { reviewer: 'R', decision: 'approve' });
  expect(await moot.watch(record.id)).toMatchObject({ status: 'completed', reviews: { length: 1 } });
});

test('the cost threshold asks a person, and conclude gets a ruling on the rounds so far', async () => {
  const script: Script = async (request) => ({ ...(await playing({})(request)), usage: { input: 500, output: 1000 } });
  const { moot, record } = await adversarial({}, {
    script,
    config: { budget: { max_tokens: 7500, on_exceed: 'review' } },
  } as never);
  expect(record.reviews).toMatchObject([{ reason: 'over_budget' }]);
  await moot.review(record.id, { reviewer: 'R', decision: 'conclude' });
  expect(await moot.watch(record.id)).toMatchObject({ status: 'completed', ruling: { consensus: false } });
  expect(h.requests('assessment')).toHaveLength(1);
});

describe('red flags', () => {
  test('ad hominem resets the round, and the struck words reach no later turn', async () => {
    const { record } = await adversarial({
      assess: (nth) => ({ personal_attack_by: nth === 1 ? 'opponent' : 'nobody', sides_agree: nth === 3 }),
    });
    expect(record.red_flags).toMatchObject([{ flag: 'ad_hominem', round: 1 }]);
    for (const { text } of h.requests().slice(3)) expect(text).not.toContain('licence fees');
  });

  test('but only twice', async () => {
    const { record } = await adversarial(
      { assess: () => ({ personal_attack_by: 'proposer' }) },
      { brief: { question, max_rounds: 1 }, review: 'flag' },
    );
    expect([record.status, h.requests('assessment').length]).toEqual(['completed', 3]);
  });

  test.each([
    ['by the judge', { assess: () => ({ repeats_earlier_rounds: true }) }],
    [
      'by its words',
      {
        argue: () => ({
          position: 'One database is simpler to run.',
          evidence: [{ claim: 'Fewer moving parts.', source: '', quote: '' }],
        }),
      },
    ],
  ])('a circular round, seen %s, ends the debate', async (_, play) => {
    const { record } = await adversarial(play, { brief: { question, max_rounds: 5 } });
    expect(record).toMatchObject({
      status: 'completed',
      red_flags: [{ flag: 'circular', round: 2 }],
      ruling: { minority_report: expect.stringContaining('opponent') },
    });
  });

  test('agreement in round 1 brings a fresh challenge', async () => {
    const { record } = await adversarial({ assess: agreeAt(1) });
    expect(record.red_flags).toMatchObject([{ flag: 'quick_agreement', round: 1 }]);
    expect(h.requests('case', 'opponent')[1]!.text).toContain('agreed too quickly');
  });

  test('a judge that follows the order is rotated out', async () => {
    const rule = (request: SeenRequest) =>
      request.model === 'judge' ? firstReadWins(request) : { json: { winner: 'opponent' } };
    const { record } = await adversarial(
      { assess: agreeAt(2), rule },
      { config: { seats: { judge: ['a/judge', 'b/fair'] } } },
    );
    expect(record).toMatchObject({
      red_flags: [{ flag: 'judge_bias' }],
      ruling: { winner: 'opponent', consistent: true },
    });
    expect(record.routing).toContainEqual(expect.objectContaining({ cause: 'rotation', model: 'b/fair' }));
  });

  test('an unsure ruling that went up a tier does not pass for the other order', async () => {
    const models = { 'a/cheap': { tier: 1, price: { input: 1, output: 1 } }, 'b/dear': { tier: 2 } };
    const rule = ({ model, text }: SeenRequest): Reply => {
      const unsure = model === 'cheap' && /<case by="(\w+)/.exec(text)![1] === 'proposer';
      return { json: { winner: 'opponent', confidence: unsure ? 0.1 : 0.9 } };
    };
    const { record } = await adversarial(
      { assess: agreeAt(2), rule },
      { config: { models, seats: { judge: 'auto' } } },
    );
    expect(record.turns.filter(({ key }) => key.endsWith('/again'))).toMatchObject([{ model: 'a/cheap' }]);
  });

  test('with no other judge a person decides', async () => {
    const { record } = await adversarial({ assess: agreeAt(2), rule: firstReadWins });
    expect(record).toMatchObject({
      reviews: [{ reason: 'biased_judge' }],
      ruling: { winner: 'tie', consistent: false },
    });
  });
});

test('a case whose quotes are not in the sources is kept from the judge', async () => {
  const sources = [{ name: 'notes.txt', text: 'Failover took nine minutes last spring.' }];
  const argue = ({ model }: SeenRequest) => ({
    evidence: [
      {
        claim: 'Slow.',
        source: 'notes.txt',
        quote: model === 'opponent' ? 'Failover took nine minutes' : 'Failover is instant and free',
      },
    ],
  });
  const { record } = await adversarial({ argue }, { brief: { question, sources, max_rounds: 1 }, review: 'flag' });

  expect(record.ruling).toMatchObject({
    winner: 'tie',
    decided_by: 'nobody',
    reasons: expect.stringContaining('ruled for the proposer'),
  });
  for (const { text } of h.requests(undefined, 'judge'))
    expect([text.includes('proposer on'), text.includes('opponent on')]).toEqual([false, true]);
  expect(record.warnings).toContainEqual(expect.stringContaining("Proposer's round 1 case did not count"));
});

describe('with no quote that is in the sources', () => {
  const brief = { question, max_rounds: 1, sources: [{ name: 'notes.txt', text: 'Failover took nine minutes.' }] };

  test('the judge is not asked to guess, and a person is', async () => {
    const { record } = await adversarial({}, { brief });
    expect(h.requests('ruling')).toEqual([]);
    expect(record).toMatchObject({ ruling: { winner: 'tie', confidence: 0 }, reviews: [{ reason: 'no_evidence' }] });
  });

  test('naming a winner does not pass over the review of the claims', async () => {
    const { moot, record } = await adversarial({}, { brief, config: { grounding: { unverified: 'review' } } });
    await moot.review(record.id, { reviewer: 'R', decision: 'override', winner: 'opponent' });
    expect((await moot.watch(record.id)).reviews[1]).toMatchObject({ reason: 'unverified_claims', state: 'open' });
    await moot.review(record.id, { reviewer: 'R', decision: 'conclude', review_id: 'review-2' });
    expect((await moot.watch(record.id)).ruling).toMatchObject({ winner: 'opponent', provisional: false });
  });
});

test('revising on a novel domain does not pass over the ethical question', async () => {
  const { moot, record } = await adversarial({ assess: () => ({ novel_domain: true, ethical_question: true }) });
  await moot.review(record.id, { reviewer: 'R', decision: 'revise', comment: 'Ask again.' });
  expect((await moot.watch(record.id)).reviews.map(({ reason }) => reason)).toEqual([
    'novel_domain',
    'ethical_question',
  ]);
});

test('an agreed debate can be drawn for a spot check', async () => {
  const { record } = await adversarial({ assess: agreeAt(2) }, { config: { review: { sample: 1 } } });
  expect(record.reviews).toMatchObject([{ reason: 'sampled', state: 'open' }]);
});

test('when a fallback gives one order to another judge, one model still reads both', async () => {
  const rule = ({ model, text }: SeenRequest): Reply => {
    if (model === 'spare') return { json: { winner: 'opponent' } };
    return /<case by="(\w+)/.exec(text)![1] === 'opponent' ? { fault: 'content_filter' } : {};
  };
  const config = { seats: { judge: ['a/judge', 'b/spare'] } };
  const { record } = await adversarial({ rule }, { protocol: 'duel', config });
  expect(record).toMatchObject({ red_flags: [], ruling: { winner: 'opponent', consistent: true } });
  expect(h.requests('ruling', 'spare')).toHaveLength(2);
});

test('one model in several seats is warned of, and auto seats them by strength', async () => {
  const play = { assess: agreeAt(2) };
  expect((await adversarial(play, { models: ['a/only'] })).record.warnings).toEqual([
    expect.stringContaining('sat as proposer and opponent and judge'),
  ]);

  const models = {
    'a/fair': { good_at: ['evaluative'] },
    'a/sharp': { good_at: ['critical'] },
    'a/bold': { good_at: ['creative'] },
  };
  const { record } = await adversarial(play, { config: { models, seats: { default: 'auto' } } });
  expect(record.turns.slice(0, 3).map(({ model }) => model)).toEqual(['a/bold', 'a/sharp', 'a/fair']);
});

describe('a duel', () => {
  const duel = (play: Play, models?: string[]) => adversarial(play, { protocol: 'duel', models });

  test('is two rounds, then a ruling in both orders, and one model may fill every seat', async () => {
    const { record } = await duel({}, ['a/only']);
    expect(h.requests().map(kindOf)).toEqual(['case', 'case', 'case', 'case', 'ruling', 'ruling']);
    expect(
      h
        .requests('ruling')
        .map(({ text }) => /<case by="(\w+)/.exec(text)![1])
        .sort(),
    ).toEqual(['opponent', 'proposer']);
    expect(h.requests('case')[2]!.text).toMatch(/proposer, round 1[^]*opponent, round 1/);
    expect(record).toMatchObject({
      status: 'completed',
      warnings: [],
      ruling: { winner: 'proposer', reasons: expect.any(String) },
    });
  });

  test.each([{ text: 'The proposer wins, I think.' }, { json: { winner: 'both' } }, { fault: 'cut_off' as const }])(
    'fails on the unreadable ruling %j',
    async (reply) => {
      const { record } = await duel({ rule: () => reply });
      expect(record).toMatchObject({ status: 'failed', ruling: null, error: expect.stringContaining('a/judge') });
    },
  );
});
