import { renderResult } from '../../client';
import { BRIEF, kindOf, until, useHarness } from '../support/harness';
import { FAULTS, type FaultName, type Script } from '../support/model-server';

const h = useHarness();
const failing =
  (model: string, fault: FaultName): Script =>
  (request) =>
    request.model === model ? { fault } : undefined;
const withSpare = { seats: { optimist: ['a/optimist', 'b/spare'] }, defaults: { attempts: 2 } };

test.each(FAULTS)('after %s the fallback answers, and no broken reply is in the record', async (fault) => {
  // Only for the model that hangs, since on a busy machine a sound call may take this long too.
  const models = { 'a/optimist': fault === 'hang' ? { timeout: '1s' } : { max_wait: '0.5s' } };
  const { record } = await h.run({
    script: failing('optimist', fault),
    config: { ...withSpare, models, defaults: { attempts: 1 } },
  });

  expect(record).toMatchObject({ status: 'completed', absent: [] });
  expect(record.turns.filter(({ seat }) => seat === 'optimist').map(({ model }) => model)).toEqual([
    'b/spare',
    'b/spare',
  ]);
  expect(record.routing[0]).toMatchObject({
    seat: 'optimist',
    cause: 'fallback',
    reason: expect.stringContaining('a/optimist'),
  });
  expect(JSON.stringify(record)).not.toContain('BROKEN');
});

test('attempts: 2 is two requests, both on record, and later turns do not wait on the model again', async () => {
  const { record } = await h.run({ script: failing('optimist', 'overload'), config: withSpare });

  expect(h.requests(undefined, 'optimist')).toHaveLength(2);
  expect(record.calls.find(({ model }) => model === 'a/optimist')!.attempts.map(({ fault }) => fault!.kind)).toEqual([
    'overloaded',
    'overloaded',
  ]);
  expect(record.usage).toMatchObject({ calls: 23, failed_calls: 2 });
});

test.each(['no_money', 'bad_key', 'retired_model', 'content_filter'] as FaultName[])(
  '%s is not retried',
  async (fault) => {
    await h.run({ script: failing('spent', fault), config: { seats: { optimist: ['c/spent', 'b/spare'] } } });
    expect(h.requests('position', 'spent')).toHaveLength(1);
  },
);

test('after no money, seats that have another provider leave that one', async () => {
  const script: Script = ({ model }) => (model === 'optimist' ? { fault: 'no_money' } : undefined);
  await h.run({ script, config: { seats: { synthesizer: ['a/synthesizer', 'b/spare'] } } });
  expect(h.requests('memo').map(({ model }) => model)).toEqual(['spare']);
});

test('a model that was down for a while is tried before its seat is given up', async () => {
  const script: Script = (request) => {
    if (request.model === 'spare') return kindOf(request) === 'memo' ? { fault: 'content_filter' } : undefined;
    return request.model === 'main' && kindOf(request) === 'position' ? { fault: 'overload' } : undefined;
  };
  const both = ['a/main', 'b/spare'];
  const { record } = await h.run({
    script,
    config: { seats: { optimist: both, synthesizer: both }, defaults: { attempts: 1 } },
  });
  expect(record.status).toBe('completed');
  expect(h.requests('memo').map(({ model }) => model)).toEqual(['spare', 'main']);
});

test('Retry-After is obeyed', async () => {
  const script: Script = ({ model }) =>
    model === 'optimist' && h.requests(undefined, 'optimist').length === 1 ? { fault: 'rate_limit' } : undefined;
  const { record } = await h.run({ script });

  const [first, second] = h.requests(undefined, 'optimist');
  expect(second!.at - first!.at).toBeGreaterThanOrEqual(1000);
  expect(record.turns.find(({ seat }) => seat === 'optimist')!.model).toBe('a/optimist');
});

test('a model that spent its cap thinking gets more room, and keeps it for later turns', async () => {
  const script: Script = ({ model, body }) => {
    if (model !== 'optimist') return undefined;
    return body.max_tokens < 6000 ? { fault: 'all_thinking' } : { reasoning: 'PRIVATE musing' };
  };
  const { record } = await h.run({ script });

  expect(h.requests(undefined, 'optimist').map(({ body }) => body.max_tokens)).toEqual([1500, 6000, 6000]);
  expect(JSON.stringify([record, h.requests().map(({ text }) => text)])).not.toContain('PRIVATE');
});

test('options are set by seat over model over defaults', async () => {
  const config = {
    defaults: { temperature: 0.7, top_p: 0.5, seed: 1 },
    models: { 'o/local': { seed: 2, context_tokens: 8000, keep_alive: '1h', think: false } },
    seats: { challenger: { model: 'o/local', temperature: 1.1 } },
  };
  await h.run({ config });
  expect(h.requests('position', 'local')[0]!.body).toMatchObject({
    think: false,
    keep_alive: '1h',
    options: { temperature: 1.1, top_p: 0.5, seed: 2, num_ctx: 8000 },
  });
});

test('short_lists asks for the fewest items that the duties allow', async () => {
  await h.run({ config: { defaults: { short_lists: true } } });
  expect(h.requests('position', 'risk_officer')[0]!.schema!.properties).toMatchObject({
    risks: { maxItems: 3 },
    evidence: { maxItems: 1 },
  });
});

test('a first byte later than the heartbeat timeout is still one request', async () => {
  const { record } = await h.run({ script: (request) => (kindOf(request) === 'memo' ? { delayMs: 9500 } : undefined) });
  expect([record.status, h.requests('memo').length]).toEqual(['completed', 1]);
});

describe("the judges' independence", () => {
  const providersOf = (scores: { subject: string; model: string }[]) =>
    scores.filter(({ subject }) => subject === 'optimist').map(({ model }) => model[0]);

  test('one list seats them on different providers', async () => {
    const { record } = await h.run({ config: { seats: { default: ['a/one', 'a/two', 'b/three'] } } });
    expect(providersOf(record.scores)).toEqual(['a', 'b']);
    expect(h.requests('score')).toHaveLength(10);
  });

  test('holds under fallback', async () => {
    const seats = { judge_a: ['a/down', 'b/one'], judge_b: ['b/two', 'c/three'] };
    const { record } = await h.run({ script: failing('down', 'retired_model'), config: { seats } });
    expect(providersOf(record.scores)).toEqual(['b', 'c']);
    expect(renderResult(record)).not.toContain('not independent');
  });

  test('where it cannot, the memo says so', async () => {
    const { record } = await h.run({
      script: failing('down', 'retired_model'),
      config: { seats: { judge_a: ['a/down', 'b/one'] } },
    });
    expect(renderResult(record)).toContain('Both judges ran on the provider b');
  });
});

test('with one judge it goes to review, and with none no score is made up', async () => {
  const one = (await h.run({ script: failing('judge_b', 'bad_key') })).record;
  expect(one).toMatchObject({
    status: 'waiting_for_review',
    reviews: [{ reason: 'judge_absent' }],
    absent: [{ seat: 'judge_b' }],
  });

  const none = (
    await h.run({
      script: (request) => (kindOf(request) === 'score' ? { fault: 'refusal' } : undefined),
      review: 'flag',
    })
  ).record;
  expect(none.scores).toEqual([]);
  expect(none.memo!.scores[0]).toMatchObject({ grounding: null, risk_disclosure: null, actionability: null });
});

test('with fewer than three roles the debate fails, and says why for each', async () => {
  const script: Script = ({ model }) =>
    ['optimist', 'challenger'].includes(model) ? undefined : { fault: 'retired_model' };
  const { record } = await h.run({ script });

  expect(record).toMatchObject({ status: 'failed', memo: null });
  for (const seat of ['risk_officer', 'operator', 'customer_voice'])
    expect(record.error).toContain(`a/${seat} (model missing, HTTP 404)`);
  expect(h.requests()).toHaveLength(5);
});

test('with fewer than three critiques the debate fails, and retry asks only for those that are missing', async () => {
  const script: Script = (request) =>
    kindOf(request) === 'critique' && !['optimist', 'challenger'].includes(request.model)
      ? { fault: 'content_filter' }
      : undefined;
  const { moot, record } = await h.run({ script });
  expect(record).toMatchObject({
    status: 'failed',
    memo: null,
    failure: { what: 'Only 2 gave a critique, and the debate needs 3.' },
  });
  expect(record.failure!.why).toContain('filtered');

  h.models.script = undefined;
  await moot.retry(record.id);
  expect(await moot.watch(record.id)).toMatchObject({ status: 'completed', absent: [] });
  expect([h.requests('position').length, h.requests('critique').length]).toEqual([5, 8]);
});

test('one answer is no council', async () => {
  const { record } = await h.run({
    protocol: 'council',
    script: failing('down', 'bad_key'),
    config: { seats: { default: ['a/up', 'b/down'] } },
  });
  expect(record).toMatchObject({ status: 'failed', answer: null, error: expect.stringContaining('needs 2') });
});

test('the last seat fails with its real error, and retry under a mended config repeats no finished call', async () => {
  const { moot, record } = await h.run({ script: failing('synthesizer', 'bad_key') });
  expect(record.status).toBe('failed');
  expect(record.error).toMatch(/Synthesizer \(synthesizer\)\. a\/synthesizer \(auth, HTTP 401\): .*key/);

  await moot.retry(record.id);
  expect((await moot.watch(record.id)).status).toBe('failed');
  const mended = await h.connect({ seats: { synthesizer: 'b/mended' } });
  await mended.retry(record.id);
  const retried = await mended.watch(record.id);

  expect(retried).toMatchObject({ status: 'completed', error: null, usage: { calls: 23, failed_calls: 2 } });
  expect(
    h
      .requests()
      .slice(21)
      .map(({ model }) => model),
  ).toEqual(['synthesizer', 'mended']);
  expect(retried.turns).toHaveLength(21);
  await expect(mended.retry(record.id)).rejects.toThrow('Only a failed or cancelled');
});

test('cancel closes the requests in flight and keeps the finished turns for a retry', async () => {
  h.models.script = (request) => (kindOf(request) === 'critique' ? { fault: 'hang' } : undefined);
  const moot = await h.connect();
  const { id } = await moot.start({ brief: BRIEF });
  await until(() => h.requests('critique').length === 5);
  const record = await moot.cancel(id);

  expect(record).toMatchObject({ status: 'cancelled', usage: { calls: 10 } });
  await until(() => h.requests('critique').every(({ aborted }) => aborted));
  h.models.script = undefined;
  await moot.retry(id);
  expect((await moot.watch(id)).status).toBe('completed');
  expect(h.requests('position')).toHaveLength(5);
});

test('a terminated debate is archived from its history, and can be retried', async () => {
  h.models.script = (request) => (kindOf(request) === 'memo' ? { fault: 'hang' } : undefined);
  const moot = await h.connect();
  const { id } = await moot.start({ brief: BRIEF });
  await until(() => h.requests('memo').length);
  await h.client.workflow.getHandle(id).terminate();

  expect(await moot.show(id)).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('terminated'),
    turns: { length: 20 },
  });
  expect(await moot.list({ status: 'failed' })).toContainEqual(expect.objectContaining({ id }));
  h.models.script = undefined;
  await moot.retry(id);
  expect((await moot.watch(id)).status).toBe('completed');
  expect(h.requests()).toHaveLength(22);
});

describe('before anything is spent', () => {
  test('an unpulled model is caught, and the ID stays free', async () => {
    h.models.models = ['pulled'];
    await expect(
      h.run({ id: 'free', config: { seats: { default: 'o/pulled', synthesizer: 'o/unpulled' } } }),
    ).rejects.toThrow(/synthesizer.*ollama pull unpulled/);
    expect(h.requests()).toEqual([]);
    expect((await h.run({ id: 'free', config: { seats: { default: 'o/pulled' } } })).record.status).toBe('completed');
  });

  test('a missing key is caught, or passed over with a warning where there is a fallback', async () => {
    await expect(h.run({ config: { seats: { judge_b: 'openai/any' } } })).rejects.toThrow('OPENAI_API_KEY');
    expect(h.requests()).toEqual([]);
    const { record } = await h.run({ config: { seats: { judge_b: ['openai/any', 'b/spare'] } } });
    expect(record.warnings).toContainEqual(expect.stringMatching(/Not seated: openai\/any.*OPENAI_API_KEY/));
  });

  test('doctor names each model that is wrong, and an empty balance when it may call', async () => {
    h.models.models = ['good', 'broke'];
    h.models.script = failing('broke', 'no_money');
    const moot = await h.connect({ seats: { default: ['a/good', 'o/gone', 'openai/any', 'b/broke'] } });
    const failed = async (call: boolean) =>
      (await moot.doctor({ call })).checks.filter(({ ok }) => !ok).map(({ name }) => name);

    expect(await failed(false)).toEqual(['o/gone', 'openai/any']);
    expect(h.requests()).toEqual([]);
    expect(await failed(true)).toEqual(['o/gone', 'openai/any', 'b/broke']);
  });
});
