import { InputError } from '../domain/errors';
import type { ProviderEntry } from '../domain/models/provider';

interface HostedProvider {
  base_url: string;
  api_key_env: string;
  /** Seated when no model is configured. */
  model: string;
}

/** In the order in which their models are seated. */
export const HOSTED_PROVIDERS = {
  openai: hosted('https://api.openai.com/v1', 'OPENAI_API_KEY', 'gpt-5.4'),
  anthropic: hosted('https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY', 'claude-sonnet-4-6'),
  gemini: hosted('https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY', 'gemini-flash-latest'),
  openrouter: hosted('https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', 'openai/gpt-5.4'),
  deepseek: hosted('https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY', 'deepseek-flash'),
  mistral: hosted('https://api.mistral.ai/v1', 'MISTRAL_API_KEY', 'mistral-large-latest'),
  groq: hosted('https://api.groq.com/openai/v1', 'GROQ_API_KEY', 'openai/gpt-oss-120b'),
};

function hosted(base_url: string, api_key_env: string, model: string): HostedProvider {
  return { base_url, api_key_env, model };
}

/** The providers that need no entry in a config. Azure has an address only once its variable is set. */
export function knownProviders(env: NodeJS.ProcessEnv): Record<string, ProviderEntry> {
  const entries = Object.entries(HOSTED_PROVIDERS).map(([name, { model, ...entry }]) => [name, entry] as const);
  const ollama = normaliseOllamaHost(env.OLLAMA_HOST);
  return {
    ...Object.fromEntries(entries),
    // Whoever sets this variable means their key for that server, and not for OpenAI.
    openai: {
      base_url: urlIn(env, 'OPENAI_BASE_URL') ?? HOSTED_PROVIDERS.openai.base_url,
      api_key_env: HOSTED_PROVIDERS.openai.api_key_env,
    },
    azure: {
      type: 'azure',
      base_url: urlIn(env, 'AZURE_OPENAI_ENDPOINT'),
      api_key_env: 'AZURE_OPENAI_API_KEY',
      ...(env.OPENAI_API_VERSION && { api_version: env.OPENAI_API_VERSION }),
    },
    lmstudio: { base_url: 'http://127.0.0.1:1234/v1' },
    vllm: { base_url: 'http://127.0.0.1:8000/v1' },
    localai: { base_url: 'http://127.0.0.1:8080/v1' },
    llamacpp: { base_url: 'http://127.0.0.1:8080/v1' },
    ollama: { type: 'ollama', base_url: ollama, ...(ollama === OLLAMA_CLOUD && { api_key_env: 'OLLAMA_API_KEY' }) },
  };
}

const OLLAMA_CLOUD = 'https://ollama.com';
const LOOPBACK: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };

/** The URL that a value of OLLAMA_HOST stands for, by the rules of Ollama's own command line. */
export function normaliseOllamaHost(host: string | undefined): string {
  const written = (host ?? '').trim().replace(/^(["'])(.*)\1$/, '$2');
  const [, scheme, authority = '', path = ''] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(written.trim()) ?? [];
  if (!scheme && authority === 'ollama.com') return OLLAMA_CLOUD;

  let address = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(authority) ? `[${authority}]` : authority;
  if (address === '' || address.startsWith(':')) address = `127.0.0.1${address}`;
  if (!scheme && !/:\d+$/.test(address)) address += ':11434';
  const url = webUrl(`${scheme ?? 'http'}://${address}${path}`);
  if (!url) throw new InputError('OLLAMA_HOST is not an address: set it like 127.0.0.1:11434 or https://host');
  // A server listens on every interface; a client has to pick one.
  url.hostname = LOOPBACK[url.hostname] ?? url.hostname;
  return url.origin + withoutEndSlash(url.pathname).replace(/\/(v1|api)$/, '');
}

export function withoutEndSlash(url: string): string {
  return url.replace(/(?<!\/)\/+$/, '');
}

/** A URL that a request can go to. `fetch` refuses one with a password, and prints it. */
export function webUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

function urlIn(env: NodeJS.ProcessEnv, variable: string): string | undefined {
  const value = env[variable]?.trim();
  if (!value) return undefined;
  if (!webUrl(value))
    throw new InputError(`${variable}: expected a URL that starts with http:// or https://, with no password`);
  return withoutEndSlash(value);
}
