import { z } from 'zod';
import type { Config } from '../domain/config/config';
import { fetchesKey, type Provider } from '../domain/models/provider';
import { modelIdSchema, type Settings } from '../domain/config/settings';
import { HOSTED_PROVIDERS } from './known-providers';

export const NO_MODEL_HELP = [
  'No model is configured, and none was found. Do one of these:',
  '  - set a key such as OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY (a .env file works);',
  '  - for Azure, set AZURE_OPENAI_DEPLOYMENT beside AZURE_OPENAI_ENDPOINT and its key;',
  '  - start Ollama and pull a chat model: ollama pull qwen3:8b',
  '  - add --local to moot run, which sets up a small model on this machine;',
  '  - name a model with -m PROVIDER/MODEL, or under seats in moot.yaml.',
].join('\n');

export const MAX_SEATED = 3;
const OLLAMA_WAIT_MS = 900;
const AZURE_WAIT_MS = 4000;
const SCALE: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12 };

const ollamaModelSchema = z.object({
  name: z.string(),
  size: z.number().catch(0),
  remote_host: z.string().nullish(),
  capabilities: z.array(z.string()).nullish(),
  details: z
    .object({ family: z.string().catch(''), parameter_size: z.string().catch('') })
    .catch({ family: '', parameter_size: '' }),
});
type OllamaModel = z.infer<typeof ollamaModelSchema>;

/** The models to seat when none is configured, best first: one for each key that is set, then Ollama's. */
export async function discoverModels({ providers }: Config): Promise<string[]> {
  // "sk-..." is what an example .env holds.
  const hasKey = (name: string): boolean => providers[name]?.api_key?.endsWith('...') === false;
  const keyed = Object.entries(HOSTED_PROVIDERS).filter(([name]) => hasKey(name));
  const { azure, ollama } = providers;
  const [deployments, local] = await Promise.all([
    azure && (hasKey('azure') || fetchesKey(azure)) ? azureDeployments(azure) : [],
    ollama ? ollamaModels(ollama) : [],
  ]);
  const hosted = [
    ...keyed.map(([name, { model }]) => `${name}/${model}`),
    ...deployments.slice(0, 1).map((name) => `azure/${name}`),
    ...keyed.flatMap(([name, { spare }]) => (spare ? `${name}/${spare}` : [])),
  ];
  const ids = local
    .filter(chatsLocally)
    .sort((a, b) => parametersOf(b) - parametersOf(a) || a.name.localeCompare(b.name))
    .map(({ name }) => `ollama/${name.replace(/:latest$/, '')}`);
  return [...hosted, ...ids].filter((id) => modelIdSchema.safeParse(id).success);
}

/** The best model takes every seat but the second judge's. The others are its fallbacks. */
export function withDiscovered(settings: Settings, found: string[]): Settings {
  const model = found.slice(0, MAX_SEATED);
  return { ...settings, seats: { ...settings.seats, default: { ...settings.seats.default, model } } };
}

const deploymentsSchema = z.object({ data: z.array(z.object({ id: z.string(), model: z.string() })) });

/** The one that the environment names, else those for chat, best first. Only an old version of the API lists them. */
async function azureDeployments({ deployment, base_url, api_key }: Provider): Promise<string[]> {
  if (deployment || !api_key) return deployment ? [deployment] : [];
  try {
    const response = await fetch(new URL('/openai/deployments?api-version=2022-12-01', base_url), {
      headers: { 'api-key': api_key },
      redirect: 'error',
      signal: AbortSignal.timeout(AZURE_WAIT_MS),
    });
    const rankOf = (model: string): number =>
      Number(/^gpt-(\d(\.\d+)?)/.exec(model)?.[1] ?? 0) - (/mini|nano/.test(model) ? 1 : 0);
    return deploymentsSchema
      .parse(await response.json())
      .data.filter(({ model }) => !/embed|whisper|tts|dall-e|image|audio|realtime|transcribe|sora|codex/.test(model))
      .sort((a, b) => rankOf(b.model) - rankOf(a.model))
      .map(({ id }) => id);
  } catch {
    return [];
  }
}

/** Nothing listening, or something other than Ollama, means no models. */
async function ollamaModels({ base_url, api_key }: Provider): Promise<OllamaModel[]> {
  try {
    const response = await fetch(`${base_url.replace(/\/v1$/, '')}/api/tags`, {
      headers: api_key ? { authorization: `Bearer ${api_key}` } : {},
      redirect: 'error',
      signal: AbortSignal.timeout(OLLAMA_WAIT_MS),
    });
    return z.object({ models: z.array(ollamaModelSchema) }).parse(await response.json()).models;
  } catch {
    return [];
  }
}

/** A cloud model is listed beside the local ones, but a brief leaves the machine only when its owner says so. */
function chatsLocally({ name, capabilities, details, remote_host }: OllamaModel): boolean {
  if (remote_host) return false;
  if (capabilities?.length) return capabilities.includes('completion');
  return !/embed|rerank|minilm|\bbge\b|bert\b/i.test(`${name} ${details.family}`);
}

function parametersOf({ details, size }: OllamaModel): number {
  const [, amount, unit = ''] = /^([\d.]+)([KMBT])$/.exec(details.parameter_size) ?? [];
  // A quantised model takes about a byte for each parameter.
  return Number(amount) * (SCALE[unit] ?? NaN) || size;
}
