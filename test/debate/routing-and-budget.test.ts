import { renderResult, type DebateRecord } from '../../client';
import { BRIEF, kindOf, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';

const h = useHarness();
const models = {
  'a/small': { tier: 1, good_at: ['structured'], price: { input: 0.1, output: 0.4 } },
  'b/medium': { tier: 2, good_at: ['structured', 'open_ended'], price: { input: 1, output: 4 } },
  'c/large': { tier: 3, good_at: ['open_ended', 'fact_heavy'], price: { input: 3, output: 15 } },
};
const auto = { models, seats: { default: 'auto' } };
const modelOf = ({ turns }: DebateRecord, seat: string) => turns.find((turn) => turn.seat === seat)!.model;
const tokensOf = ({ usage }: DebateRecord) => usage.input_tokens! + usage.output_tokens!;

/** Every reply uses all that it may. */
const greedy: Script = ({ text, body }) => ({ usage: { input: Math.ceil(text.length / 3), output: body.max_tokens } });

describe('the router', () => {
  test('takes the cheapest model that fits the work, and records why', async () => {
    const { record } = await h.run({ config: auto });
    expect(['operator', 'optimist', 'judge_a', 'judge_b'].map((seat) => modelOf(record, seat))).toEqual([
      'a/small',
      'b/medium',
      'a/small',
      'b/medium',
    ]);
    for (const { seat, round } of record.turns)
      expect(record.routing).toContainEqual(expect.objectContaining({ seat, round }));
    expect(record.routing.find(({ seat }) => seat === 'optimist')!.reason).toContain('open_ended');

    const facts = await h.run({
      config: auto,
      brief: { question: 'Does the revenue forecast survive the new tax law?' },
    });
    expect(modelOf(facts.record, 'optimist')).toBe('c/large');
  });

  test('asks a seated router once', async () => {
    const script: Script = ({ model }) => (model === 'router' ? { json: { work: 'fact_heavy' } } : undefined);
    const { record } = await h.run({ script, config: { models, seats: { default: 'auto', router: 'a/router' } } });
    expect([h.requests(undefined, 'router').length, modelOf(record, 'optimist')]).toEqual([1, 'c/large']);
  });

  test('sends an unsure turn up one tier, once', async () => {
    const script: Script = ({ text }) =>
      /You are the Operator.*opening position/.test(text) ? { json: { confidence: 0.1 } } : undefined;
    const { record } = await h.run({ script, config: auto });

    expect(record.calls.filter(({ turn }) => turn === '1/operator/position').map(({ model }) => model)).toEqual([
      'a/small',
      'b/medium',
    ]);
    expect(modelOf(record, 'operator')).toBe('b/medium');
    expect(record.routing).toContainEqual(
      expect.objectContaining({ cause: 'escalation', reason: expect.stringContaining('0.1') }),
    );
  });
});

describe('usage', () => {
  test('is counted by seat and round, failed calls included', async () => {
    const script: Script = () => ({
      usage: { input: 100, output: 10 },
      ...(h.requests().length === 1 && { text: 'not JSON' }),
    });
    const { usage } = (await h.run({ script, config: { models, seats: { default: 'c/large' } } })).record;

    expect(usage).toMatchObject({
      calls: 22,
      input_tokens: 2200,
      output_tokens: 220,
      by_seat: { synthesizer: { calls: 1 } },
      by_round: { 1: { calls: 6 } },
    });
    expect(usage.cost_usd).toBeCloseTo((2200 * 3 + 220 * 15) / 1e6, 9);
  });

  test('an unknown price or count is unknown, not zero', async () => {
    const { record } = await h.run({ script: (request) => (kindOf(request) === 'memo' ? { usage: null } : undefined) });
    expect(record.usage).toMatchObject({
      input_tokens: null,
      cost_usd: null,
      uncounted_calls: 1,
      by_seat: { optimist: { input_tokens: expect.any(Number), cost_usd: null } },
    });
    expect(renderResult(record)).toContain('tokens unknown · cost unknown');
  });

  test('an estimate calls no model, and its caps bound a real debate', async () => {
    const config = { models, seats: { default: 'c/large' } };
    const estimate = await (await h.connect(config)).estimate({ brief: BRIEF });
    expect(h.requests()).toEqual([]);

    const { usage } = (await h.run({ script: greedy, config })).record;
    expect(estimate.calls).toBe(usage.calls);
    expect(estimate.at_caps.cost_usd).toBeGreaterThan(usage.cost_usd!);
    expect(estimate.cost_usd).toBeLessThan(estimate.at_caps.cost_usd!);
  });
});

describe('a budget', () => {
  test.each([3000, 8000, 30_000])(
    'of %d tokens stops the debate, and parallel calls do not overshoot it',
    async (max_tokens) => {
      const { record } = await h.run({ script: greedy, config: { budget: { max_tokens, on_exceed: 'stop' } } });

      expect(record).toMatchObject({ status: 'failed', error: expect.stringContaining('budget.max_tokens') });
      expect(tokensOf(record)).toBeLessThanOrEqual(max_tokens);
      expect(record.turns).toHaveLength(h.requests().length);
    },
  );

  test('is not failed by calls that only might have been large', async () => {
    const spent = tokensOf((await h.run()).record);
    expect((await h.run({ config: { budget: { max_tokens: spent + 5000 } } })).record.status).toBe('completed');
  });

  test('downgrades, stays under its cost, and reports the scores before and after', async () => {
    const config = { models, seats: { default: 'c/large' }, budget: { max_cost: 0.25, on_exceed: 'downgrade' } };
    // Each model signs its arguments, and the judges give a 2 to any that the small one had a hand in.
    const script: Script = (request) => {
      const score = /<argument by=[^<]*Signed, small/.test(request.text) ? 2 : 5;
      const scores = { grounding: score, risk_disclosure: score, actionability: score };
      const json = kindOf(request) === 'score' ? scores : { position: `Signed, ${request.model}.` };
      return { ...greedy(request), json };
    };
    const { record } = await h.run({ script, config });

    expect(record.status).toBe('completed');
    expect(record.usage.cost_usd).toBeLessThanOrEqual(0.25);
    expect([modelOf(record, 'optimist'), modelOf(record, 'synthesizer')]).toEqual(['c/large', 'a/small']);
    expect(renderResult(record)).toMatch(/before the downgrade: 5\.0 over \d arguments?; after it: 2\.0 over \d/);
  });

  test('asks a person once, who can approve one more budget', async () => {
    const { moot, record } = await h.run({
      script: greedy,
      config: { budget: { max_tokens: 30_000, on_exceed: 'review' } },
    });
    expect(record.reviews).toMatchObject([{ reason: 'over_budget', state: 'open' }]);

    await moot.review(record.id, { reviewer: 'R', decision: 'approve' });
    const ended = await moot.watch(record.id);
    expect(ended).toMatchObject({ status: 'completed', reviews: { length: 1 } });
    expect(tokensOf(ended)).toBeLessThanOrEqual(60_000);
  });

  test('or conclude, which writes the memo from what there is', async () => {
    const { moot, record } = await h.run({
      script: greedy,
      config: { budget: { max_tokens: 13_000, on_exceed: 'review' } },
    });
    const before = h.requests().length;
    await moot.review(record.id, { reviewer: 'R', decision: 'conclude' });
    const ended = await moot.watch(record.id);

    expect(ended).toMatchObject({ status: 'completed', absent: [], memo: { provisional: false } });
    expect(h.requests().slice(before).map(kindOf)).toEqual(['memo']);
    expect(renderResult(ended)).toMatch(/concluded[^]*unscored/);
  });

  test.each(['decision', 'duel', 'adversarial'] as const)(
    'offers no conclude to a %s with nothing to conclude from',
    async (protocol) => {
      const { record } = await h.run({ protocol, config: { budget: { max_tokens: 100, on_exceed: 'review' } } });
      expect(record.reviews).toMatchObject([{ decisions: ['approve', 'reject'] }]);
    },
  );

  test('is not overshot by attempts that break off, and they still number `attempts`', async () => {
    const run = async (max_tokens: number) => {
      h.models.requests.length = 0;
      const config = { budget: { max_tokens }, defaults: { max_tokens: 10, attempts: 3 } };
      return (await h.run({ script: () => ({ fault: 'reset' }), protocol: 'duel', config })).record;
    };
    const [{ ceiling }] = (await run(100_000)).calls as [DebateRecord['calls'][0]];
    expect(h.requests()).toHaveLength(3);

    expect((await run(Math.ceil(ceiling.input * 1.5))).error).toContain('Over budget');
    expect(h.requests()).toHaveLength(1);
  });

  test("does not pay again for a reply that a round's cap leaves no more room for", async () => {
    await h.run({
      script: () => ({ fault: 'all_thinking' }),
      protocol: 'duel',
      config: { budget: { max_round_tokens: 1000 } },
    });
    expect(h.requests()).toHaveLength(1);
  });

  test('is not raised by a review that nobody answers', async () => {
    const { record } = await h.run({
      script: greedy,
      review: 'flag',
      config: { budget: { max_tokens: 13_000, on_exceed: 'review' } },
    });
    expect(record).toMatchObject({ status: 'failed', reviews: [{ state: 'unreviewed' }] });
  });

  test("shares a round's cap among its speakers", async () => {
    await h.run({ config: { budget: { max_round_tokens: 2500 } } });
    expect(h.requests('position').map(({ body }) => body.max_tokens)).toEqual([500, 500, 500, 500, 500]);
  });

  test('has earlier rounds summarised once they grow', async () => {
    const script: Script = (request) =>
      kindOf(request) === 'text'
        ? { text: 'THE GIST' }
        : { json: { position: `Point ${h.requests().length}. ${'More. '.repeat(60)}` } };
    await h.run({
      script,
      protocol: 'duel',
      brief: { question: 'Tabs beat spaces.', max_rounds: 3 },
      config: { budget: { summarize_after: 200 } },
    });

    const last = h.requests('case', 'proposer')[2]!.text;
    expect(last).toMatch(/THE GIST[^]*Point 3\./);
    expect(last).not.toContain('Point 1.');
  });
});
