import { faultSchema } from '../../domain/models/call';
import { FAULTS, kindOf } from '../support/model-server';
import { APIS, delta, event, faultOf, http, openStream, rejection, RULING, stream, useModels } from './harness';

const world = useModels();

describe.each(APIS.flatMap((api) => [true, false].map((streamed) => [api, streamed] as const)))(
  '%s, stream: %s',
  (api, streamed) => {
    test('a good reply comes back validated, with its reasoning and tokens apart', async () => {
      world.always({ json: RULING, reasoning: 'Hmm.', usage: { input: 70, output: 9 } });
      expect(await world.ask(api, {}, { stream: streamed })).toEqual({
        ok: true,
        queuedMs: expect.any(Number),
        value: RULING,
        text: JSON.stringify(RULING),
        reasoning: 'Hmm.',
        tokens: { input: 70, output: 9 },
        adjustments: [],
      });
      expect(Boolean(world.server.requests[0]!.body.stream)).toBe(streamed);
    });

    test('counts that the provider leaves out are unknown', async () => {
      world.always({ text: 'Yes.', usage: null });
      const result = await world.ask(api, { format: undefined }, { stream: streamed });
      expect(result).toMatchObject({ value: 'Yes.', tokens: { input: null, output: null } });
    });

    test.each(FAULTS)('%s is a named fault after one request, and quotes no reply', async (name) => {
      const printed = (['log', 'warn', 'error'] as const).map((level) => jest.spyOn(console, level));
      world.always({ fault: name });
      const result = await world.ask(api, name === 'hang' ? { silenceMs: 100 } : {}, { stream: streamed });
      const fault = faultSchema.parse(faultOf(result));
      expect(fault.kind).toBe(kindOf(name, api));
      expect(JSON.stringify(fault)).not.toContain('BROKEN');
      if (name !== 'hang') expect(world.server.requests).toHaveLength(1);
      expect(printed.flatMap((spy) => spy.mock.calls)).toEqual([]);
      jest.restoreAllMocks();
    });
  },
);

const gemini = (quotaId: string) =>
  http(429, [
    {
      error: {
        code: 429,
        status: 'RESOURCE_EXHAUSTED',
        message: 'You exceeded your quota, check your plan and billing details.',
        details: [{ violations: [{ quotaId }] }, { retryDelay: '20s' }],
      },
    },
  ]);
const slowDown = (headers: Record<string, string>, status = 429) => http(status, { error: 'Slow down' }, headers);

test.each([
  ["Gemini's limit for a minute", gemini('RequestsPerMinute'), { kind: 'rate_limited', retry_after_ms: 20_000 }],
  [
    "Gemini's spent credit",
    http(429, [{ error: { status: 'RESOURCE_EXHAUSTED', message: 'Your prepayment credits are depleted.' } }]),
    { kind: 'billing' },
  ],
  [
    "Anthropic's monthly spending cap",
    rejection('No more.', { type: 'rate_limit_error', details: { error_code: 'enforced_spend_limit_reached' } }, 429),
    { kind: 'billing' },
  ],
  [
    "a model that Mistral's tier lacks",
    http(403, { type: 'tier_not_allowed', message: 'No.' }),
    { kind: 'model_missing', mend: expect.stringContaining('tier') },
  ],
  ["Gemini's limit for a day", gemini('RequestsPerDayPerProject'), { kind: 'long_wait' }],
  [
    "Gemini's bad key",
    http(400, [{ error: { message: 'API key not valid.' } }]),
    { kind: 'auth', message: 'API key not valid.' },
  ],
  [
    'a flat error',
    http(400, { message: 'Roles must alternate' }),
    { kind: 'bad_request', message: 'Roles must alternate' },
  ],
  ['an error with no body', http(529, undefined), { kind: 'overloaded', status: 529 }],
  ['a 408', rejection('Timed out', {}, 408), { kind: 'overloaded' }],
  ['Retry-After in seconds', slowDown({ 'retry-after': '60' }), { kind: 'rate_limited', retry_after_ms: 60_000 }],
  ['Retry-After over the cap', slowDown({ 'retry-after': '61' }, 503), { kind: 'long_wait' }],
  ['retry-after-ms', slowDown({ 'retry-after-ms': '250', 'retry-after': '1' }), { retry_after_ms: 250 }],
  ['Retry-After as a past date', slowDown({ 'retry-after': new Date(0).toUTCString() }), { retry_after_ms: 0 }],
  ['Retry-After as a far date', slowDown({ 'retry-after': new Date(9e12).toUTCString() }), { kind: 'long_wait' }],
  ['a 402', rejection('Insufficient Balance', {}, 402), { kind: 'billing', status: 402 }],
  ['a 402 with Retry-After', slowDown({ 'retry-after': '2' }, 402), { kind: 'rate_limited' }],
  ['a spending cap as a 400', rejection('Your credit balance is too low.'), { kind: 'billing' }],
  [
    'a throttle worded as quota',
    rejection('Quota of tokens per minute', { type: 'insufficient_quota' }, 429),
    { kind: 'rate_limited' },
  ],
  ['a request over the allowance', rejection('Limit 30000, Requested 31000.', {}, 429), { kind: 'too_large' }],
  ['a used-up allowance', rejection('Limit 30000, Used 29000, Requested 2000.', {}, 429), { kind: 'rate_limited' }],
  ["Groq's 413", rejection('Too large', { code: 'rate_limit_exceeded' }, 413), { kind: 'too_large' }],
  ["DeepSeek's overflow", rejection("This model's maximum context length is 65536 tokens."), { kind: 'too_large' }],
  ["llama.cpp's overflow", rejection('No room', { type: 'exceed_context_size_error' }), { kind: 'too_large' }],
  [
    "LM Studio's overflow in a 200",
    http(200, { error: 'The number of tokens to keep is too great' }),
    { kind: 'too_large' },
  ],
  ['moderation as a 403', rejection('Your input was flagged', {}, 403), { kind: 'filtered' }],
  ['an unexplained 403', rejection('Blocked by a guardrail', {}, 403), { kind: 'bad_request' }],
  ["Azure's filter", rejection('No', { innererror: { code: 'ResponsibleAIPolicyViolation' } }), { kind: 'filtered' }],
  [
    "Gemini's filter, with no message",
    http(200, { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] }),
    { kind: 'filtered' },
  ],
  ['a retired model as a 400', rejection('Gone', { code: 'model_decommissioned' }), { kind: 'model_missing' }],
  [
    'no upstream for the parameters',
    rejection('No endpoints found that can handle the requested parameters.', {}, 404),
    { kind: 'bad_request', mend: expect.stringContaining('require_parameters') },
  ],
  [
    "an upstream's own error",
    rejection('Provider error', { metadata: { raw: '{"error":{"message":"prompt is too long"}}' } }),
    { kind: 'too_large' },
  ],
  ['a throttle in a 200', http(200, { error: { code: 429, message: 'Slow' } }), { kind: 'rate_limited', status: 429 }],
  ['a stream error with only a code', stream({ error: { code: 'insufficient_quota' } }), { kind: 'billing' }],
  [
    'a finish for lack of resources',
    stream(delta({ content: 'x' }, 'insufficient_system_resource')),
    { kind: 'overloaded' },
  ],
  [
    'a cut that a later chunk calls a stop',
    stream(delta({ content: 'x' }, 'length'), delta({}, 'stop')),
    { kind: 'cut_off' },
  ],
  ['hidden thinking up to the cap', stream(delta({ content: '' }, 'length')), { kind: 'thought_too_long' }],
  ['a 200 with no choices', http(200, {}), { kind: 'bad_response' }],
  ['a 200 with no body', http(200, undefined), { kind: 'bad_response' }],
  [
    'output quoted by a parser',
    rejection('Failed to parse input at pos 3: BROKEN', {}, 500),
    { message: 'Failed to parse input at pos 3' },
  ],
])('%s', async (_, reply, expected) => {
  world.always(reply);
  expect(faultOf(await world.ask('openai'))).toMatchObject(expected);
  expect(world.server.requests).toHaveLength(1);
});

test("Groq's 400 for bad output is an unreadable reply of unknown cost", async () => {
  world.always(
    rejection('JSON does not match the schema', { code: 'json_validate_failed', failed_generation: 'BROKEN' }),
  );
  const result = await world.ask('openai');
  expect(result).toMatchObject({ fault: { kind: 'unreadable' }, tokens: { input: null, output: null } });
  expect(JSON.stringify(faultOf(result))).not.toContain('BROKEN');
  expect(world.server.requests).toHaveLength(1);
});

test('a rejected request costs nothing, and a cut-off one costs its tokens', async () => {
  world.always({ fault: 'rate_limit' });
  expect((await world.ask('openai')).tokens).toEqual({ input: 0, output: 0 });
  world.always({ fault: 'cut_off' });
  expect(await world.ask('openai')).toMatchObject({ tokens: { output: 200 }, text: expect.stringContaining('BROKEN') });
});

test.each(APIS)('%s: a server that is down is named by its URL', async (api) => {
  await world.server.close();
  expect(await world.ask(api)).toMatchObject({
    fault: { kind: 'network', message: expect.stringContaining(world.server.url) },
    tokens: { input: 0, output: 0 },
  });
});

test.each(APIS)('%s: a reply has a size limit', async (api) => {
  world.always({ text: 'a'.repeat(1_000_001) });
  const fault = faultOf(await world.ask(api, { format: undefined }));
  expect(fault).toMatchObject({ kind: 'bad_response', message: expect.stringContaining('limit') });
});

test('a body that never ends is cut at 64 MB', async () => {
  const blanks = Buffer.alloc(1 << 20, ' ');
  world.always({
    raw: (res) =>
      res
        .writeHead(200, { 'content-type': 'application/json' })
        .on('drain', () => res.write(blanks))
        .write(blanks),
  });
  expect(faultOf(await world.ask('openai'))?.message).toContain('64 MB');
});

test('a garbled line in the middle of a stream spoils the reply', async () => {
  const start = { message: { content: 'Do ' } };
  const end = { message: { content: 'buy.' }, done: true };
  world.always({
    raw: (res) => res.end(`${JSON.stringify(start)}\n{"message":{"content":"not \n${JSON.stringify(end)}\n`),
  });
  expect(faultOf(await world.ask('ollama', { format: undefined }))?.kind).toBe('bad_response');
  world.always({ raw: (res) => openStream(res).end(`data: {"BROKEN\n\n${event(delta({ content: 'buy.' }, 'stop'))}`) });
  expect(faultOf(await world.ask('openai', { format: undefined }))?.kind).toBe('bad_response');
});

test("Ollama's repeat guard, which ends a stream with no last record, is a loop", async () => {
  world.always({ raw: (res) => res.end(JSON.stringify({ message: { content: `{${' '.repeat(31)}` }, done: false })) });
  expect(faultOf(await world.ask('ollama'))?.kind).toBe('looping');
});
