import type { Provider } from '../domain/models/provider';
import type { Adapter } from './adapter';
import { keyProblem } from './credentials';
import { type PartialReply, emptyReply } from './partial-reply';
import { Failure, toFault } from './failure';
import type { Line } from './line';
import type { ModelRequest, ModelResult, Models } from './model';
import { createNetwork } from './network';
import { createOllamaAdapter } from './ollama';
import { openaiAdapter } from './openai';
import { Queue } from './queue';
import { readReply } from './read-reply';
import { blamedFeature, type Feature, planRequest } from './step-down';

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

function keyFailure(provider: Provider): Failure | undefined {
  const problem = keyProblem(provider);
  return problem ? new Failure('auth', problem, { free: true }) : undefined;
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

function toResult(provider: Provider, request: ModelRequest, { draft, adjustments, failure }: Sent): ModelResult {
  const { text, reasoning, outcome: read } = readReply(draft, request.format);
  const outcome = failure ?? read;
  const tokens = failure?.details.free ? { input: 0, output: 0 } : draft.tokens;
  const exchange = { text, reasoning, tokens, adjustments };
  if (outcome instanceof Failure) return { ...exchange, ok: false, fault: toFault(outcome, provider, request.model) };
  if (outcome.adjustment) adjustments.push(outcome.adjustment);
  return { ...exchange, ok: true, value: outcome.value };
}

/** `env` gives the proxy settings. Keys come only with each provider. */
export function createModels(env: NodeJS.ProcessEnv): Models {
  const network = createNetwork(env);
  const adapters: Record<Provider['type'], Adapter> = {
    openai: openaiAdapter,
    azure: openaiAdapter,
    ollama: createOllamaAdapter(),
  };
  const queues = new Map<string, Queue>();
  const refusals = new Map<string, Set<Feature>>();

  async function sendSteppingDown(provider: Provider, request: ModelRequest): Promise<Sent> {
    const endpoint = JSON.stringify([provider.type, provider.base_url, provider.api_version, request.model]);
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
      const plan = planRequest(provider, request, refused);
      const draft = emptyReply();
      const failure = await adapters[provider.type]
        .send({ network, provider, signal: request.signal }, { request, plan, draft, heard })
        .then(() => undefined, asFailure);

      const untouched = draft.content === '' && draft.reasoning === '';
      const blamed = failure && untouched ? blamedFeature(failure, plan, refused) : undefined;
      if (!blamed) {
        if (!failure) remember();
        return { draft, adjustments: plan.adjustments, failure };
      }
      refused.add(blamed);
    }
  }

  return {
    async complete(provider, request) {
      request.signal.throwIfAborted();
      const failure = keyFailure(provider);
      if (failure) return toResult(provider, request, { draft: emptyReply(), adjustments: [], failure });

      const queue = entry(queues, `${provider.name} ${provider.base_url}`, () => new Queue());
      queue.limit = provider.max_concurrent ?? USUAL_CONCURRENCY[provider.type];
      const queuedAt = Date.now();
      return queue.run(request.signal, async () => {
        const queuedMs = Date.now() - queuedAt;
        return { ...toResult(provider, request, await sendSteppingDown(provider, request)), queuedMs };
      });
    },

    async check(provider, model) {
      const found =
        keyFailure(provider) ?? (await adapters[provider.type].check({ network, provider }, model).catch(asFailure));
      return found instanceof Failure ? { ok: false, fault: toFault(found, provider, model) } : { ok: true, ...found };
    },

    close: () => network.close(),
  };
}
