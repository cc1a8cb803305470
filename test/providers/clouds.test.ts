import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { discoverModels } from '../../config/discover';
import { configFromObject } from '../../config/load';
import { lookUpModel } from '../../providers/catalogue';
import { createModels } from '../../providers/models';
import { faultOf, http, rejection, request, useModels } from './harness';

const world = useModels();
let dir: string;
beforeEach(() => void (dir = mkdtempSync(join(tmpdir(), 'moot-'))));
afterEach(() => rmSync(dir, { recursive: true }));

const configOf = (env: NodeJS.ProcessEnv, providers = {}) => configFromObject({ providers }, { baseDir: dir, env });
const jwt = (claims: object) => `eyJhbGciOiJub25lIn0.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.x`;
const last = () => world.server.requests.at(-1)!;

/** The SDKs get only this environment, in which every source of credentials is a file or a server of the test's. */
async function askWith(env: NodeJS.ProcessEnv, entry: object, model: string) {
  const sealed = {
    HOME: dir,
    PATH: `${dir}:${dirname(process.execPath)}`,
    AZURE_TOKEN_CREDENTIALS: 'AzureCliCredential',
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    GCE_METADATA_HOST: new URL(world.server.url).host,
  };
  const models = createModels({ ...sealed, ...env });
  return models.complete(configOf({}, { p: entry }).providers.p!, request({ model })).finally(() => models.close());
}

describe('Azure', () => {
  const azure = (env: NodeJS.ProcessEnv) =>
    configOf({ OLLAMA_HOST: world.server.url, AZURE_OPENAI_API_KEY: 'secret', ...env });

  test('is seated from its variables, or from the address that the portal gives', async () => {
    const named = azure({ AZURE_OPENAI_ENDPOINT: world.server.url, AZURE_OPENAI_DEPLOYMENT_NAME: 'prod' });
    expect(await discoverModels(named)).toEqual(['azure/prod']);

    const path = '/openai/deployments/pasted/chat/completions?api-version=2025-01-01-preview';
    const pasted = azure({ AZURE_OPENAI_ENDPOINT: world.server.url + path });
    expect(await discoverModels(pasted)).toEqual(['azure/pasted']);
    await world.models.complete(pasted.providers.azure!, request({ model: 'pasted' }));
    expect(last()).toMatchObject({ path, headers: { 'api-key': 'secret' } });
  });

  test('with no deployment named, its best one for chat is seated', async () => {
    const data = ['text-embedding-3-large', 'gpt-4o', 'gpt-5-mini', 'gpt-5'].map((model) => ({
      id: `our-${model}`,
      model,
    }));
    expect(
      await discoverModels(azure({ AZURE_OPENAI_ENDPOINT: await world.serve(() => http(200, { data })) })),
    ).toEqual(['azure/our-gpt-5']);
  });

  test("Entra's token goes as a bearer's, and a failed sign-in says how to mend it", async () => {
    const entry = { type: 'azure', base_url: world.server.url, sign_in: 'azure' };
    expect(faultOf(await askWith({}, entry, 'prod'))).toMatchObject({
      kind: 'auth',
      mend: expect.stringContaining('az login'),
    });

    const accessToken = jwt({ aud: 'cognitiveservices' });
    const answer = JSON.stringify({ accessToken, expires_on: 9e9 });
    writeFileSync(join(dir, 'az'), `#!/bin/sh\necho "$@" > "${dir}/asked"\necho '${answer}'`, { mode: 0o755 });
    expect((await askWith({}, entry, 'prod')).ok).toBe(true);
    expect(readFileSync(join(dir, 'asked'), 'utf8')).toContain('https://cognitiveservices.azure.com');
    expect([last().headers.authorization, last().headers['api-key']]).toEqual([`Bearer ${accessToken}`, undefined]);
  });
});

test('Bedrock and Vertex take their addresses from their usual variables', () => {
  const { bedrock, vertex } = configOf({
    AWS_REGION: 'eu-west-2',
    GOOGLE_CLOUD_PROJECT: 'acme',
    GOOGLE_CLOUD_LOCATION: 'europe-west4',
  }).providers;
  expect(bedrock).toMatchObject({ base_url: 'https://bedrock-runtime.eu-west-2.amazonaws.com', sign_in: 'aws' });
  expect(vertex).toMatchObject({
    base_url: 'https://europe-west4-aiplatform.googleapis.com/v1/projects/acme/locations/europe-west4',
    sign_in: 'google',
  });
  expect(
    Object.keys(configOf({ AWS_REGION: 'x.example.com/', GOOGLE_CLOUD_PROJECT: 'acme' }).providers).join(),
  ).not.toMatch(/bedrock|vertex/);
});

test("Bedrock signs in with AWS's credentials, from .env too, and gives each model its protocol", async () => {
  writeFileSync(join(dir, '.env'), 'AWS_ACCESS_KEY_ID=AKIDTEST\nAWS_SECRET_ACCESS_KEY=secret\nAWS_REGION=eu-west-2');
  const entry = { type: 'bedrock', base_url: world.server.url };
  expect((await askWith({}, entry, 'eu.anthropic.claude-sonnet-4-6')).ok).toBe(true);
  expect(last().path).toBe('/anthropic/v1/messages');
  const token = String(last().headers['x-api-key']).replace('bedrock-api-key-', '');
  expect(Buffer.from(token, 'base64').toString()).toMatch(/AKIDTEST%2F\d+%2Feu-west-2%2Fbedrock/);

  await world.ask('bedrock', { model: 'openai.gpt-oss-120b-1:0' }, { api_key: 'secret' });
  expect(last()).toMatchObject({ path: '/openai/v1/chat/completions', headers: { authorization: 'Bearer secret' } });
});

test("Vertex signs in with Google's credentials, and gives each model its protocol", async () => {
  const token_url = await world.serve(() => http(200, { access_token: 'ya29.token', expires_in: 3600 }));
  const account = {
    type: 'external_account',
    audience: 'test',
    subject_token_type: 'jwt',
    token_url,
    credential_source: { file: join(dir, 'subject') },
  };
  writeFileSync(join(dir, 'subject'), 'subject');
  writeFileSync(join(dir, 'account.json'), JSON.stringify(account));
  const env = { GOOGLE_APPLICATION_CREDENTIALS: join(dir, 'account.json'), GOOGLE_CLOUD_PROJECT: 'acme' };

  expect((await askWith(env, { type: 'vertex', base_url: world.server.url }, 'claude-haiku-4-5@20251001')).ok).toBe(
    true,
  );
  expect(last()).toMatchObject({
    path: '/publishers/anthropic/models/claude-haiku-4-5@20251001:streamRawPredict',
    headers: { authorization: 'Bearer ya29.token' },
  });
  await world.ask('vertex', { model: 'gemini-2.5-pro' }, { api_key: 'secret' });
  expect(last()).toMatchObject({ path: '/endpoints/openapi/chat/completions', model: 'google/gemini-2.5-pro' });
});

describe('api_key_command', () => {
  /** Prints the file `key`, and notes each run. */
  const printing = (...args: string[]) => ({
    command_dir: dir,
    api_key_command: [
      process.execPath,
      '-e',
      'fs.appendFileSync("runs", process.argv[1] + "\\n"); console.log(fs.readFileSync("key", "utf8"))',
      ...args,
    ],
  });
  const setKey = (key: string) => writeFileSync(join(dir, 'key'), (world.server.key = key));
  const runs = () => readFileSync(join(dir, 'runs'), 'utf8').trim().split('\n');

  test('runs once for all requests, with no shell, and again when the key is turned away or expires', async () => {
    const ask = async () =>
      (await Promise.all([1, 2, 3].map(() => world.ask('openai', {}, printing('$HOME; *'))))).map(({ ok }) => ok);
    setKey('first');
    expect([await ask(), runs()]).toEqual([[true, true, true], ['$HOME; *']]);
    setKey(jwt({ exp: Date.now() / 1000 + 30 }));
    expect(await ask()).toEqual([true, true, true]);

    setKey('third');
    const sent = world.server.requests.length;
    expect([await ask(), world.server.requests.length - sent]).toEqual([[true, true, true], 3]);
  });

  test('a failure shows neither its arguments nor its output', async () => {
    const fault = faultOf(await world.ask('openai', {}, printing('SECRET')));
    expect(fault).toMatchObject({ kind: 'auth', message: expect.stringContaining('exit code 1') });
    expect(JSON.stringify(fault)).not.toMatch(/SECRET|ENOENT/);
    expect(faultOf(await world.ask('openai', {}, { api_key_command: [join(dir, 'absent')] }))?.message).toContain(
      'was not found',
    );
  });

  test('its key and the headers are sent, and hidden where an error echoes them', async () => {
    setKey('from-command');
    world.always(rejection('No access for from-command with gateway-secret'));
    const fault = faultOf(
      await world.ask('openai', {}, { ...printing('x'), headers: { 'X-Token': 'Token gateway-secret' } }),
    );
    expect(last().headers['x-token']).toBe('Token gateway-secret');
    expect(fault?.message).toBe('No access for [key] with [key]');
  });

  test.each([
    [{ api_key_command: 'vault read key' }, 'as a list'],
    [{ api_key_command: ['vault'], api_key_env: 'KEY' }, 'two sources'],
    [{ headers: { 'X-Team': 'a\r\nb: c' } }, 'one line'],
    [{ headers: { Host: 'other' } }, 'belong to the connection'],
  ])('%j is refused', (entry, words) => {
    expect(() => configOf({}, { p: { base_url: world.server.url, ...entry } })).toThrow(words);
  });
});

test('the catalogue goes by the address, and has the prices of every default model', async () => {
  const keys = Object.fromEntries(
    ['OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENROUTER', 'DEEPSEEK', 'MISTRAL', 'GROQ'].map((name) => [
      `${name}_API_KEY`,
      'k',
    ]),
  );
  const config = configOf({ ...keys, OLLAMA_HOST: world.server.url });
  const unpriced = [];
  for (const id of await discoverModels(config)) {
    const [name, ...model] = id.split('/');
    if (!(await lookUpModel(config.providers[name!]!, model.join('/'))).price?.input) unpriced.push(id);
  }
  expect(unpriced).toEqual([]);
  expect(await lookUpModel(config.providers.openai!, 'gpt-5.4')).toMatchObject({
    context_tokens: expect.any(Number),
    price: { cached: expect.any(Number), long: { above: 272_000 }, as_of: expect.any(String) },
  });
  expect(
    await lookUpModel({ name: 'openai', type: 'openai', base_url: 'https://llm.example.com/v1' }, 'gpt-5.4'),
  ).toEqual({});
});
