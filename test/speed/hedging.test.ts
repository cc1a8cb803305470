import type { DebateRecord } from '../../client';
import { setFact } from '../../client/audit/context';
import { openProject } from '../support/stores';
import { spentOn } from '../../domain/models/budget';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import type { Reply, Script } from '../support/model-server';

const h = useHarness({ MOOT_ENCRYPTION_KEY: Buffer.alloc(32, 7).toString('base64') });
const hedged = (...model: string[]) => ({ model, hedge_after: '200ms' });
const seats = { synthesizer: hedged('a/slow', 'b/spare') };
const replying =
  (replies: Record<string, Reply>): Script =>
  ({ model }) =>
    replies[model];
const writerOf = ({ turns }: DebateRecord) => turns.find(({ kind }) => kind === 'memo')!.model;

test('a stalled call is raced and cancelled, and what it may have cost is on record', async () => {
  const models = { 'a/slow': { price: { input: 1, output: 10 } } };
  const { record } = await h.run({ config: { seats, models }, script: replying({ slow: { fault: 'hang' } }) });

  expect([record.status, writerOf(record)]).toEqual(['completed', 'b/spare']);
  await until(() => h.requests('memo', 'slow')[0]!.aborted);
  const loser = record.calls.find(({ model }) => model === 'a/slow')!;
  expect(loser.attempts).toMatchObject([{ fault: { kind: 'cancelled' }, tokens: { input: null, output: null } }]);
  expect(record.calls.find(({ model }) => model === 'b/spare')!.hedges).toBe(loser.id);
  expect(record.routing).toMatchObject([{ seat: 'synthesizer', cause: 'hedge', model: 'b/spare' }]);
  expect(record.usage).toMatchObject({ calls: 22, uncounted_calls: 1 });
  expect(record.warnings).toContainEqual(
    expect.stringContaining(`1 extra call, for up to ${loser.ceiling.input + 3000} tokens ($0.03`),
  );
});

test('without hedge_after, or with an answer in time, no second call is made', async () => {
  for (const synthesizer of [['a/slow', 'b/spare'], { ...seats.synthesizer, hedge_after: '1m' }]) {
    await h.run({ config: { seats: { synthesizer } }, script: replying({ slow: { delayMs: 500 } }) });
  }
  expect(h.requests('memo').map(({ model }) => model)).toEqual(['slow', 'slow']);
});

test.each<Reply>([{ fault: 'hang' }, { fault: 'wrong_shape' }, { fault: 'bad_key' }])(
  'the slow model still wins against a hedge that meets %j',
  async (reply) => {
    const script: Script = async ({ model }) => {
      if (model !== 'slow') return model === 'spare' ? reply : undefined;
      await until(() => h.requests('memo', 'spare').length);
      return { delayMs: 300 };
    };
    const { record } = await h.run({ config: { seats }, script });

    expect([record.status, writerOf(record), record.usage.calls]).toEqual(['completed', 'a/slow', 22]);
    expect(JSON.stringify(record)).not.toContain('BROKEN');
  },
);

test('a hedge that is under way answers for a first model that then fails', async () => {
  const script: Script = async ({ model }) => {
    if (model === 'spare') await until(() => h.requests('memo', 'slow')[0]!.endedAt);
    if (model !== 'slow') return undefined;
    await until(() => h.requests('memo', 'spare').length);
    return { fault: 'refusal' };
  };
  const { record } = await h.run({ config: { seats }, script });
  expect([writerOf(record), h.requests('memo').length]).toEqual(['b/spare', 2]);
});

test('a call that loses while it waits out a Retry-After is on record as uncounted', async () => {
  // A model of its own, since the worker would hold later tests' calls to it.
  const seats = { synthesizer: hedged('a/limited', 'b/spare') };
  const script: Script = async ({ model }) => {
    if (model === 'spare') return { delayMs: 1000 };
    return model === 'limited' ? { raw: (res) => res.writeHead(429, { 'retry-after': '30' }).end('{}') } : undefined;
  };
  const { record } = await h.run({ config: { seats }, script });

  expect([record.status, writerOf(record), record.usage.uncounted_calls]).toEqual(['completed', 'b/spare', 1]);
});

test('no hedge starts that the budget has no room for, and the debate goes on', async () => {
  const models = { 'b/spare': { price: { input: 1000, output: 1000 } } };
  const config = { seats, models, budget: { max_cost: 1, on_exceed: 'review' } };
  const { record } = await h.run({ config, script: replying({ slow: { delayMs: 800 } }) });

  expect(record).toMatchObject({ status: 'completed', reviews: [] });
  expect([h.requests('memo', 'spare'), spentOn(record.calls).usd]).toEqual([[], 0]);
});

test('a confidential debate is hedged only to a trusted provider', async () => {
  const stores = await openProject({ config: h.config(), env: h.env, cwd: h.home });
  await setFact(stores.archive, 'acme', 'ceiling', '$9M');
  await stores.close();
  const { record } = await h.run({
    brief: { ...BRIEF, client: 'acme' },
    config: { seats: { default: 'c/main', synthesizer: hedged('c/slow', 'a/outsider', 'c/spare') } },
    script: replying({ slow: { fault: 'hang' } }),
  });

  expect([record.confidential, writerOf(record)]).toEqual([true, 'c/spare']);
  expect(h.requests(undefined, 'outsider')).toEqual([]);
});

test("a judge is never hedged to the other judge's provider", async () => {
  const config = { seats: { judge_a: hedged('a/slow', 'b/taken', 'c/spare') } };
  const { record } = await h.run({ config, script: replying({ slow: { fault: 'hang' } }) });

  expect(new Set(record.scores.map(({ model }) => model))).toEqual(new Set(['c/spare', 'b/judge_b']));
  expect(h.requests(undefined, 'taken')).toEqual([]);
});

test('when hedges land both judges on one provider, one scores again from its own', async () => {
  const config = { seats: { judge_a: hedged('a/slow', 'c/spare'), judge_b: hedged('b/tardy', 'c/spare') } };
  const script: Script = ({ model, text }) => {
    const first = h.requests('score', model).filter((seen) => seen.text === text).length === 1;
    return model !== 'spare' && text.includes('You judge') && first ? { fault: 'hang' } : undefined;
  };
  const { record } = await h.run({ config, script });

  expect(new Set(record.scores.map(({ model }) => model))).toEqual(new Set(['c/spare', 'b/tardy']));
  expect(record.warnings.join()).not.toContain('not independent');
});

test('cancelling a debate closes both calls of a race', async () => {
  h.models.script = (request) => (kindOf(request) === 'memo' ? { fault: 'hang' } : undefined);
  const moot = await h.connect({ seats });
  const { id } = await moot.start({ brief: BRIEF });
  await until(() => h.requests('memo').length === 2);

  expect(await moot.cancel(id)).toMatchObject({ status: 'cancelled', usage: { calls: 22 } });
  await until(() => h.requests('memo').every(({ aborted }) => aborted));
});
