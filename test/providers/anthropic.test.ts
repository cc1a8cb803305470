import type { Message } from '../../domain/models/call';
import { kindOf, type FaultName } from '../support/model-server';
import { faultOf, http, openStream, rejection, RULING, useModels } from './harness';

const world = useModels();
const body = () => world.server.requests.at(-1)!.body;
const tools = [{ name: 'search', description: 'Searches.', parameters: { properties: { query: { type: 'string' } } } }];

test.each([true, false])(
  'a structured answer takes one request, and cached tokens count as input (stream: %s)',
  async (stream) => {
    const usage = { input: 1000, output: 20, cached: 600, cache_write: 300 };
    world.always({ json: RULING, reasoning: 'Hm.', usage });
    const result = await world.ask(
      'anthropic',
      { options: { max_tokens: 200, temperature: 1.5, seed: 1 } },
      { api_key: 'secret', stream },
    );

    expect(result).toMatchObject({ ok: true, value: RULING, reasoning: 'Hm.', tokens: usage });
    expect(world.server.requests).toMatchObject([{ path: '/v1/messages', headers: { 'x-api-key': 'secret' } }]);
    expect(world.server.requests[0]!.headers.authorization).toBeUndefined();
  },
);

test.each([
  'cut_off',
  'all_thinking',
  'refusal',
  'empty',
  'closed_early',
  'reset',
  'bad_key',
  'overload',
  'wrong_shape',
] as FaultName[])('%s is no answer', async (fault) => {
  world.always({ fault });
  expect(faultOf(await world.ask('anthropic'))?.kind).toBe(kindOf(fault));
});

test('an error event in a stream is classified', async () => {
  const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
  world.always({ raw: (res) => openStream(res).end(`event: error\ndata: ${JSON.stringify(error)}\n\n`) });
  expect(faultOf(await world.ask('anthropic'))?.kind).toBe('overloaded');
  world.always(
    http(400, { type: 'error', error: { type: 'invalid_request_error', message: 'Your credit balance is too low.' } }),
  );
  expect(faultOf(await world.ask('anthropic'))?.kind).toBe('billing');
});

test('parallel calls go back with their signed thinking, and their results in one message', async () => {
  const calls = ['a', 'b'].map((query) => ({ name: 'search', arguments: { query } }));
  world.always({ toolCalls: calls, reasoning: 'Look first.' });
  const asked = { format: undefined, tools, options: { max_tokens: 2000, think: true } };
  const first = await world.ask('anthropic', asked);
  const tool_calls = first.ok ? first.toolCalls! : [];
  expect(tool_calls).toMatchObject(calls);

  world.always({ text: 'Done.' });
  const messages: Message[] = [
    { role: 'user', content: 'Find out.' },
    { role: 'assistant', content: '', tool_calls: JSON.parse(JSON.stringify(tool_calls)) },
    ...tool_calls.map(({ id, name }): Message => ({ role: 'tool', tool_call_id: id, name, content: 'Found.' })),
  ];
  expect(await world.ask('anthropic', { ...asked, messages })).toMatchObject({ ok: true, value: 'Done.' });
  expect(body().messages[1].content[0]).toEqual({ type: 'thinking', thinking: 'Look first.', signature: 'signed' });
  expect(body().messages[2].content).toHaveLength(2);
});

test('an older model gets a budget for its thinking', async () => {
  world.server.script = ({ body }) =>
    body.thinking?.type === 'adaptive' ? rejection('adaptive thinking is not supported on this model') : undefined;
  expect((await world.ask('anthropic', { options: { max_tokens: 4000, think: 'high', temperature: 0 } })).ok).toBe(
    true,
  );
  expect([body().thinking, body().temperature]).toEqual([{ type: 'enabled', budget_tokens: 2000 }, undefined]);
  await world.ask('anthropic', { options: { max_tokens: 1024, think: 'high' } });
  expect(body().thinking).toBeUndefined();
});

test('the shared prefix is marked for caching, and the text is unchanged', async () => {
  const messages: Message[] = [
    { role: 'system', content: 'Rules.' },
    { role: 'user', content: 'Sources. Question.' },
  ];
  await world.ask('anthropic', { messages, format: undefined, sharedPrefix: 'Rules.Sources.'.length });
  expect(body().messages[0].content).toEqual([
    { type: 'text', text: 'Sources.', cache_control: { type: 'ephemeral' } },
    { type: 'text', text: ' Question.' },
  ]);
  await world.ask('openai', { messages, format: undefined, sharedPrefix: 14 });
  expect(body().messages).toEqual(messages);
});

describe('a long shared prefix', () => {
  const sources = 'The rent is due. '.repeat(5000);
  const ask = (type: 'anthropic' | 'openai', role: string) =>
    world.ask(type, { messages: [{ role: 'user', content: sources + role }], sharedPrefix: sources.length });

  test('goes without the schema, and once before the others follow', async () => {
    world.always({ json: RULING, delayMs: 50 });
    expect(await Promise.all(['a', 'b', 'c'].map((role) => ask('anthropic', role)))).toMatchObject(
      Array(3).fill({ value: RULING }),
    );
    const [first, ...others] = world.server.requests;
    for (const { at, schema } of others) expect([at >= first!.endedAt!, schema]).toEqual([true, undefined]);
  });

  test('gets the schema after a reply has missed it, and on a server whose cache ignores it', async () => {
    world.server.script = ({ schema }) => (schema ? undefined : { text: '{}' });
    const results = [await ask('anthropic', 'a'), await ask('anthropic', 'a'), await ask('openai', 'a')];
    expect(results.map(({ ok }) => ok)).toEqual([false, true, true]);
  });
});
