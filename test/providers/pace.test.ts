import type { Provider } from '../../domain/models/provider';
import { classify } from '../../providers/errors/classify';
import { Dispatcher } from '../../providers/dispatcher';
import { Failure } from '../../providers/errors/failure';
import type { Wait } from '../../providers/model';
import type { Network } from '../../providers/http/network';
import { gemini, groq, mistral, openrouter, type Tier } from '../support/free-tiers';

const CAP = 1500;
/** A decision's four stages: how many calls, and the tokens of each prompt. */
const DEBATE = [
  [5, 700],
  [5, 2500],
  [10, 1200],
  [1, 4500],
] as const;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** A key on a clock that jumps, with the wire left out. Each answer takes 3 s. */
function keyOf(tier: Tier, settings: Partial<Provider> = {}) {
  const provider: Provider = { name: 'p', type: 'openai', base_url: 'http://127.0.0.1:1', ...settings };
  const dispatcher = new Dispatcher({ env: {} } as Network);
  const key = {
    sent: [] as number[],
    refused: 0,
    waits: [] as Wait[],
    limits: () => dispatcher.limits(provider, 'm'),
    call: (input = 100, { model = 'm', maxWaitMs = 1_800_000, signal = new AbortController().signal } = {}) =>
      dispatcher.enqueue(provider, { model, maxWaitMs, signal, onWait: (wait) => key.waits.push(wait) }, (slot) =>
        slot.send({
          cap: CAP,
          size: { least: Math.floor(input / 1.5) + CAP, most: Math.ceil(input * 1.33) + CAP },
          tokens: () => ({ input, output: 400 }),
          async run(to) {
            key.sent.push(Date.now());
            const { status, body, headers = {} } = tier({ model, input, cap: CAP });
            await new Promise((resolve) => setTimeout(resolve, status === 200 ? 3000 : 100));
            to.onHeaders?.(headers);
            if (status === 200) return 'answer';
            key.refused += 1;
            throw classify(body, status, headers);
          },
        }),
      ),
    async debate(model = 'm') {
      const outcomes = [];
      for (const [calls, input] of DEBATE)
        outcomes.push(...(await Promise.all(Array.from({ length: calls }, () => key.call(input, { model })))));
      return outcomes;
    },
  };
  return key;
}

async function finished<Result>(work: Promise<Result>) {
  await jest.runAllTimersAsync();
  return work;
}

test.each([
  ['Groq', groq, 'm', 2],
  ["Gemini's Flash-Lite", gemini, 'lite', 3],
  ['Mistral', mistral, 'm', 3],
  ['one request in 2 s', () => mistral(2000), 'm', 3],
  ['OpenRouter', openrouter, 'm:free', 2],
] as const)(
  '%s serves a whole debate, and then several at once, refusing at most a quarter',
  async (_, tier, model, debates) => {
    for (const count of [1, debates]) {
      const key = keyOf(tier());
      const outcomes = await finished(Promise.all(Array.from({ length: count }, () => key.debate(model))));
      expect(outcomes.flat()).toEqual(Array(21 * count).fill('answer'));
      expect(key.refused / key.sent.length).toBeLessThanOrEqual(0.25);
    }
  },
);

test("the config's limits are kept to from the first request", async () => {
  const key = keyOf(groq(), { tokens_per_minute: 8000 });
  await finished(Promise.all(Array.from({ length: 5 }, () => key.call(3000))));
  expect(key.refused).toBe(0);
  expect(await finished(key.call(12_000))).toMatchObject({
    kind: 'too_large',
    details: { allowance: { limit: 8000 } },
  });
  expect(key.sent).toHaveLength(5);
});

test("Groq's headers give the tokens a minute and the requests a day", async () => {
  const key = keyOf(groq());
  await finished(key.call());
  expect(key.limits()).toEqual({ tokens_per_minute: 8000, requests_per_day: 1000, requests_left_today: 999 });
});

test('a spent daily quota is not waited for', async () => {
  const outcomes = await finished(keyOf(gemini()).debate());
  expect(outcomes.filter((outcome) => outcome instanceof Failure)).toMatchObject([
    { kind: 'long_wait', details: { allowance: { per: 'day', limit: 20 } } },
  ]);
});

test('a wait is announced, and one over the bound ends at once with its length', async () => {
  const key = keyOf(groq(), { requests_per_minute: 1 });
  const [, patient, hasty] = await finished(
    Promise.all([key.call(), key.call(), key.call(100, { maxWaitMs: 15_000 })]),
  );
  expect([patient, hasty]).toMatchObject(['answer', { kind: 'long_wait', details: { retryAfterMs: 122_400 } }]);
  expect(key.waits.map(({ ms }) => ms)).toEqual([61_200, 0]);
});

test('a key that refuses everything is given up on well before the bound', async () => {
  const key = keyOf(() => ({ status: 429 }));
  const began = Date.now();
  const outcomes = await finished(Promise.all(Array.from({ length: 5 }, () => key.call())));
  expect(outcomes).toMatchObject(Array(5).fill({ kind: 'long_wait' }));
  expect(Date.now() - began).toBeLessThan(130_000);
});

test('a model that takes minutes to load is waited for', async () => {
  const readyAt = Date.now() + 200_000;
  const key = keyOf(() =>
    Date.now() < readyAt ? { status: 503, body: { error: { message: 'Loading model' } } } : { status: 200 },
  );
  expect(await finished(key.call())).toBe('answer');
  expect(key.waits[0]!.cause).toBe('loading');
});

test('one stray refusal does not slow the key down', async () => {
  const key = keyOf(() => ({ status: key.sent.length === 1 ? 429 : 200 }));
  await finished(key.call());
  await finished(Promise.all([key.call(), key.call(), key.call()]));
  expect(new Set(key.sent.slice(2)).size).toBe(1);
});

test('a request that is cancelled while it waits is never sent', async () => {
  const key = keyOf(groq(), { requests_per_minute: 1 });
  await finished(key.call());
  const stop = new AbortController();
  const waiting = key.call(100, { signal: stop.signal }).catch((reason) => reason);
  await jest.advanceTimersByTimeAsync(1000);
  stop.abort('stopped');
  expect([await finished(waiting), key.sent.length]).toEqual(['stopped', 1]);
});
