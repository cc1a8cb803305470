import type { Message } from '../../domain/models/call';
import { APIS, faultOf, http, useModels } from './harness';

const world = useModels();
const user = (characters: number): Message => ({ role: 'user', content: 'word '.repeat(characters / 5) });
const prompt = (characters: number, context_tokens?: number) => ({
  format: undefined,
  messages: [user(characters)],
  options: { max_tokens: 200, context_tokens },
});

test.each([
  [131_072, undefined, 16_384],
  [8192, undefined, 8192],
  [131_072, 32_768, 32_768],
  [8192, 32_768, 8192],
])('a model of %d tokens with context_tokens %s always gets num_ctx %d', async (own, asked, num_ctx) => {
  world.server.contextTokens = own;
  await world.ask('ollama', prompt(10, asked));
  await world.ask('ollama', prompt(10_000, asked));
  const expected = { body: { options: { num_ctx }, truncate: false, shift: false } };
  expect(world.server.requests).toMatchObject([expected, expected]);
});

describe.each(APIS)('%s', (api) => {
  test('a prompt that cannot fit is not sent', async () => {
    expect(await world.ask(api, prompt(7000, 1000))).toMatchObject({
      fault: { kind: 'too_large' },
      tokens: { input: 0 },
    });
    expect(world.server.requests).toEqual([]);
  });

  test('a prompt near the limit is left to the server', async () => {
    expect((await world.ask(api, prompt(3600, 1000))).ok).toBe(true);
  });
});

test.each([1000, 502])(
  'an Ollama that ignores truncate:false and reads %d of 1200 tokens is found out',
  async (input) => {
    world.always({ usage: { input, output: 5 } });
    expect(faultOf(await world.ask('ollama', prompt(4800, 1000)))?.kind).toBe('too_large');
  },
);

test('a reply that runs out of window is too large, since a higher cap would not help', async () => {
  world.always(
    http(200, {
      message: { content: 'So' },
      done: true,
      done_reason: 'length',
      prompt_eval_count: 950,
      eval_count: 50,
    }),
  );
  expect(faultOf(await world.ask('ollama', prompt(3800, 1000)))?.kind).toBe('too_large');
});

test.each([
  ['a prompt that fits', 3000, [user(10_000)], 2500, undefined],
  ['a prompt cut to the window', 3000, [user(13_000)], 3000, 'too_large'],
  ['a prompt cut to half the window', 3000, [user(13_000)], 1502, 'too_large'],
  ['a dropped message', 3000, [user(2000), user(11_000)], 2750, 'too_large'],
  ['a window that slid', 3000, [user(11_900)], 2975, 'too_large'],
  ['a prompt that fits an unknown window', undefined, [user(40_000)], 10_000, undefined],
  ['a prompt cut to an unknown window', undefined, [user(20_000)], 4096, 'too_large'],
])("Ollama's /v1: %s", async (_, context_length, messages, prompt_tokens, kind) => {
  const completion = {
    system_fingerprint: 'fp_ollama',
    choices: [{ message: { content: 'Yes.' }, finish_reason: 'stop' }],
    usage: { prompt_tokens, completion_tokens: 50 },
  };
  const url = await world.serve((path) =>
    http(200, path === '/api/ps' ? { models: [{ name: 'm:latest', context_length }] } : completion),
  );
  expect(faultOf(await world.ask('openai', { format: undefined, messages }, { base_url: `${url}/v1` }))?.kind).toBe(
    kind,
  );
});
