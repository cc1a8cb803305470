import type { Message, ToolCall } from '../../domain/models/call';
import type { ModelResult } from '../../providers/model';
import type { SeenRequest } from '../support/model-server';
import { APIS, delta, faultOf, rejection, stream, useModels } from './harness';

const world = useModels();

const parameters = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
const search = { name: 'search', description: 'Finds passages.', parameters };
const question: Message = { role: 'user', content: 'Who pays?' };
const offer = (...more: Message[]) => ({ format: undefined, tools: [search], messages: [question, ...more] });
const callsOf = (result: ModelResult) => (result.ok ? result.toolCalls! : []);
const answered = (calls: ToolCall[]): Message[] => [
  { role: 'assistant', content: '', tool_calls: calls },
  ...calls.map(({ id, name }): Message => ({ role: 'tool', content: 'Found.', tool_call_id: id, name })),
];
const piece = (fields: object, name?: string, text?: unknown) =>
  delta({ tool_calls: [{ ...fields, function: { name, arguments: text } }] });
const done = delta({}, 'tool_calls');
const [rent, term] = [{ query: 'rent' }, { query: 'term' }];

describe.each(APIS.flatMap((api) => [true, false].map((streamed) => [api, streamed] as const)))(
  '%s, stream: %s',
  (api, streamed) => {
    test('parallel calls come back, and go out again with their results', async () => {
      const toolCalls = [rent, term].map((given) => ({ name: 'search', arguments: given }));
      world.always({ toolCalls });
      const calls = callsOf(await world.ask(api, offer(), { stream: streamed }));
      expect(calls).toMatchObject(toolCalls);
      expect(new Set(calls.map(({ id }) => id)).size).toBe(2);
      expect(world.server.requests[0]!.tools).toEqual([search]);

      world.always({});
      const result = await world.ask(api, offer(...answered(calls)), { stream: streamed });
      expect(result).toMatchObject({ value: 'Ready.', toolCalls: [] });
      const { messages, body } = world.server.requests[1]!;
      expect(messages).toEqual([question, ...answered(calls)]);
      expect(body.messages[1].tool_calls[0].function.arguments).toEqual(api === 'ollama' ? rent : '{"query":"rent"}');
    });

    test('a call that is written as text counts once, unless it is only thought of or names no tool', async () => {
      const line = (given: object, name = 'search') => JSON.stringify({ name, arguments: given });
      const lines = [line(rent), line(rent), line(rent, 'delete'), `<tool_call>${line(term)}</tool_call>`];
      world.always({ text: `<think>\n${line({ query: 'maybe' })}\n</think>\n${lines.join('\n\n')}` });
      const calls = callsOf(await world.ask(api, offer(), { stream: streamed }));
      expect(calls.map((call) => call.arguments)).toEqual([rent, term]);
    });

    test('saying nothing is no fault', async () => {
      world.always({ text: '' });
      expect(await world.ask(api, offer(), { stream: streamed })).toMatchObject({ ok: true, toolCalls: [] });
    });
  },
);

test.each([
  [
    'interleaved fragments',
    [
      piece({ index: 0, id: 'a' }, 'search', '{"que'),
      piece({ index: 1, id: 'b' }, 'search', '{"query":'),
      piece({ index: 0 }, undefined, 'ry":"rent"}'),
      piece({ index: 1, id: '' }, '', '"term"}'),
    ],
  ],
  ['one index for all', [piece({ index: 0, id: 'a' }, 'search', rent), piece({ index: 0, id: 'b' }, 'search', term)]],
  [
    'no index and no ID',
    [piece({ id: '' }, 'search', rent), piece({}, 'search', '{"query"'), piece({}, '', ':"term"}')],
  ],
  ['one ID for all', [piece({ index: 0, id: 'a' }, 'search', rent), piece({ index: 1, id: 'a' }, 'search', term)]],
  [
    'the name on every fragment, and a new ID on each',
    [
      piece({ index: 0, id: 'a' }, 'search', '{"query":'),
      piece({ index: 0, id: 'a' }, 'search', '"rent"}'),
      piece({ index: 0, id: 'a' }, 'search', ''),
      piece({ index: 1, id: 'b' }, 'search', '{"query":'),
      piece({ index: 1, id: 'c' }, undefined, '"term"}'),
    ],
  ],
])('a stream with %s gives two calls', async (_, pieces) => {
  world.always(stream(...pieces, done));
  const calls = callsOf(await world.ask('openai', offer()));
  expect(calls).toMatchObject([rent, term].map((given) => ({ name: 'search', arguments: given })));
  expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
});

test('an ID that an earlier turn used is replaced', async () => {
  world.always({ toolCalls: [{ id: 'call_0', name: 'search', arguments: rent }] });
  const first = callsOf(await world.ask('openai', offer()));
  const [second] = callsOf(await world.ask('openai', offer(...answered(first))));
  expect([first[0]!.id, second!.id]).toEqual(['call_0', expect.stringMatching(/^[a-z\d]{9}$/)]);
});

test('arguments that are not JSON come as text, and go back as an object', async () => {
  world.always({ toolCalls: [{ name: 'search', arguments: '{query: rent' }] });
  const calls = callsOf(await world.ask('openai', offer()));
  expect(calls[0]!.arguments).toBe('{query: rent');
  await world.ask('openai', offer(...answered(calls)));
  expect(world.server.requests[1]!.messages[1]!.tool_calls![0]!.arguments).toEqual({ malformed: '{query: rent' });
});

test('a call that the cap cut is no call', async () => {
  world.always(stream(piece({ index: 0, id: 'a' }, 'search', '{"que'), delta({}, 'length')));
  expect(faultOf(await world.ask('openai', offer()))?.kind).toBe('cut_off');
});

test('signatures and reasoning go back to the model that gave them, and to no other', async () => {
  const extra_content = { google: { thought_signature: 'c2ln' } };
  const detail = (text: string, signature?: string) => ({ type: 'reasoning.text', index: 0, text, signature });
  world.always(
    stream(
      delta({ reasoning_content: 'Let me ', reasoning_details: [detail('Let me ')] }),
      delta({ reasoning_content: 'look.', reasoning_details: [detail('look.', 'sig')] }),
      piece({ id: 'a', extra_content }, 'search', rent),
      delta({}, 'stop'),
    ),
  );
  const calls = JSON.parse(JSON.stringify(callsOf(await world.ask('openai', offer()))));
  await world.ask('openai', offer(...answered(calls)));
  await world.ask('openai', { ...offer(...answered(calls)), model: 'other' });
  const [, same, other] = world.server.requests.map(({ body }) => body.messages[1]);
  expect(same).toMatchObject({
    reasoning_content: 'Let me look.',
    reasoning_details: [detail('Let me look.', 'sig')],
    tool_calls: [{ extra_content }],
  });
  expect(JSON.stringify(other)).not.toMatch(/c2ln|look/);
});

test("IDs take Mistral's form once it has refused another", async () => {
  world.server.script = ({ messages }) =>
    /^[a-z\d]{9}$/i.test(messages[2]!.tool_call_id!)
      ? undefined
      : rejection('Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9.');
  const history = offer(...answered([{ id: 'call_1', name: 'search', arguments: rent }]));
  expect([(await world.ask('openai', history)).ok, (await world.ask('openai', history)).ok]).toEqual([true, true]);
  expect(world.server.requests).toHaveLength(3);
  const [, call, result] = world.server.requests[2]!.messages;
  expect(call!.tool_calls![0]!.id).toBe(result!.tool_call_id);
});

test.each(APIS)('%s: a refusal of tools is free, and is remembered for that model', async (api) => {
  world.server.refuseTools = ['m'];
  const refused = { fault: { kind: 'no_tools' }, tokens: { input: 0, output: 0 } };
  expect([await world.ask(api, offer()), await world.ask(api, offer())]).toMatchObject([refused, refused]);
  expect(world.server.requests).toHaveLength(1);
  expect((await world.ask(api)).ok).toBe(true);
  expect((await world.ask(api, { ...offer(), model: 'other' })).ok).toBe(true);
});

test.each([
  ['no_tools', rejection('"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set')],
  ['no_tools', rejection('tools param requires --jinja flag', {}, 500)],
  ['no_tools', rejection('No endpoints found that support tool use.', {}, 404)],
  ['no_tools', rejection('Function calling is not enabled for this model')],
  ['no_tools', rejection('Unsupported parameter', { param: 'tools' })],
  ['bad_request', rejection("Invalid schema for function 'search': 'not' is not permitted", { param: 'tools[0]' })],
  ['unreadable', rejection('Failed to call a function.', { code: 'tool_use_failed' })],
])('%s is told from other rejections (%#)', async (kind, reply) => {
  world.always(reply);
  expect(faultOf(await world.ask('openai', offer()))?.kind).toBe(kind);
});

describe("a provider's quirk costs one request, once", () => {
  const foreign = answered([{ id: 'call_1', name: 'search', arguments: rent }]);
  const roles = ({ messages }: SeenRequest) => messages.map(({ role }) => role).join();
  const quirks: [string, Message[], (request: SeenRequest) => boolean, string][] = [
    [
      "Gemini wants a signature on another model's call",
      foreign,
      ({ body }) => !body.messages[1].tool_calls[0].extra_content,
      'Function call is missing a thought_signature in functionCall parts.',
    ],
    [
      'Mistral takes no user after a tool',
      [...foreign, question],
      (request) => roles(request).includes('tool,user'),
      "Unexpected role 'user' after role 'tool'",
    ],
    [
      'OpenAI takes tools only with reasoning off',
      [],
      ({ body }) => body.reasoning_effort !== 'none',
      "Function tools with reasoning_effort are not supported here. Set reasoning_effort to 'none'.",
    ],
  ];

  test.each(quirks)('%s', async (_, messages, offends, words) => {
    world.server.script = (request) => (offends(request) ? rejection(words) : undefined);
    const results = [await world.ask('openai', offer(...messages)), await world.ask('openai', offer(...messages))];
    expect(results).toMatchObject([{ ok: true }, { ok: true }]);
    expect(world.server.requests).toHaveLength(3);
  });

  test('a model that refuses tools with reasoning on or off has no tools', async () => {
    world.always(rejection(quirks[2]![3]));
    expect(faultOf(await world.ask('openai', offer()))?.kind).toBe('no_tools');
  });
});
