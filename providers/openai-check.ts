import { z } from 'zod';
import { Failure } from './failure';
import { type Connection, lookUp } from './line';
import { requireReached } from './check';
import { openaiClient } from './openai-client';

const size = z.int().positive().optional().catch(undefined);
const listSchema = z.object({
  data: z.array(
    z.object({ id: z.string(), owned_by: z.unknown().optional(), context_length: size, max_model_len: size }),
  ),
  has_more: z.unknown().optional(),
});

/** Without what providers add or allow: Gemini's prefix, a date or "latest", and OpenRouter's routing variants. */
const stem = (id: string): string =>
  id
    .toLowerCase()
    .replace(/^models\//, '')
    .replace(/[:-]latest$|:(nitro|floor|online|exacto)$|(-0)?-\d{8}$|-0$/, '');

export async function checkOpenAi(to: Connection, model: string): Promise<{ contextTokens?: number }> {
  const { provider } = to;
  const body = await lookUp(to, async (line) => (await openaiClient(provider, line).models.list().asResponse()).json());
  // Anthropic's list belongs to its native API, which has its own way to pass a key.
  const listTakesKey = new URL(provider.base_url).hostname !== 'api.anthropic.com';
  if (body instanceof Failure && (listTakesKey || body.kind !== 'auth')) requireReached(body);

  const { data: list } = listSchema.safeParse(body);
  // Azure lists models, but is asked for deployments.
  if (!list || provider.type === 'azure') return {};
  const listed = list.data.find(({ id }) => id === model) ?? list.data.find(({ id }) => stem(id) === stem(model));
  if (listed) return { contextTokens: listed.max_model_len ?? listed.context_length };

  // llama.cpp answers to any name, and a gateway may list a wildcard.
  const servesOthers = list.data.some(({ id, owned_by }) => owned_by === 'llamacpp' || id.includes('*'));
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
  const some = list.data.slice(0, 5).map(({ id }) => id);
  const more = list.data.length > some.length ? ` and ${list.data.length - some.length} more` : '';
  throw new Failure(
    'model_missing',
    `${provider.name} does not list "${model}". It lists ${some.join(', ')}${more}. If it serves more than it lists, give it lists_all_models: false.`,
  );
}
