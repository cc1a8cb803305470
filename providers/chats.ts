import { windowOf } from '../domain/models/facts';
import type { Provider } from '../domain/models/provider';
import type { Adapter } from './adapter';
import { fewestTokens, promptTokensAtMost } from './context-window';
import type { Dispatcher, Slot } from './dispatcher';
import { Failure, toFault } from './errors/failure';
import type { Transport } from './http/transport';
import { LongPrefixes } from './pacing/long-prefixes';
import type { ModelRequest, ModelResult } from './model';
import { emptyReply, type PartialReply } from './replies/partial-reply';
import { readReply } from './replies/read-reply';
import { blamedFeature, type Feature, type Plan, planRequest } from './errors/step-down';
import { ThinkingCaps } from './thinking-caps';
import { finishedCalls, refusesTools } from './replies/tool-calls';

interface Route {
  adapter: Adapter;
  provider: Provider;
  slot: Slot;
  onBegun?(): void;
}

interface Sent {
  draft: PartialReply;
  adjustments: string[];
  failure?: Failure;
}

const unsent = (failure: Failure): Sent => ({ draft: emptyReply(), adjustments: [], failure });

/** What a model refuses beside tools, it may take without them, so the two are remembered apart. */
const endpointOf = ({ type, base_url, api_version }: Provider, { model, tools }: ModelRequest): string =>
  JSON.stringify([type, base_url, api_version, model, tools !== undefined]);

function toResult(provider: Provider, request: ModelRequest, { draft, adjustments, failure }: Sent): ModelResult {
  const calls = request.tools && finishedCalls(draft, request);
  const { text, reasoning, outcome: read } = readReply(draft, request.format, calls);
  const outcome = failure ?? read;
  const tokens = failure?.details.free ? { input: 0, output: 0 } : draft.tokens;
  const exchange = { text, reasoning, tokens, adjustments };
  if (outcome instanceof Failure) return { ...exchange, ok: false, fault: toFault(outcome, provider, request.model) };
  const { adjustment, ...answer } = outcome;
  if (adjustment) adjustments.push(adjustment);
  return { ...exchange, ok: true, ...answer };
}

/** Less than this leaves no room for an answer, so it is the prompt that has to shrink. */
const MIN_CAP = 750;

/** A cap that would get a refused request through: one that fits the key's allowance, or has no room added to it. */
function smallerCap(
  { kind, message, details: { excess, param } }: Failure,
  cap: number,
  wanted: number,
): number | undefined {
  if (excess) return cap - excess >= Math.min(wanted, MIN_CAP) ? cap - excess : undefined;
  const aboutCap =
    kind === 'too_large' || (kind === 'bad_request' && /max_\w*tokens|output.?tokens/i.test(`${param} ${message}`));
  return aboutCap && cap > wanted ? wanted : undefined;
}

/** Puts each chat request in the form that its model takes, and remembers that form. */
export class Chats {
  private readonly refusals = new Map<string, Set<Feature>>();
  private readonly toolRefusals = new Map<string, Failure>();
  private readonly prefixes = new LongPrefixes();
  private readonly thinking = new ThinkingCaps();

  constructor(private readonly dispatcher: Dispatcher) {}

  async complete(adapter: Adapter, provider: Provider, asked: ModelRequest): Promise<ModelResult> {
    asked.signal.throwIfAborted();
    if (asked.tools && asked.format) throw new TypeError('A request takes tools or a format, not both.');
    const noTools = this.toolRefusals.get(endpointOf(provider, asked));
    if (noTools) return toResult(provider, asked, unsent(noTools));

    return this.dispatcher.enqueue(provider, asked, async (slot) => {
      const result = await this.prefixes.send(provider, asked, (request, onBegun) =>
        this.sendWithRoom({ adapter, provider, slot, onBegun }, request),
      );
      return { ...result, queuedMs: slot.waitedMs };
    });
  }

  private async sendWithRoom(route: Route, asked: ModelRequest): Promise<ModelResult> {
    const { provider } = route;
    const thinker = JSON.stringify([provider.base_url, asked.model, asked.options.think]);
    const wanted = asked.options.max_tokens;
    let cap = Math.max(wanted, Math.min(this.thinking.of(thinker), this.highestCap(provider, asked)));
    const send = (): Promise<Sent> =>
      this.sendSteppingDown(route, { ...asked, options: { ...asked.options, max_tokens: cap } });
    let sent = await send();
    const smaller = sent.failure && smallerCap(sent.failure, cap, wanted);
    if (smaller) {
      if (!sent.failure?.details.excess) this.thinking.refused(thinker, cap);
      cap = smaller;
      sent = await send();
    }

    const result = toResult(provider, asked, sent);
    this.thinking.learn(thinker, result, cap, result.ok ? undefined : result.fault.kind);
    if (cap > wanted) result.adjustments.push(`raised the cap to ${cap} tokens for thinking`);
    if (cap < wanted) result.adjustments.push(`lowered the cap to ${cap} tokens to fit the key's allowance`);
    return result;
  }

  /** What the caller, the window and the allowance leave for the cap. */
  private highestCap(provider: Provider, { model, messages, options, mayRaiseCap }: ModelRequest): number {
    const window = windowOf({ ...this.dispatcher.limits(provider, model), context_tokens: options.context_tokens });
    return mayRaiseCap ? window - promptTokensAtMost(messages) : 0;
  }

  private async sendSteppingDown({ adapter, provider, slot, onBegun }: Route, request: ModelRequest): Promise<Sent> {
    const endpoint = endpointOf(provider, request);
    const known = this.refusals.get(endpoint) ?? new Set(adapter.lacks);
    this.refusals.set(endpoint, known);
    const refused = new Set<Feature>();
    // Steps are remembered only once they have helped, so one bad request cannot degrade a model for good.
    const remember = (): void => refused.forEach((feature) => known.add(feature));
    const heard = (transport: Transport): void => {
      transport.progress();
      onBegun?.();
      remember();
    };
    const { messages, options } = request;
    // The low count is slow to make, and only the config's allowance is held against it.
    const least = provider.tokens_per_minute ? fewestTokens(messages) : 0;
    const size = { least: least + options.max_tokens, most: promptTokensAtMost(messages) + options.max_tokens };

    for (;;) {
      const noTools = this.toolRefusals.get(endpoint);
      if (noTools) return unsent(noTools);
      const draft = emptyReply();
      const replan = (): Plan => {
        known.forEach((feature) => refused.add(feature));
        return planRequest(provider, request, refused);
      };
      let plan = replan();
      const begun = (): boolean => draft.characters > 0;
      const outcome = await slot.send({
        size,
        cap: options.max_tokens,
        // Planned again after a wait, in which other requests may have found what the model refuses.
        run: (to) => adapter.send(to, { request, plan: (plan = replan()), draft, heard }),
        tokens: () => draft.tokens,
        begun,
      });
      const sent = { draft, adjustments: plan.adjustments };
      if (!(outcome instanceof Failure)) {
        remember();
        return sent;
      }

      const blamed = begun() ? undefined : blamedFeature(outcome, plan, refused);
      if (blamed) refused.add(blamed);
      else if (!begun() && request.tools && refusesTools(outcome)) {
        const { status } = outcome.details;
        this.toolRefusals.set(endpoint, new Failure('no_tools', outcome.message, { status, free: true }));
      } else return { ...sent, failure: outcome };
    }
  }
}
