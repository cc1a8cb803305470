import type Anthropic from '@anthropic-ai/sdk';
import type { Provider } from '../../domain/models/provider';
import type { Adapter } from '../adapter';
import { AnthropicReply } from './reply';
import { anthropicRequest } from './request';
import { requireReached } from '../check';
import { classify } from '../errors/classify';
import { requireFit } from '../context-window';
import { shownUrl } from '../keys/credentials';
import { Failure } from '../errors/failure';
import { type Transport, lookUp, withTransport } from '../http/transport';

type Sdk = typeof import('@anthropic-ai/sdk');

/** The line owns the key, the timeout and cancellation, and Temporal owns retries. */
function clientOf(sdk: Sdk, provider: Provider, transport: Transport): Anthropic {
  return new sdk.Anthropic({
    baseURL: shownUrl(provider.base_url).replace(/\/v1$/, ''),
    defaultQuery: Object.fromEntries(new URL(provider.base_url).searchParams),
    apiKey: 'set by the line',
    fetch: transport.fetch,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
}

type Answer = Anthropic.Message | AsyncIterable<Anthropic.RawMessageStreamEvent>;

/** Vertex takes the same body, but with the model in the path and the version in the body. */
function create(client: Anthropic, { type }: Provider, params: Anthropic.MessageCreateParams): Promise<Answer> {
  if (type !== 'vertex') return client.messages.create(params);
  const { model, ...body } = params;
  const path = `/models/${encodeURIComponent(model).replace('%40', '@')}:${body.stream ? 'streamRawPredict' : 'rawPredict'}`;
  return client.post<Answer>(path, { body: { ...body, anthropic_version: 'vertex-2023-10-16' }, stream: body.stream });
}

/** Anthropic's Messages API. Its SDK is loaded on first use, so that others do not wait for it at start-up. */
export const anthropicAdapter: Adapter = {
  // Its schemas take no bounds, and it has no JSON mode.
  lacks: ['full_schema', 'json_object', 'seed'],

  async send(to, attempt) {
    const { request, draft } = attempt;
    requireFit(request.messages, request.options.context_tokens);
    const sdk = await import('@anthropic-ai/sdk');
    const reply = new AnthropicReply(draft);
    await withTransport(to, request.silenceMs, async (transport) => {
      const response = await create(clientOf(sdk, to.provider, transport), to.provider, anthropicRequest(attempt));
      try {
        for await (const event of Symbol.asyncIterator in response ? response : [response]) {
          if (reply.absorb(event)) attempt.heard(transport);
        }
      } catch (error) {
        throw error instanceof sdk.APIError ? classify(error.error) : error;
      }
    });
  },

  async embed({ provider }) {
    const mend = 'Seat an embeddings model from another provider.';
    throw new Failure('model_missing', `${provider.name} has no embeddings.`, { mend, free: true });
  },

  async check(to, model) {
    const sdk = await import('@anthropic-ai/sdk');
    const found = await lookUp(to, async (transport) => clientOf(sdk, to.provider, transport).models.retrieve(model));
    if (!(found instanceof Failure)) return { contextTokens: found.max_input_tokens ?? undefined };
    requireReached(found);
    // A gateway without this lookup gives a 404 too, but Anthropic's own names the model.
    if (found.kind === 'model_missing' && found.message.includes(`model: ${model}`)) throw found;
    return {};
  },
};
