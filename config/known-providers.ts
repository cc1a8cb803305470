import { InputError } from '../domain/errors';
import type { ProviderEntry } from '../domain/models/provider';

interface HostedProvider {
  base_url: string;
  api_key_env: string;
  /** Seated when no model is configured. */
  model: string;
  /** Its fallback, where a free key's daily quota for one model is less than a debate. */
  spare?: string;
}

/** In the order in which their models are seated. */
export const HOSTED_PROVIDERS = {
  openai: hosted('https://api.openai.com/v1', 'OPENAI_API_KEY', 'gpt-5.4'),
  anthropic: hosted('https://api.anthropic.com/v1', 'ANTHROPIC_API_KEY', 'claude-sonnet-4-6'),
  gemini: hosted(
    'https://generativelanguage.googleapis.com/v1beta/openai',
    'GEMINI_API_KEY',
    'gemini-flash-latest',
    'gemini-flash-lite-latest',
  ),
  openrouter: hosted('https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY', 'openai/gpt-5.4'),
  deepseek: hosted('https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY', 'deepseek-flash'),
  // Free keys lack the large model.
  mistral: hosted('https://api.mistral.ai/v1', 'MISTRAL_API_KEY', 'mistral-medium-latest'),
  groq: hosted('https://api.groq.com/openai/v1', 'GROQ_API_KEY', 'openai/gpt-oss-120b'),
};

function hosted(base_url: string, api_key_env: string, model: string, spare?: string): HostedProvider {
  return { base_url, api_key_env, model, spare };
}

/** The providers that need no entry in a config. A cloud has an address only once its variables are set. */
export function knownProviders(env: NodeJS.ProcessEnv): Record<string, ProviderEntry> {
  const entries = Object.entries(HOSTED_PROVIDERS).map(([name, { model, spare, ...entry }]) => [name, entry] as const);
  const ollama = normaliseOllamaHost(env.OLLAMA_HOST);
  return {
    ...Object.fromEntries(entries),
    // Whoever sets this variable means their key for that server, and not for OpenAI.
    openai: {
      base_url: urlIn(env, 'OPENAI_BASE_URL') ?? HOSTED_PROVIDERS.openai.base_url,
      api_key_env: HOSTED_PROVIDERS.openai.api_key_env,
    },
    azure: azureIn(env),
    bedrock: bedrockIn(env),
    vertex: vertexIn(env),
    lmstudio: { base_url: 'http://127.0.0.1:1234/v1' },
    vllm: { base_url: 'http://127.0.0.1:8000/v1' },
    localai: { base_url: 'http://127.0.0.1:8080/v1' },
    llamacpp: { base_url: 'http://127.0.0.1:8080/v1' },
    ollama: { type: 'ollama', base_url: ollama, ...(ollama === OLLAMA_CLOUD && { api_key_env: 'OLLAMA_API_KEY' }) },
  };
}

const firstSet = (env: NodeJS.ProcessEnv, ...names: string[]): string | undefined =>
  names.find((name) => env[name]?.trim());
const firstValue = (env: NodeJS.ProcessEnv, ...names: string[]): string | undefined =>
  env[firstSet(env, ...names) ?? '']?.trim();

function azureIn(env: NodeJS.ProcessEnv): ProviderEntry {
  const api_version = firstValue(env, 'AZURE_OPENAI_API_VERSION', 'OPENAI_API_VERSION');
  return {
    type: 'azure',
    // The portal offers the whole address of a request for copying.
    base_url: urlIn(env, 'AZURE_OPENAI_ENDPOINT')?.replace(/\/chat\/completions(?=\?|$)/, ''),
    api_key_env:
      firstSet(env, 'AZURE_OPENAI_API_KEY', 'AZURE_OPENAI_KEY', 'AZURE_OPENAI_AD_TOKEN') ?? 'AZURE_OPENAI_API_KEY',
    ...(api_version && { api_version }),
    ...(firstSet(env, 'AZURE_CLIENT_ID', 'AZURE_TOKEN_CREDENTIALS') && { sign_in: 'azure' }),
  };
}

/** The deployment that Azure's variables name, if any does. */
export function azureDeployment(env: NodeJS.ProcessEnv, endpoint: string): string | undefined {
  const names = ['', 'CHAT_'].flatMap((chat) => ['', '_NAME'].map((end) => `AZURE_OPENAI_${chat}DEPLOYMENT${end}`));
  return /\/deployments\/([^/?]+)/.exec(endpoint)?.[1] ?? firstValue(env, ...names);
}

/** Other programs set these variables too, so one that cannot be part of an address is passed over. */
const asName = (value: string | undefined): string | undefined =>
  /^[a-z\d][a-z\d-]*$/.test(value ?? '') ? value : undefined;

function bedrockIn(env: NodeJS.ProcessEnv): ProviderEntry {
  const region = asName(firstValue(env, 'AWS_REGION', 'AWS_DEFAULT_REGION'));
  const base_url = region && `https://bedrock-runtime.${region}.amazonaws.com`;
  return { type: 'bedrock', base_url, api_key_env: 'AWS_BEARER_TOKEN_BEDROCK' };
}

/** The location has no default, since it decides where a brief is sent. */
function vertexIn(env: NodeJS.ProcessEnv): ProviderEntry {
  const project = asName(firstValue(env, 'GOOGLE_CLOUD_PROJECT', 'ANTHROPIC_VERTEX_PROJECT_ID'));
  const location = asName(firstValue(env, 'GOOGLE_CLOUD_LOCATION', 'CLOUD_ML_REGION'));
  if (!project || !location) return { type: 'vertex' };
  const host =
    location === 'global'
      ? 'aiplatform'
      : location.length === 2
        ? `aiplatform.${location}.rep`
        : `${location}-aiplatform`;
  return { type: 'vertex', base_url: `https://${host}.googleapis.com/v1/projects/${project}/locations/${location}` };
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
