import { renderResult } from '../../client';
import type { Waiting } from '../../domain/models/wait';
import { behind, gemini, groq, mistral } from '../support/free-tiers';
import { BRIEF, kindOf, useHarness } from '../support/harness';
import type { Script } from '../support/model-server';
import { sample, sentences, type JsonSchema } from '../support/model-server-sample';
import { sendJson } from '../support/model-server-wire';

const h = useHarness({ MOOT_ENCRYPTION_KEY: Buffer.alloc(32, 1).toString('base64') });

/** The worker remembers each key's pace, so every test has a key of its own. */
let keys = 0;
function onKey(seats: string[], entry: object = {}, more: object = {}) {
  const k = { base_url: h.models.openaiUrl, api_key: `key-${++keys}`, ...entry };
  h.workerConfig = { providers: { ...h.providers(), k } };
  return { ...h.workerConfig, seats: { default: seats }, ...more } as Record<string, object>;
}

const refusing = (status: number, error: object, headers = {}) => ({
  raw: (res: never) => sendJson(res, status, { error }, headers),
});

test('refusals that pass use up no attempts, and nobody is absent', async () => {
  const script = behind(mistral(1500));
  const { record } = await h.run({
    script,
    protocol: 'council',
    config: onKey(['k/m'], {}, { defaults: { attempts: 1 } }),
  });
  expect(record).toMatchObject({ status: 'completed', absent: [], usage: { calls: 4, failed_calls: 0 } });
  expect(script.refused).toBeGreaterThan(0);
});

test('a follower is told of a wait', async () => {
  const waits: Waiting[] = [];
  h.models.script = () => (waits.length === 0 ? refusing(503, { message: 'Loading model' }) : undefined);
  const moot = await h.connect(onKey(['k/m']));
  const { id } = await moot.start({ brief: BRIEF, protocol: 'council' });
  const record = await moot.watch(id, { onWait: (wait) => waits.push(wait) });
  expect(waits[0]).toMatchObject({ cause: 'loading' });
  expect(record).toMatchObject({ status: 'completed', usage: { failed_calls: 0 } });
});

test('a seat takes another model when that is sooner, and waits after all when the other fails', async () => {
  const script: Script = (request) => {
    if (request.model === 'other') return kindOf(request) === 'final_answer' ? { fault: 'bad_key' } : undefined;
    return refusing(429, { message: 'Wait.' }, { 'retry-after': h.requests('final_answer').length > 0 ? '0' : '16' });
  };
  h.models.script = (request) =>
    request.model === 'm' && kindOf(request) === 'final_answer' ? undefined : script(request);
  const council = { roles: [{ id: 'only' }] };
  const { record } = await h.run({ protocol: 'council', config: onKey(['k/m', 'a/other'], {}, { council }) });
  expect(record.turns.map(({ model }) => model)).toEqual(['a/other', 'k/m']);
  expect(record.routing[0]).toMatchObject({ cause: 'fallback', reason: expect.stringContaining('no room') });
});

test('a spent daily quota is named, the next debate is refused before any call, and a fallback covers it', async () => {
  const script = behind(gemini(1));
  const config = onKey(['k/flash'], { max_concurrent: 1 });
  const { record } = await h.run({ script, config });
  expect(record).toMatchObject({ status: 'failed', turns: { length: 20 } });
  expect(record.failure!.mend).toMatch(/20 requests a day.*--depth quick/);

  const sent = h.requests().length;
  await expect(h.run({ config })).rejects.toThrow(/about 21 requests, and the key allows 20 a day/);
  expect(h.requests()).toHaveLength(sent);
  const covered = await h.run({ config: { ...config, seats: { default: ['k/flash', 'k/lite'] } } });
  expect(covered.record).toMatchObject({ status: 'completed', absent: [] });
});

test('a request over the allowance is made smaller', async () => {
  const text = Array.from({ length: 900 }, (_, nth) => `Northwind sold ${nth} units in week ${nth}.`).join('\n\n');
  const { record } = await h.run({
    script: behind(groq(2500, 100)),
    protocol: 'council',
    brief: { ...BRIEF, sources: [{ name: 'sales.md', text }] },
    config: onKey(['k/m'], {}, { council: { roles: [{ id: 'only' }] } }),
  });
  expect(record).toMatchObject({ status: 'completed', absent: [] });
  expect(record.calls.at(-2)!.shown).not.toEqual([]);
});

describe('thinking that uses up the cap', () => {
  const THINKS = 3000;
  const unseen: Script = ({ body: { max_tokens } }) =>
    max_tokens > THINKS + 200
      ? { usage: { input: 500, output: 200, unseen: THINKS } }
      : { text: '{"posi', finish: 'length', usage: { input: 500, output: 5, unseen: max_tokens - 5 } };
  const asAnError: Script = ({ body }) =>
    body.max_tokens > THINKS
      ? undefined
      : refusing(400, {
          code: 'json_validate_failed',
          failed_generation: 'max completion tokens reached before generating a valid document',
        });

  test.each([
    ['in the counts alone', unseen, {}],
    ['in the counts alone, under a budget', unseen, { budget: { max_tokens: 1e6 } }],
    ["as Groq's error", asAnError, {}],
  ])('%s is paid for in the first calls only', async (name, script, more) => {
    const { record } = await h.run({ script, config: onKey([`k/thinker-${name.length}`], {}, more) });
    expect(record).toMatchObject({ status: 'completed', absent: [] });
    expect(record.usage.calls).toBeLessThanOrEqual(26);
  });
});

test("a model's window and price reach the record, and cached tokens cost their own price", async () => {
  Object.assign(h.models, { models: ['listed', 'told'], listedContextTokens: 50_000 });
  const models = { 'k/told': { context_tokens: 9000, price: { input: 10, output: 20, cached: 1 } } };
  const { record } = await h.run({
    script: () => ({ usage: { input: 1000, output: 100, cached: 800 } }),
    config: onKey(['k/told', 'k/listed'], { tokens_per_minute: 1e6 }, { models }),
  });
  expect(record.models).toMatchObject({
    'k/told': { context_tokens: 9000 },
    'k/listed': { context_tokens: 50_000, tokens_per_minute: 1e6 },
  });
  expect(record.usage.cost_usd).toBeCloseTo((21 * (200 * 10 + 800 + 100 * 20)) / 1e6, 9);
});

/** Like a model, it reads a plain schema's bounds from its descriptions. */
function boundedByDescriptions(): Script {
  const bounded = (_: string, node: JsonSchema) => {
    const least = /minItems (\d+)/.exec(String(node?.description))?.[1];
    return least ? { ...node, minItems: Number(least) } : node;
  };
  const say = sentences();
  return ({ schema }) => schema && { json: sample(JSON.parse(JSON.stringify(schema), bounded), say) as object };
}

test("sources that fit the window but not the key's minute go through the reader, and seats get the case file", async () => {
  const text = (name: string) =>
    Array.from({ length: 300 }, (_, n) => `The ${name} lists room ${n} in plain and ordinary words.`);
  const sources = ['deck', 'ledger'].map((name) => ({ name, text: text(name).join('\n\n') }));
  const { record } = await h.run({
    script: behind(groq(8000, 100)),
    brief: { ...BRIEF, sources },
    depth: 'quick',
    config: onKey(['k/m'], {}, { defaults: { context_tokens: 131_000 }, reading: { lookups: 0 } }),
  });
  expect(record).toMatchObject({
    status: 'completed',
    absent: [],
    reading: { mode: 'reader' },
    coverage: { share: 1 },
  });
  expect(record.calls.filter(({ round, attempts }) => round > 0 && attempts[0]!.fault)).toEqual([]);
});

test("a whole debate runs on Anthropic's protocol", async () => {
  const { record } = await h.run({
    script: boundedByDescriptions(),
    config: onKey(['k/claude'], { type: 'anthropic' }),
  });
  expect(record).toMatchObject({ status: 'completed', usage: { calls: 21, failed_calls: 0 } });
  expect(h.requests().map(({ api }) => api)).toEqual(Array(21).fill('anthropic'));
});

test("on Anthropic's protocol, every role marks the same sources for caching", async () => {
  const sources = [{ name: 'accounts.md', text: 'Revenue grew 12% to $4.1M in 2025. No dividend was approved.' }];
  await h.run({
    script: boundedByDescriptions(),
    brief: { ...BRIEF, sources },
    config: onKey(['k/claude'], { type: 'anthropic' }),
  });
  const prefixes = h.requests().flatMap(({ body }) => {
    const blocks = [...(body.system ?? []), ...body.messages[0].content];
    return JSON.stringify(blocks.slice(0, blocks.findIndex((block) => block.cache_control) + 1));
  });
  const marked = prefixes.filter((prefix) => prefix !== '[]');
  expect(marked.length).toBeGreaterThanOrEqual(10);
  expect([...new Set(marked)]).toEqual([expect.stringContaining('No dividend')]);
});

test("a failure is told briefly, and the validator's words stay with the calls", async () => {
  const { record } = await h.run({ script: () => ({ fault: 'wrong_shape' }), config: onKey(['k/m']) });
  const { message } = record.calls[0]!.attempts[0]!.fault!;
  expect(record.failure).toMatchObject({
    why: expect.stringContaining('k/m (unreadable)'),
    mend: expect.stringContaining('another model'),
  });
  expect(message).toContain('position');
  expect(renderResult(record)).not.toContain(message.slice(0, 30));
  expect(renderResult(record).split(/\s+/).length).toBeLessThan(100);
});

test('doctor tries a schema, a tool call and the cap, and says whether the debate fits', async () => {
  const detailOf = async (entry: object) =>
    (await (await h.connect(onKey(['k/m'], entry))).doctor({ call: true })).checks.at(-1)!;
  h.models.script = behind(groq(), ({ tools }) => tools && { toolCalls: [{ name: 'calculate', arguments: {} }] });
  expect(await detailOf({})).toMatchObject({
    ok: true,
    detail: expect.stringMatching(
      /valid JSON\. Calls tools\. Keeps to the cap\..*22 requests.*8,000 tokens a minute.*fits, after at least \d min/,
    ),
  });
  expect(h.requests()).toHaveLength(3);

  h.models.script = () => ({ usage: { input: 9, output: 400 } });
  expect(await detailOf({ requests_per_day: 20 })).toMatchObject({
    ok: false,
    detail: expect.stringMatching(/did not call one\. Wrote 400 tokens.*allows 20 a day/),
  });
});
