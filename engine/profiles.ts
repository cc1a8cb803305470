import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { withDotEnv } from '../config/dotenv';
import { loadConfig } from '../config/load';
import { readJson, writeJson } from '../disk/json';
import type { Config, Profile, Profiles } from '../domain/config/config';
import { MootError } from '../domain/errors';
import type { Provider } from '../domain/models/provider';
import { seatDiscovered } from './own-profile';
import { enginePath } from './state';

const ID_PATTERN = /^[0-9a-f]{24}$/;

/** Of the config's path, and its providers and tools without their keys: a new key keeps the ID, and a new URL does not. */
function profileId({ path, providers, protocols, tools = [] }: Config): string {
  const sorted = (entries: object): [string, unknown][] =>
    Object.entries(entries)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1));
  const definitions = sorted(mapProviders(providers, withoutKey)).map(([name, value]) => [
    name,
    sorted(value as object),
  ]);
  return createHash('sha256')
    .update(
      JSON.stringify([
        path,
        definitions,
        ...(path === undefined && protocols ? [protocols] : []),
        ...tools.map(({ name, command, url, cwd }) => [name, command, url, cwd]),
      ]),
    )
    .digest('hex')
    .slice(0, 24);
}

/** The configs that commands have handed to the background worker. On disk they have no keys. */
export class ProfileStore implements Profiles {
  private readonly held = new Map<string, Config>();
  private own?: string;

  constructor(
    private readonly home: string,
    private readonly env: NodeJS.ProcessEnv,
    inherited: Profile[] = [],
  ) {
    for (const { id, config } of inherited) this.held.set(id, config);
    this.own = readJson<string>(this.file('latest'));
  }

  async get(id?: string): Promise<Profile> {
    if (id === undefined) return seatDiscovered(await this.latest());
    if (!this.held.has(id)) await this.restore(id);
    return { id, config: this.held.get(id) as Config };
  }

  latest(): Promise<Profile> {
    return this.get(this.own ?? '');
  }

  idOf(config: Config): string | undefined {
    const id = profileId(config);
    return this.held.has(id) ? id : undefined;
  }

  /** For the worker that takes over from this one. */
  all(): Profile[] {
    return [...this.held].map(([id, config]) => ({ id, config }));
  }

  hold(config: Config): string {
    const id = profileId(config);
    // A command from a shell that lacks a key must not take it from the debates that are open.
    const complete = this.fillMissingKeys(config);
    for (const [otherId, other] of this.held) this.held.set(otherId, preferKeysOf(complete, other));
    this.held.set(id, withHeldVariables(complete, this.held.get(id)));

    const ownPath = this.own && (this.held.get(this.own) ?? this.saved(this.own))?.path;
    if (config.path || !ownPath || !existsSync(ownPath)) this.own = id;
    return id;
  }

  save(id: string): void {
    const config = this.held.get(id) as Config;
    const webhooks = config.webhooks.map(({ secret, ...webhook }) => webhook);
    this.write(id, { ...config, webhooks, tools: undefined, providers: mapProviders(config.providers, withoutKey) });
    this.write('latest', this.own);
  }

  private async restore(id: string): Promise<void> {
    const saved = this.saved(id);
    if (!saved) {
      throw new MootError(`The engine in ${this.home} does not know this debate's providers. Use \`moot retry\`.`);
    }
    const env = saved.path ? withDotEnv(this.env, dirname(saved.path)) : this.env;
    const providers = mapProviders(saved.providers, (provider) => ({
      ...provider,
      api_key: (provider.api_key_env && env[provider.api_key_env]?.trim()) || undefined,
    }));
    // The file may be gone or broken by now. A key that only it held is then reported as missing by the call.
    const cwd = saved.path ? dirname(saved.path) : this.home;
    const current = await loadConfig({ path: saved.path, cwd, env }).catch(() => saved);
    // Tools come from the file alone, and only while they are the servers that the debate began with.
    const tools = profileId({ ...saved, tools: current.tools }) === id ? current.tools : [];
    const resolved = preferKeysOf(
      { ...current, path: saved.path },
      { ...saved, providers, tools, webhooks: (saved.path ? current : saved).webhooks },
    );
    if (!this.held.has(id)) this.held.set(id, this.preferHeldKeys(resolved));
  }

  private fillMissingKeys(config: Config): Config {
    const { providers: remembered } = this.preferHeldKeys(config);
    const providers = mapProviders(config.providers, (provider) =>
      provider.api_key_env && !provider.api_key ? (remembered[provider.name] ?? provider) : provider,
    );
    return { ...config, providers };
  }

  private preferHeldKeys(config: Config): Config {
    return [...this.held.values()].reduce((to, from) => preferKeysOf(from, to), config);
  }

  private saved(id: string): Config | undefined {
    // The ID comes from a workflow's input, which any Temporal client can write.
    return ID_PATTERN.test(id) ? readJson<Config>(this.file(id)) : undefined;
  }

  private write(name: string, value: unknown): void {
    if (JSON.stringify(readJson(this.file(name))) !== JSON.stringify(value)) writeJson(this.file(name), value);
  }

  private file(name: string): string {
    return enginePath(this.home, `profiles/${name}.json`);
  }
}

/** `to`, with each key that `from` has for the same provider of the same file. A key never moves to another URL. */
function preferKeysOf(from: Config, to: Config): Config {
  if (from.path !== to.path) return to;
  const identity = ({ type, base_url, api_key_env }: Provider): unknown => [type, base_url, api_key_env];
  const providers = mapProviders(to.providers, (provider) => {
    const source = from.providers[provider.name];
    if (!source || !isDeepStrictEqual(identity(source), identity(provider))) return provider;
    const { api_key, api_key_command, headers } = source;
    return {
      ...provider,
      ...(api_key && { api_key }),
      ...(provider.api_key_command && api_key_command?.length && { api_key_command }),
      ...(provider.headers && headers && !Object.values(headers).includes('') && { headers }),
    };
  });
  return { ...to, providers };
}

/** The same for the variables of tools. `held` has the same ID, and so the same servers in the same order. */
function withHeldVariables(config: Config, held: Config | undefined): Config {
  const tools = config.tools?.map((server, index) => ({
    ...server,
    variables: { ...held?.tools?.[index]?.variables, ...server.variables },
  }));
  return { ...config, tools };
}

/** A key command's arguments and the headers' values may be secrets too. Blanks show that the provider needs them. */
function withoutKey(provider: Provider): Provider {
  const { api_key_command, headers } = provider;
  return {
    ...provider,
    api_key: undefined,
    api_key_command: api_key_command && [],
    headers: headers && Object.fromEntries(Object.keys(headers).map((name) => [name, ''])),
  };
}

function mapProviders(providers: Config['providers'], change: (provider: Provider) => Provider): Config['providers'] {
  return Object.fromEntries(Object.entries(providers).map(([name, provider]) => [name, change(provider)]));
}
