import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../config/load';
import { MootError } from '../../domain/errors';
import { singleProfile } from '../../engine/own-profile';
import { ProfileStore } from '../../engine/profiles';
import { scratch, serve } from './support';

function project() {
  const cwd = scratch();
  const home = join(cwd, '.moot');
  const store = new ProfileStore(home, {});
  async function command(gateway: object, env = {}) {
    writeFileSync(join(cwd, 'moot.yaml'), JSON.stringify({ providers: { gateway }, seats: { default: 'gateway/m' } }));
    const id = store.hold(await loadConfig({ cwd, env }));
    store.save(id);
    return id;
  }
  return { cwd, home, store, command };
}
const gatewayOf = async (store: ProfileStore, id?: string) => (await store.get(id)).config.providers.gateway;
const first = { base_url: 'https://first.example/v1', api_key_env: 'GATEWAY_KEY' };
const second = { ...first, base_url: 'https://second.example/v1' };

it('gives a changed key to open debates, even after other changes to the provider', async () => {
  const { store, command } = project();
  const id = await command(first, { GATEWAY_KEY: 'old' });
  expect(await command(first, { GATEWAY_KEY: 'new' })).toBe(id);
  expect((await gatewayOf(store, id)).api_key).toBe('new');

  await command({ ...first, max_concurrent: 2 }, { GATEWAY_KEY: 'newer' });
  expect((await gatewayOf(store, id)).api_key).toBe('newer');
});

it('never redirects an open debate, nor hands it the key of the new URL', async () => {
  const { store, command } = project();
  const id = await command(first, { GATEWAY_KEY: 'one' });
  await command(second, { GATEWAY_KEY: 'two' });

  expect(await gatewayOf(store, id)).toMatchObject({ base_url: first.base_url, api_key: 'one' });
  expect(await gatewayOf(store)).toMatchObject({ base_url: second.base_url, api_key: 'two' });
});

it('keeps a key that a later shell lacks, but not one that was taken out of the file', async () => {
  const { store, command } = project();
  await command(first, { GATEWAY_KEY: 'kept' });
  expect((await gatewayOf(store, await command(first))).api_key).toBe('kept');

  await command({ base_url: first.base_url, api_key: 'inline' });
  expect((await gatewayOf(store, await command({ base_url: first.base_url }))).api_key).toBeUndefined();
});

it('writes no key, and finds each again after a restart', async () => {
  const { cwd, home, command } = project();
  const named = await command(first, { GATEWAY_KEY: 'secret-1' });
  const inline = await command({ base_url: second.base_url, api_key: 'secret-2' });
  const folder = join(home, 'engine/profiles');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(stored.join()).toContain(first.base_url);
  expect(stored.join()).not.toContain('secret');

  const restarted = (env = {}) => new ProfileStore(home, env);
  expect((await gatewayOf(restarted(), inline)).api_key).toBe('secret-2');
  expect((await gatewayOf(restarted(), named)).api_key).toBeUndefined();
  expect((await gatewayOf(restarted({ GATEWAY_KEY: 'exported' }), named)).api_key).toBe('exported');

  writeFileSync(join(cwd, '.env'), 'GATEWAY_KEY=beside');
  rmSync(join(cwd, 'moot.yaml'));
  expect(await gatewayOf(restarted(), named)).toMatchObject({ base_url: first.base_url, api_key: 'beside' });
});

it('serves plain Temporal clients with the latest config file, whatever ran since without one', async () => {
  const { store, command } = project();
  const id = await command(first);
  store.hold(await loadConfig({ cwd: scratch(), env: {} }));
  expect((await store.get()).id).toBe(id);
});

it('refuses an ID that it does not know, or that is a path', async () => {
  const { store, command } = project();
  const id = await command(first);
  for (const unknown of ['0'.repeat(24), `../profiles/${id}`, 'latest']) {
    await expect(store.get(unknown)).rejects.toThrow(MootError);
  }
});

it("seats the models that it finds when the worker's own config has none", async () => {
  const OLLAMA_HOST = await serve((_, response) => response.end('{"models":[{"name":"found:1b"}]}'));
  const { config } = await singleProfile(await loadConfig({ cwd: scratch(), env: { OLLAMA_HOST } })).get();
  expect(config.settings.seats.default.model).toEqual(['ollama/found:1b']);
});

it('leaves the seats to the router when the config describes models', async () => {
  const OLLAMA_HOST = await serve((_, response) => response.end('{"models":[{"name":"found:1b"}]}'));
  const cwd = scratch();
  writeFileSync(join(cwd, 'moot.yaml'), 'models: { openai/routed: { tier: 1 } }');
  const { config } = await singleProfile(await loadConfig({ cwd, env: { OLLAMA_HOST } })).get();
  expect(config.settings.seats).toEqual({});
});

it("keeps a provider's headers and key command off the disk, and finds them again after a restart", async () => {
  const { home, command } = project();
  const secrets = { api_key_command: ['vault', '--token=SECRET'], headers: { 'X-Token': 'SECRET' } };
  const id = await command({ base_url: first.base_url, ...secrets });

  const files = readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'));
  const saved = files.map((name) => readFileSync(join(home, name), 'utf8')).join();
  expect(saved).toContain('X-Token');
  expect(saved).not.toContain('SECRET');
  expect(await gatewayOf(new ProfileStore(home, {}), id)).toMatchObject(secrets);
});

it("keeps an open debate's tools and their variables off the disk, and never swaps them for others", async () => {
  const { cwd, home, store } = project();
  const command = async (url: string, env = {}) => {
    writeFileSync(
      join(cwd, 'moot.yaml'),
      JSON.stringify({ tools: { crm: { url, api_key_env: 'CRM', allow: ['find'] } } }),
    );
    const id = store.hold(await loadConfig({ cwd, env }));
    store.save(id);
    return id;
  };
  const toolsOf = async (from: ProfileStore) => (await from.get(id)).config.tools;
  const id = await command('https://first.example/mcp', { CRM: 'secret' });
  expect(await command('https://first.example/mcp')).toBe(id);
  expect(await toolsOf(store)).toMatchObject([{ variables: { CRM: 'secret' } }]);
  expect(readFileSync(join(home, 'engine/profiles', `${id}.json`), 'utf8')).not.toMatch(/secret|first\.example/);
  expect(await toolsOf(new ProfileStore(home, { CRM: 'again' }))).toMatchObject([{ variables: { CRM: 'again' } }]);

  await command('https://second.example/mcp');
  expect(await toolsOf(store)).toMatchObject([{ url: 'https://first.example/mcp' }]);
  expect(await toolsOf(new ProfileStore(home, {}))).toEqual([]);
});
