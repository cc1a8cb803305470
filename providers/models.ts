import PQueue from 'p-queue';
import type { Provider } from '../domain/models/provider';
import type { Adapter, Embedded } from './adapter';
import { keyProblem } from './credentials';
import { type PartialReply, emptyReply } from './partial-reply';
import { EMBEDDING_BATCH } from './embeddings';
import { Failure, toFault } from './failure';
import type { Line } from './line';
import type { ModelRequest, ModelResult, Models } from './model';
import { createNetwork } from './network';
import { createOllamaAdapter } from './ollama';
import { openaiAdapter } from './openai';
import { readReply } from './read-reply';
import { blamedFeature, type Feature, planRequest } from './step-down';
import { finishedCalls, refusesTools } from './tool-calls';

const USUAL_CONCURRENCY = { openai: 64, azure: 64, ollama: 1 };

interface Sent {
  draft: PartialReply;
  adjustments: string[];
  failure?: Failure;
}

function entry<T>(map: Map<string, T>, key: string, make: () => T): T {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/** What a model refuses beside tools, it may take without them, so the two are remembered apart. */
const endpointOf = ({ type, base_url, api_version }: Provider, { model, tools }: ModelRequest): string =>
  JSON.stringify([type, base_url, api_version, model, tools !== undefined]);

function keyFailure(provider: Provider): Failure | undefined {
  const problem = keyProblem(provider);
  return problem ? new Failure('auth', problem, { free: true }) : undefined;
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

function toResult(provider: Provider, request: ModelRequest, { draft, adjustments, failure }: Sent): ModelResult {
  const {
    text,
    reasoning,
    outcome: read,
  } = readReply(draft, request.format, request.tools && finishedCalls(draft, request));
  const outcome = failure ?? read;
  const tokens = failure?.details.free ? { input: 0, output: 0 } : draft.tokens;
  const exchange = { text, reasoning, tokens, adjustments };
  if (outcome instanceof Failure) return { ...exchange, ok: false, fault: toFault(outcome, provider, request.model) };
  if (outcome.adjustment) adjustments.push(outcome.adjustment);
  return { ...exchange, ok: true, value: outcome.value, ...(outcome.toolCalls && { toolCalls: outcome.toolCalls }) };
}

/** `env` gives the proxy settings. Keys come only with each provider. */
export function createModels(env: NodeJS.ProcessEnv): Models {
  const network = createNetwork(env);
  const adapters: Record<Provider['type'], Adapter> = {
    openai: openaiAdapter,
    azure: openaiAdapter,
    ollama: createOllamaAdapter(),
  };
  const queues = new Map<string, PQueue>();
  const refusals = new Map<string, Set<Feature>>();
  const toolRefusals = new Map<string, Failure>();

  function enqueue<T>(provider: Provider, signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    const queue = entry(queues, `${provider.name} ${provider.base_url}`, () => new PQueue());
    queue.concurrency = provider.max_concurrent ?? USUAL_CONCURRENCY[provider.type];
    // A signal of its own, since Node warns when one has many listeners.
    return queue.add(job, { signal: AbortSignal.any([signal]) });
  }

  async function sendSteppingDown(provider: Provider, request: ModelRequest): Promise<Sent> {
    const endpoint = endpointOf(provider, request);
    const known = entry(refusals, endpoint, () => new Set<Feature>());
    const refused = new Set<Feature>();
    // Steps are remembered only once they have helped, so one bad request cannot degrade a model for good.
    const remember = (): void => refused.forEach((feature) => known.add(feature));
    const heard = (line: Line): void => {
      line.progress();
      remember();
    };

    for (;;) {
      known.forEach((feature) => refused.add(feature));
      const noTools = toolRefusals.get(endpoint);
      if (noTools) return { draft: emptyReply(), adjustments: [], failure: noTools };
      const plan = planRequest(provider, request, refused);
      const draft = emptyReply();
      const failure = await adapters[provider.type]
        .send({ network, provider, signal: request.signal }, { request, plan, draft, heard })
        .then(() => undefined, asFailure);

      const untouched = draft.characters === 0;
      const blamed = failure && untouched ? blamedFeature(failure, plan, refused) : undefined;
      if (blamed) refused.add(blamed);
      else if (failure && untouched && request.tools && refusesTools(failure)) {
        toolRefusals.set(
          endpoint,
          new Failure('no_tools', failure.message, { status: failure.details.status, free: true }),
        );
      } else {
        if (!failure) remember();
        return { draft, adjustments: plan.adjustments, failure };
      }
    }
  }

  return {
    async complete(provider, request) {
      request.signal.throwIfAborted();
      if (request.tools && request.format) throw new TypeError('A request takes tools or a format, not both.');
      const failure = keyFailure(provider) ?? toolRefusals.get(endpointOf(provider, request));
      if (failure) return toResult(provider, request, { draft: emptyReply(), adjustments: [], failure });

      const queuedAt = Date.now();
      return enqueue(provider, request.signal, async () => {
        const queuedMs = Date.now() - queuedAt;
        return { ...toResult(provider, request, await sendSteppingDown(provider, request)), queuedMs };
      });
    },

    async embed(provider, request) {
      const { model, texts, signal } = request;
      const vectors: number[][] = [];
      let input: number | null = 0;
      for (let from = 0; from < texts.length; from += EMBEDDING_BATCH) {
        const batch = { ...request, texts: texts.slice(from, from + EMBEDDING_BATCH) };
        const send = (): Promise<Embedded> => adapters[provider.type].embed({ network, provider, signal }, batch);
        const embedded = keyFailure(provider) ?? (await enqueue(provider, signal, send).catch(asFailure));
        if (embedded instanceof Failure) {
          const tokens = { input: embedded.details.free ? input : null, output: 0 };
          return { ok: false, fault: toFault(embedded, provider, model), tokens };
        }
        vectors.push(...embedded.vectors);
        input = input === null || embedded.tokens === null ? null : input + embedded.tokens;
      }
      const tokens = { input, output: 0 };
      if (vectors.every(({ length }) => length === vectors[0]?.length)) return { ok: true, vectors, tokens };
      const uneven = new Failure('bad_response', 'The vectors are of different lengths.');
      return { ok: false, fault: toFault(uneven, provider, model), tokens };
    },

    async check(provider, model) {
      const found =
        keyFailure(provider) ?? (await adapters[provider.type].check({ network, provider }, model).catch(asFailure));
      return found instanceof Failure ? { ok: false, fault: toFault(found, provider, model) } : { ok: true, ...found };
    },

    close: () => network.close(),
  };
}
