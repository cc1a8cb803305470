import type { Provider, ProviderEntry } from '../domain/models/provider';
import { azureDeployment, knownProviders, webUrl, withoutEndSlash } from './known-providers';
import { looksLikeSecret, type Report } from './yaml/problems';

const CLOUD_OF: Record<string, ProviderEntry['sign_in']> = { bedrock: 'aws', vertex: 'google' };

/** The well-known providers and the config's own, with their keys. A missing key matters only once it is needed. */
export function resolveProviders(
  entries: Record<string, ProviderEntry>,
  { env, baseDir }: { env: NodeJS.ProcessEnv; baseDir: string },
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
    // A key that the config asks for by name must be there: its absence is no reason to sign in.
    const sign_in = rest.sign_in ?? (entries[name]?.api_key_env ? undefined : CLOUD_OF[type]);
    const deployment = name === 'azure' && azureDeployment(env, url);
    const found = {
      ...(key && { api_key: key }),
      ...(sign_in && { sign_in }),
      ...((sign_in || rest.api_key_command) && { command_dir: baseDir }),
      ...(deployment && { deployment }),
    };
    providers.push([name, { ...rest, name, type, base_url: url, ...found }]);
  }
  return Object.fromEntries(providers);
}

function inherit(entry: ProviderEntry, { api_key_env, sign_in, ...defaults }: ProviderEntry): ProviderEntry {
  const url = entry.base_url && withoutEndSlash(entry.base_url);
  const moved = url !== undefined && url !== defaults.base_url;
  // The usual key goes to the usual address only.
  const hasOwn = [entry.api_key, entry.api_key_command, entry.sign_in].some((key) => key !== undefined);
  const key = moved || hasOwn ? {} : { ...(api_key_env && { api_key_env }), ...(sign_in && { sign_in }) };
  // Ollama and Azure both speak OpenAI's protocol under /v1.
  const type = url?.endsWith('/v1') ? { type: 'openai' as const } : {};
  return { ...defaults, ...key, ...type, ...entry };
}

function check(entry: ProviderEntry, env: NodeJS.ProcessEnv, report: Report): void {
  const { base_url, api_key, api_key_env, api_key_command, sign_in } = entry;
  if (api_key_command && (api_key || api_key_env || sign_in))
    report(['api_key_command'], 'the key has two sources: take out this, or api_key, api_key_env and sign_in');
  if (api_key_command && /^$|^[^/\\]*\s/.test(api_key_command[0] ?? ''))
    report(
      ['api_key_command'],
      'no shell runs this: give the program and its arguments as a list, such as [vault, read, key]',
    );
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
