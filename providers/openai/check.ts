import { z } from 'zod';
import type { KeyLimits } from '../../domain/models/facts';
import { Failure } from '../errors/failure';
import { type Connection, lookUp } from '../http/transport';
import { requireReached } from '../check';
import { shownUrl } from '../keys/credentials';
import type { Found } from '../model';
import { openaiClient } from './client';

/** The owner that LM Studio gives every model. */
const LM_STUDIO = 'organization_owner';

const size = z.int().positive().optional().catch(undefined);
const listedSchema = z.object({
  id: z.string(),
  owned_by: z.unknown().optional(),
  max_model_len: size, // vLLM
  context_length: size, // OpenRouter
  context_window: size, // Groq
  max_context_length: size, // Mistral
  loaded_context_length: size, // LM Studio
  meta: z.object({ n_ctx: size }).optional().catch(undefined), // llama.cpp
});
type Listed = z.infer<typeof listedSchema>;
const listSchema = z.object({ data: z.array(listedSchema), has_more: z.unknown().optional() });
const propsSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });

/** Without what providers add or allow: Gemini's prefix, a date or "latest", and OpenRouter's routing variants. */
const stem = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^models\//, '')
    .replace(/[:-]latest$|:(nitro|floor|online|exacto)$|(-0)?-\d{8}$|-0$/, '');

const find = (list: Listed[] | undefined, model: string): Listed | undefined =>
  list?.find(({ id }) => id === model) ?? list?.find(({ id }) => stem(id) === stem(model));

const get = (to: Connection, url: string): Promise<unknown> =>
  lookUp(to, async (line) => (await line.fetch(url)).json());

/** A local server may run a model with far less than the window that it was trained for, and says so elsewhere. */
async function windowOf(to: Connection, listed: Listed): Promise<number | undefined> {
  const root = shownUrl(to.provider.base_url).replace(/\/v1$/, '');
  if (listed.owned_by === 'llamacpp' && !listed.meta?.n_ctx) {
    const props = await get(to, `${root}/props?${new URLSearchParams({ model: listed.id, autoload: 'false' })}`);
    return propsSchema.safeParse(props).data?.default_generation_settings.n_ctx;
  }
  if (listed.owned_by === LM_STUDIO) {
    const models = listSchema.safeParse(await get(to, `${root}/api/v0/models`)).data?.data;
    return find(models, listed.id)?.loaded_context_length;
  }
  return (
    listed.meta?.n_ctx ??
    listed.max_model_len ??
    listed.context_length ??
    listed.context_window ??
    listed.max_context_length
  );
}

const keySchema = z.object({
  data: z.object({ free_model_daily_requests: z.object({ limit: z.int(), remaining: z.int() }) }),
});

/** OpenRouter says how many requests its free models will still take today. */
async function freeQuota(to: Connection): Promise<KeyLimits | undefined> {
  const quota = keySchema.safeParse(await get(to, `${shownUrl(to.provider.base_url)}/key`)).data?.data
    .free_model_daily_requests;
  return quota && { requests_per_day: quota.limit, requests_left_today: quota.remaining };
}

export async function checkOpenAi(to: Connection, model: string): Promise<Found> {
  const [found, limits] = await Promise.all([
    findModel(to, model),
    model.endsWith(':free') ? freeQuota(to) : undefined,
  ]);
  return { ...found, ...(limits && { limits }) };
}

async function findModel(to: Connection, model: string): Promise<Found> {
  const { provider } = to;
  const body = await lookUp(to, async (line) => (await openaiClient(provider, line).models.list().asResponse()).json());
  if (body instanceof Failure) requireReached(body);

  const { data: list } = listSchema.safeParse(body);
  // Azure lists models, but is asked for deployments.
  if (!list || provider.type === 'azure') return {};
  // llama.cpp answers to any name.
  const listed = find(list.data, model) ?? list.data.find(({ owned_by }) => owned_by === 'llamacpp');
  if (listed) return { contextTokens: await windowOf(to, listed) };

  // A gateway may list a wildcard.
  const servesOthers = list.data.some(({ id }) => id.includes('*'));
  if (
    list.data.length === 0 ||
    list.has_more ||
    provider.lists_all_models === false ||
    servesOthers ||
    model.includes('@')
  )
    return {};
  const alias = await lookUp(to, async (line) => (await openaiClient(provider, line).models.retrieve(model)).id);
  if (typeof alias === 'string') return {};
  // OpenRouter lists its embeddings models apart.
  const embedders = listSchema.safeParse(await get(to, `${shownUrl(provider.base_url)}/embeddings/models`));
  const embedder = find(embedders.data?.data, model);
  if (embedder) return { contextTokens: embedder.context_length };
  const some = list.data.slice(0, 5).map(({ id }) => id);
  const more = list.data.length > some.length ? ` and ${list.data.length - some.length} more` : '';
  throw new Failure(
    'model_missing',
    `${provider.name} does not list "${model}". It lists ${some.join(', ')}${more}. If it serves more than it lists, give it lists_all_models: false.`,
  );
}
