import type { Provider, ProviderEntry } from '../domain/models/provider';
import { knownProviders, webUrl, withoutEndSlash } from './known-providers';
import { looksLikeSecret, type Report } from './yaml-problems';

/** The well-known providers and the config's own, with their keys. A missing key matters only once it is needed. */
export function resolveProviders(
  entries: Record<string, ProviderEntry>,
  env: NodeJS.ProcessEnv,
  report: Report,
): Record<string, Provider> {
  const known = new Map(Object.entries(knownProviders(env)));
  const merged = new Map(known);
  for (const [name, entry] of Object.entries(entries)) {
    const ollamaAddress = entry.type === 'ollama' && !entry.base_url ? known.get('ollama') : undefined;
    const provider = inherit(entry, ollamaAddress ?? known.get(name.toLowerCase()) ?? {});
    check(provider, env, (field, message) => report(['providers', name, ...field], message));
    merged.set(name, provider);
  }

  const providers: [string, Provider][] = [];
  for (const [name, { type = 'openai', base_url, api_key, ...rest }] of merged) {
    if (!base_url) continue;
    const key = api_key?.trim() || (rest.api_key_env && variable(env, rest.api_key_env));
    const url = type === 'ollama' ? withoutEndSlash(base_url).replace(/\/(v1|api)$/, '') : withoutEndSlash(base_url);
    providers.push([name, { ...rest, name, type, base_url: url, ...(key && { api_key: key }) }]);
  }
  return Object.fromEntries(providers);
}

function inherit(entry: ProviderEntry, { api_key_env, ...defaults }: ProviderEntry): ProviderEntry {
  const url = entry.base_url && withoutEndSlash(entry.base_url);
  const moved = url !== undefined && url !== defaults.base_url;
  // The usual key goes to the usual address only.
  const key = api_key_env && !moved && entry.api_key === undefined ? { api_key_env } : {};
  // Ollama and Azure both speak OpenAI's protocol under /v1.
  const type = url?.endsWith('/v1') ? { type: 'openai' as const } : {};
  return { ...defaults, ...key, ...type, ...entry };
}

function check({ base_url, api_key, api_key_env }: ProviderEntry, env: NodeJS.ProcessEnv, report: Report): void {
  if (!base_url) report([], 'add base_url, the address of this provider, such as https://llm.example.com/v1');
  else if (!webUrl(base_url))
    report(['base_url'], 'take the user name and password out of the URL, and use api_key_env');
  if (api_key && /^\$(\{\w+\}|[A-Z_][A-Z\d_]*)$/.test(api_key)) {
    report(['api_key'], "variables are not expanded here: put the variable's name, without the $, in api_key_env");
  }
  if (api_key_env && looksLikeSecret(api_key_env) && !variable(env, api_key_env)) {
    report(['api_key_env'], "this looks like a key: give a variable's name here, or move the key to api_key");
  }
}

function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  const names = Object.keys(env);
  const found = names.includes(name) ? name : names.find((other) => other.toUpperCase() === name.toUpperCase());
  return found && env[found]?.trim();
}
