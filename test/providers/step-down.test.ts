import { z } from 'zod';
import { fullSchema, plainSchema } from '../../providers/wire-schema';
import type { SeenRequest } from '../support/model-server';
import { faultOf, format, http, rejection, request, until, useModels } from './harness';

const world = useModels();
const bodies = () => world.server.requests.map(({ body }) => body);
const rungOf = ({ schema, body }: SeenRequest) => {
  if (schema) return JSON.stringify(schema).includes('"maximum"') ? 'full' : 'plain';
  return body.response_format || body.format ? 'object' : 'none';
};
const rungs = () => world.server.requests.map(rungOf);

test.each([
  ['Claude', 'openai', ['full'], rejection("For 'number' type, property 'maximum' is not supported")],
  [
    'DeepSeek',
    'openai',
    ['full', 'plain'],
    rejection('This response_format type is unavailable', { param: null }, 422),
  ],
  [
    'Gemini',
    'openai',
    ['full'],
    http(400, [{ error: { message: 'Bad response_schema', status: 'INVALID_ARGUMENT' } }]),
  ],
  ['Gemini, with no reason,', 'openai', ['full'], rejection('Request contains an invalid argument.')],
  ['LM Studio', 'openai', ['full', 'plain', 'object'], http(400, { error: "'response_format.type' is wrong" })],
  ['llama.cpp', 'openai', ['full'], rejection('Failed to parse grammar')],
  ['Ollama', 'ollama', ['full', 'plain'], http(500, { error: 'invalid JSON schema in format' })],
] as const)('a schema that %s rejects steps down once for each model', async (_, api, rejected, reply) => {
  world.server.script = (seen) => (rejected.some((rung) => rung === rungOf(seen)) ? reply : undefined);
  const accepted = ['full', 'plain', 'object', 'none'][rejected.length];
  for (const model of ['m', 'm', 'other']) {
    expect(await world.ask(api, { model })).toMatchObject({ ok: true, adjustments: [expect.any(String)] });
  }
  expect(rungs()).toEqual([...rejected, accepted, accepted, ...rejected, accepted]);
  for (const { messages } of world.server.requests) expect(messages).toEqual(request().messages);
});

test('a reply to a plainer schema is still held to the full one', async () => {
  world.server.script = (seen) => (rungOf(seen) === 'full' ? rejection('bad schema') : { json: { confidence: 7 } });
  expect(faultOf(await world.ask('openai'))).toMatchObject({
    kind: 'unreadable',
    message: expect.stringContaining('confidence'),
  });
});

test('steps that did not help are forgotten', async () => {
  world.always(rejection('The schema of this request is wrong'));
  expect(faultOf(await world.ask('openai'))?.kind).toBe('bad_request');
  world.always({});
  await world.ask('openai');
  expect(rungs()).toEqual(['full', 'plain', 'object', 'none', 'full']);
});

test('an unconstrained request sends no schema, that once', async () => {
  expect((await world.ask('ollama', { format: { ...format, unconstrained: true } })).ok).toBe(true);
  await world.ask('ollama');
  expect(rungs()).toEqual(['none', 'full']);
});

test('first requests do not wait for each other', async () => {
  const accepted = () => rungs().filter((rung) => rung === 'plain').length;
  world.server.script = async (seen) => {
    if (rungOf(seen) === 'full') return rejection('bad schema');
    await until(() => accepted() === 5);
  };
  const results = await Promise.all(Array.from({ length: 5 }, () => world.ask('openai')));
  expect(results.every(({ ok }) => ok)).toBe(true);
});

const options = { max_tokens: 99, temperature: 0, top_p: 0.9, seed: 4, think: 'low', keep_alive: '-1' } as const;

test('only what was set is sent', async () => {
  await world.ask('openai', { format: undefined });
  expect(Object.keys(bodies()[0]).sort()).toEqual(['max_tokens', 'messages', 'model', 'stream', 'stream_options']);
});

test('options reach each API under its own names', async () => {
  await world.ask('openai', { options, format: { ...format, name: 'a ruling!' } }, { require_parameters: true });
  await world.ask('ollama', { options });
  const sampling = { temperature: 0, top_p: 0.9, seed: 4 };
  expect(bodies()).toMatchObject([
    {
      ...sampling,
      max_tokens: 99,
      reasoning_effort: 'low',
      response_format: { json_schema: { name: 'a_ruling_', strict: true } },
      provider: { require_parameters: true },
    },
    { options: { ...sampling, num_predict: 99 }, think: 'low', keep_alive: -1 },
  ]);
});

test.each([
  ['temperature', 'openai', rejection('Only 1 is supported', { param: 'temperature', code: 'unsupported_value' })],
  ['top_p', 'openai', rejection('`temperature` and `top_p` cannot both be specified')],
  ['seed', 'openai', http(400, [{ error: { message: 'Unknown name "seed": Cannot find field.' } }])],
  [
    'seed',
    'openai',
    http(422, { message: { detail: [{ loc: ['body', 'seed'], msg: 'Extra input', input: 'stream' }] } }),
  ],
  ['reasoning_effort', 'openai', rejection('Unrecognized request argument: reasoning_effort')],
  ['stream_options', 'openai', rejection('Unknown field: stream_options')],
  ['stream', 'openai', rejection('response_format does not support streaming')],
  ['think', 'ollama', http(400, { error: '"m" does not support thinking' })],
] as const)('a rejected %s is left out from then on, and noted (%#)', async (field, api, reply) => {
  world.server.script = ({ body }) => (field in body ? reply : undefined);
  await world.ask(api, { options });
  expect(await world.ask(api, { options })).toMatchObject({ ok: true, adjustments: [expect.any(String)] });
  expect(bodies().map((body) => field in body)).toEqual([true, false, false]);
  expect(rungs()).toEqual(['full', 'full', 'full']);
});

test.each([
  ['openai', 'max_tokens', 'max_completion_tokens'],
  ['azure', 'max_completion_tokens', 'max_tokens'],
] as const)('%s: a rejected %s is renamed, and the two never go together', async (type, first, second) => {
  world.server.script = ({ body }) => (first in body ? rejection(`Unsupported parameter: '${first}'`) : undefined);
  await world.ask(type);
  await world.ask(type);
  expect(bodies().map((body) => [body[first], body[second]])).toEqual([
    [200, undefined],
    [undefined, 200],
    [undefined, 200],
  ]);
});

test('a cap is never dropped, nor renamed for being too high', async () => {
  world.always(rejection('max_tokens must be at most 100', { param: 'max_tokens' }));
  expect(faultOf(await world.ask('openai'))?.kind).toBe('bad_request');
  expect(bodies()).toHaveLength(1);
  world.always(rejection('max_tokens and max_completion_tokens are not supported'));
  expect(faultOf(await world.ask('openai'))?.kind).toBe('bad_request');
  expect(bodies()).toHaveLength(3);
});

describe('schemas on the wire', () => {
  const item = z.object({ pattern: z.string().regex(/a/).max(2000) }).meta({ id: 'item' });
  const schema = z.toJSONSchema(
    z.object({
      items: z.array(item).min(2).max(3),
      score: z.int().min(1).max(5).describe('How good.').nullable(),
      count: z.int().optional(),
      kind: z.literal('x'),
    }),
    { io: 'input' },
  );
  const wireItem = { type: 'object', required: ['pattern'], additionalProperties: false };

  test('the full one is strict, keeps ranges and counts, and loses what breaks grammars', () => {
    const full = fullSchema(schema);
    expect(full).toMatchObject({
      required: ['items', 'score', 'count', 'kind'],
      additionalProperties: false,
      properties: { items: { minItems: 2, maxItems: 3 }, score: { anyOf: [{ minimum: 1, maximum: 5 }, {}] } },
    });
    expect(full.$defs).toEqual({ item: { ...wireItem, properties: { pattern: { type: 'string' } } } });
    expect(JSON.stringify(full)).not.toMatch(/\$schema|9007199254740991/);
  });

  test('the plain one states its bounds in words', () => {
    expect(plainSchema(schema).properties).toEqual({
      items: {
        type: 'array',
        description: '(minItems 2, maxItems 3)',
        items: { ...wireItem, properties: { pattern: { type: 'string', description: '(maxLength 2000)' } } },
      },
      score: { type: 'integer', description: 'How good. (minimum 1, maximum 5)' },
      count: { type: 'integer' },
      kind: { type: 'string', enum: ['x'] },
    });
  });
});
