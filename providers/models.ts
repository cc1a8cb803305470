import { estimateTokens } from '../domain/models/call';
import { type Provider, type Wire, wireOf } from '../domain/models/provider';
import type { Adapter, Embedded } from './adapter';
import { anthropicAdapter } from './anthropic/adapter';
import { Chats } from './chats';
import { isCloud, routeTo } from './keys/clouds';
import { Dispatcher } from './dispatcher';
import { EMBEDDING_BATCH } from './embeddings';
import { Failure, toFault } from './errors/failure';
import type { EmbedRequest, EmbedResult, Models } from './model';
import { createNetwork } from './http/network';
import { createOllamaAdapter } from './ollama/adapter';
import { openaiAdapter } from './openai/adapter';

async function embed(
  dispatcher: Dispatcher,
  adapter: Adapter,
  provider: Provider,
  request: EmbedRequest,
): Promise<EmbedResult> {
  const vectors: number[][] = [];
  let input: number | null = 0;
  const failed = (failure: Failure): EmbedResult => ({
    ok: false,
    fault: toFault(failure, provider, request.model),
    tokens: { input, output: 0 },
  });

  for (let from = 0; from < request.texts.length; from += EMBEDDING_BATCH) {
    const texts = request.texts.slice(from, from + EMBEDDING_BATCH);
    const most = estimateTokens(texts.join(''));
    let served: Embedded | undefined;
    const embedded = await dispatcher.enqueue(provider, request, (slot) =>
      slot.send({
        size: { least: Math.floor(most / 4), most },
        run: async (to) => (served = await adapter.embed(to, { ...request, texts })),
        tokens: () => served && { input: served.tokens, output: 0 },
      }),
    );
    if (embedded instanceof Failure) {
      if (!embedded.details.free) input = null;
      return failed(embedded);
    }
    vectors.push(...embedded.vectors);
    input = input === null || embedded.tokens === null ? null : input + embedded.tokens;
  }
  return vectors.every(({ length }) => length === vectors[0]?.length)
    ? { ok: true, vectors, tokens: { input, output: 0 } }
    : failed(new Failure('bad_response', 'The vectors are of different lengths.'));
}

/** `env` gives the proxy settings, and is the environment of key commands. Keys come only with each provider. */
export function createModels(env: NodeJS.ProcessEnv): Models {
  const network = createNetwork(env);
  const dispatcher = new Dispatcher(network);
  const chats = new Chats(dispatcher);
  const adapters: Record<Wire, Adapter> = {
    openai: openaiAdapter,
    anthropic: anthropicAdapter,
    ollama: createOllamaAdapter(),
  };

  return {
    complete(asked, request) {
      const { provider, model } = routeTo(asked, request.model);
      return chats.complete(adapters[wireOf(provider)], provider, { ...request, model });
    },

    embed(asked, request) {
      const { provider, model } = routeTo(asked, request.model);
      return embed(dispatcher, adapters[wireOf(provider)], provider, { ...request, model });
    },

    async check(provider, model) {
      const ask: Adapter['check'] = isCloud(provider) ? async () => ({}) : adapters[wireOf(provider)].check;
      const found = await dispatcher.connect({ provider }, (to) => ask(to, model));
      return found instanceof Failure ? { ok: false, fault: toFault(found, provider, model) } : { ok: true, ...found };
    },

    limits(asked, name) {
      const { provider, model } = routeTo(asked, name);
      return dispatcher.limits(provider, model);
    },

    close: () => network.close(),
  };
}
