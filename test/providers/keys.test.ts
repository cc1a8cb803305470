import { credentialHeaders } from '../../providers/keys/credentials';
import { createModels } from '../../providers/models';
import { APIS, faultOf, http, rejection, request, useModels } from './harness';

const world = useModels();
const KEY = 'sk-own-0123456789';
const seen = () => world.server.requests;

describe.each(APIS)('%s', (api) => {
  test('a provider gets its own key, or none, whatever the environment holds', async () => {
    const env = {
      OPENAI_API_KEY: 'foreign',
      OPENAI_ORG_ID: 'foreign',
      OPENAI_PROJECT_ID: 'foreign',
      OPENAI_CUSTOM_HEADERS: 'X-Token: foreign',
      OPENAI_BASE_URL: `${world.server.url}/foreign`,
    };
    const replaced = jest.replaceProperty(process, 'env', { ...process.env, ...env });
    const models = createModels(process.env);
    await models.complete(world.provider(api, { api_key: `${KEY}\n` }), request());
    await models.complete(world.provider(api), request());
    await models.close();
    replaced.restore();
    expect(seen().map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, undefined]);
    expect(JSON.stringify(seen())).not.toContain('foreign');
  });

  test('a missing key is named, with no request', async () => {
    const provider = world.provider(api, { api_key_env: 'GATEWAY_KEY' });
    const failed = { fault: { kind: 'auth', message: expect.stringContaining('GATEWAY_KEY') } };
    expect(await world.models.complete(provider, request())).toMatchObject(failed);
    expect(await world.models.check(provider, 'm')).toMatchObject(failed);
    expect(seen()).toEqual([]);
  });

  test('an error that echoes the key is scrubbed', async () => {
    world.always(rejection(`Wrong key: ${KEY}\u001b[2J`, {}, 401));
    expect(faultOf(await world.ask(api, {}, { api_key: KEY }))?.message).toBe('Wrong key: [key][2J');
  });

  test('a redirect to another origin is reported, not followed', async () => {
    const base_url = await world.serve((path) => http(307, {}, { location: world.server.url + path }));
    const fault = faultOf(await world.ask(api, {}, { base_url, api_key: KEY }));
    expect(fault).toMatchObject({ kind: 'bad_request', message: expect.stringContaining(world.server.url) });
    expect(seen()).toEqual([]);
  });
});

test('a redirect within the origin is followed, but not for ever', async () => {
  const moved = http(308, {}, { location: '/v2/chat/completions' });
  world.server.script = ({ path }) => (path.startsWith('/v1') ? moved : undefined);
  expect((await world.ask('openai')).ok).toBe(true);
  world.always(moved);
  expect(faultOf(await world.ask('openai'))?.kind).toBe('bad_request');
});

test('a key that cannot be a header is refused without being shown', async () => {
  const fault = faultOf(await world.ask('openai', {}, { api_key: `${KEY}\nmore` }));
  expect(fault?.kind).toBe('auth');
  expect(JSON.stringify(fault)).not.toContain(KEY);
});

test("OpenAI's organisation goes to OpenAI", () => {
  const provider = world.provider('openai', { base_url: 'https://api.openai.com/v1', api_key: KEY });
  expect(credentialHeaders(provider, { OPENAI_ORG_ID: 'org' })['openai-organization']).toBe('org');
});

test.each([
  ['', undefined, '/openai/deployments/m/chat/completions?api-version=2024-10-21'],
  ['/openai/', '2025-01-01', '/openai/deployments/m/chat/completions?api-version=2025-01-01'],
  ['/openai/deployments/d?api-version=x', undefined, '/openai/deployments/d/chat/completions?api-version=x'],
  ['/openai/v1', undefined, '/openai/v1/chat/completions'],
])('Azure at "%s" gets its path and its own key header', async (suffix, api_version, path) => {
  await world.ask('azure', {}, { base_url: world.server.url + suffix, api_version, api_key: KEY });
  expect(seen()).toMatchObject([{ path, headers: { 'api-key': KEY } }]);
  expect(seen()[0]!.headers.authorization).toBeUndefined();
});

test.each([
  ['', 'm'],
  ['/openai/deployments/d?api-version=x', 'd'],
])('a model that the API version of Azure at "%s" lacks is asked through the v1 API', async (suffix, model) => {
  world.server.script = ({ path }) =>
    path.includes('/v1/')
      ? undefined
      : rejection('Model o3 is enabled only for api versions 2024-12-01-preview and later');
  expect((await world.ask('azure', {}, { base_url: world.server.url + suffix })).ok).toBe(true);
  expect(seen()[1]).toMatchObject({ path: '/openai/v1/chat/completions', model });
});

describe('proxies', () => {
  async function askWith(env: NodeJS.ProcessEnv, base_url: string) {
    const models = createModels(env);
    const result = await models.complete(world.provider('openai', { base_url }), request());
    await models.close();
    return result;
  }

  test('HTTP_PROXY carries requests to other hosts', async () => {
    expect((await askWith({ HTTP_PROXY: world.server.url }, 'http://models.invalid/v1')).ok).toBe(true);
    expect(seen()[0]!.path).toBe('http://models.invalid/v1/chat/completions');
  });

  test('HTTPS_PROXY is asked for a tunnel', async () => {
    const proxy = await world.serve(() => ({}));
    const tunnels: unknown[] = [];
    world.others[0]!.on('connect', (req, socket) => {
      tunnels.push(req.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    const result = await askWith({ https_proxy: proxy }, 'https://models.invalid/v1');
    expect(tunnels).toEqual(['models.invalid:443']);
    expect(faultOf(result)).toMatchObject({ kind: 'network', message: expect.stringContaining('403') });
  });

  test('loopback goes direct', async () => {
    const proxy = await world.serve(() => http(502, {}));
    expect((await askWith({ HTTP_PROXY: proxy }, world.server.openaiUrl)).ok).toBe(true);
  });

  test('a proxy setting that is no URL is named', async () => {
    const result = await askWith({ HTTP_PROXY: 'not a url' }, 'http://models.invalid/v1');
    expect(faultOf(result)?.message).toContain('HTTP_PROXY');
  });
});
