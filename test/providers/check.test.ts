import { APIS, http, rejection, useModels } from './harness';

const world = useModels();

describe.each(APIS)('%s', (api) => {
  test('finds a model that is there, and one that is not, without generating', async () => {
    world.server.models = ['here'];
    expect((await world.models.check(world.provider(api), 'here')).ok).toBe(true);
    expect(await world.models.check(world.provider(api), 'gone')).toMatchObject({
      fault: { kind: 'model_missing', mend: expect.stringContaining(api === 'ollama' ? 'ollama pull gone' : 'gone') },
    });
    expect(world.server.requests).toEqual([]);
  });

  test('finds a bad key', async () => {
    world.server.key = 'right';
    expect((await world.models.check(world.provider(api, { api_key: 'right' }), 'm')).ok).toBe(true);
    expect(await world.models.check(world.provider(api, { api_key: 'wrong' }), 'm')).toMatchObject({
      fault: { kind: 'auth', status: 401 },
    });
  });

  test('names the URL of a server that is down', async () => {
    await world.server.close();
    expect(await world.models.check(world.provider(api), 'm')).toMatchObject({
      fault: { kind: 'network', message: expect.stringContaining(world.server.url) },
    });
  });

  test.each([
    ['no lookups', rejection('Not found', {}, 404)],
    ['a passing error', rejection('Busy', {}, 503)],
    ['an unknown shape', http(200, { hello: 1 })],
    ['a key that may not list', rejection('Missing scopes: api.model.read', {}, 401)],
  ])('passes a server with %s', async (_, reply) => {
    const base_url = await world.serve(() => reply);
    expect((await world.models.check(world.provider(api, { base_url }), 'm')).ok).toBe(true);
  });
});

test('gives up on a server that never answers', async () => {
  const base_url = await world.serve(() => ({}));
  expect(await world.models.check(world.provider('openai', { base_url }), 'm')).toMatchObject({
    fault: { kind: 'network' },
  });
});

test("gives an Ollama model's digest, and the window that it will get", async () => {
  world.server.models = ['m'];
  const digest = Buffer.from('m:latest').toString('hex');
  expect(await world.models.check(world.provider('ollama'), 'm')).toEqual({ ok: true, digest, contextTokens: 16_384 });
  const base_url = await world.serve(() => http(200, { parameters: 'stop "x"\nnum_ctx   40000' }));
  expect(await world.models.check(world.provider('ollama', { base_url }), 'm')).toEqual({
    ok: true,
    contextTokens: 40_000,
  });
});

test.each([
  ['gemini-pro', { data: [{ id: 'models/gemini-pro' }] }],
  ['sonnet', { data: [{ id: 'sonnet-20250929' }] }],
  ['qwen', { data: [{ id: 'qwen:latest' }] }],
  ['a/b:nitro', { data: [{ id: 'a/b' }] }],
  ['anything', { data: [{ id: 'model.gguf', owned_by: 'llamacpp' }] }],
  ['anything', { data: [{ id: 'openai/*' }] }],
  ['anything', { data: [{ id: 'first-page' }], has_more: true }],
  ['anything', { data: [] }],
  ['alias', { data: [{ id: 'real' }] }],
])('passes %s on the list %j', async (model, list) => {
  const base_url = await world.serve((path) => {
    if (path === '/models/alias') return http(200, { id: 'real' });
    return path === '/models' ? http(200, list) : http(404, {});
  });
  expect((await world.models.check(world.provider('openai', { base_url }), model)).ok).toBe(true);
});

test("passes an Azure deployment, which is not in Azure's list", async () => {
  world.server.models = ['gpt-4.1'];
  expect((await world.models.check(world.provider('azure'), 'my-deployment')).ok).toBe(true);
});

test('a gateway can say that its list is not whole', async () => {
  world.server.models = ['here'];
  expect((await world.models.check(world.provider('openai', { lists_all_models: false }), 'unlisted')).ok).toBe(true);
});

test.each<[string, object, Record<string, object>?]>([
  ['OpenRouter', { context_length: 9000 }],
  ['vLLM', { max_model_len: 9000 }],
  ['Groq', { context_window: 9000 }],
  ['Mistral', { max_context_length: 9000 }],
  ['a new llama.cpp', { id: 'a.gguf', owned_by: 'llamacpp', meta: { n_ctx: 9000, n_ctx_train: 131_072 } }],
  [
    'an older llama.cpp',
    { id: 'a.gguf', owned_by: 'llamacpp', meta: { n_ctx_train: 131_072 } },
    { '/props': { default_generation_settings: { n_ctx: 9000 } } },
  ],
  [
    'LM Studio',
    { owned_by: 'organization_owner' },
    { '/api/v0/models': { data: [{ id: 'm', max_context_length: 131_072, loaded_context_length: 9000 }] } },
  ],
  [
    "OpenRouter's embeddings",
    { id: 'chat' },
    { '/v1/embeddings/models': { data: [{ id: 'm', context_length: 9000 }] } },
  ],
])('reads the window from %s', async (...[, listed, others]) => {
  const pages: Record<string, object> = { '/v1/models': { data: [{ id: 'm', ...listed }] }, ...others };
  const url = await world.serve((path) => {
    const page = pages[path.split('?')[0]!];
    return http(page ? 200 : 404, page ?? {});
  });
  const check = await world.models.check(world.provider('openai', { base_url: `${url}/v1` }), 'm');
  expect(check).toEqual({ ok: true, contextTokens: 9000 });
});

test("OpenRouter's daily quota is read for a free model", async () => {
  const key = { data: { free_model_daily_requests: { used: 38, limit: 50, remaining: 12 } } };
  const base_url = await world.serve((path) => http(200, path === '/key' ? key : { data: [] }));
  const check = (model: string) => world.models.check(world.provider('openai', { base_url }), model);
  expect(await check('m:free')).toMatchObject({ limits: { requests_per_day: 50, requests_left_today: 12 } });
  expect(await check('m')).toEqual({ ok: true });
});
