import { z } from 'zod';
import { faultSchema, tokensSchema, type Tokens } from './call';
import { priceSchema } from './facts';
import { spanSchema } from '../evidence/source';

/** One request to a model. */
const attemptSchema = z.object({
  at: z.string(),
  ms: z.number(),
  /** The part of `ms` that it waited behind the provider's other requests. */
  queued_ms: z.number().optional(),
  /** Null when the request gave a valid answer. */
  fault: faultSchema.nullable(),
  tokens: tokensSchema,
  adjustments: z.array(z.string()),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** One activity: a prompt put to one model, with each request that Temporal made for it. */
export const callSchema = z.object({
  /** The activity's ID in Temporal's history, and the correlation ID in logs and the archive. */
  id: z.string(),
  turn: z.string(),
  seat: z.string(),
  round: z.int(),
  model: z.string(),
  attempts: z.array(attemptSchema),
  /** The passages of the sources that the prompt held. */
  shown: z.array(spanSchema),
  /** The prompt held every source whole. */
  whole: z.boolean().optional(),
  /** The debate could have done without it, so it came out of what the budget had to spare. */
  spare: z.boolean().optional(),
  /** What shaped the prompt: the version of its wording, and of the way that passages are written out. */
  versions: z.object({ prompt: z.string(), passages: z.int() }).optional(),
  price: priceSchema.nullable(),
  /** What a budget charges for a request whose tokens the provider did not count. */
  ceiling: z.object({ input: z.int(), output: z.int() }),
  /** The stalled call that this one was started to race. */
  hedges: z.string().optional(),
});
export type Call = z.infer<typeof callSchema>;

/** A call that was cancelled, as when it lost to a hedge, or that gave way to a sooner model, says nothing against its model. */
export function hasFailed({ attempts }: Call): boolean {
  const fault = attempts.at(-1)?.fault;
  return fault !== null && fault?.kind !== 'cancelled' && fault?.kind !== 'deferred';
}

const totalsSchema = z.object({
  calls: z.int(),
  failed_calls: z.int(),
  /** Null when a reply came without a count, or a price is not known. `known` holds the part that is. */
  input_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
  cost_usd: z.number().nullable(),
  /** Requests with no token count, including those that broke off before the provider gave one. */
  uncounted_calls: z.int(),
  known: z.object({ input_tokens: z.int(), output_tokens: z.int(), cached_tokens: z.int(), cost_usd: z.number() }),
});
export type Totals = z.infer<typeof totalsSchema>;

export const usageSchema = totalsSchema.extend({
  by_seat: z.record(z.string(), totalsSchema),
  by_round: z.record(z.string(), totalsSchema),
});
export type Usage = z.infer<typeof usageSchema>;

/** Counts with none missing. `cached` and `cache_write` are parts of `input`. */
export type Counts = Pick<Tokens, 'cached' | 'cache_write'> & { input: number; output: number };

export function costOf(
  price: Call['price'] | undefined,
  { input, output, cached = 0, cache_write = 0 }: Counts,
): number {
  if (!price) return 0;
  const rates = price.long && input > price.long.above ? price.long : price;
  const fresh = Math.max(0, input - cached - cache_write) * rates.input;
  const cache = cached * (rates.cached ?? rates.input) + cache_write * (rates.cache_write ?? rates.input);
  return (fresh + cache + output * rates.output) / 1e6;
}

const NONE: Totals = {
  calls: 0,
  failed_calls: 0,
  uncounted_calls: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: 0,
  known: { input_tokens: 0, output_tokens: 0, cached_tokens: 0, cost_usd: 0 },
};

function totalsWith(earlier: Totals | undefined, { attempts, price }: Call): Totals {
  const { calls, failed_calls, uncounted_calls, input_tokens, cost_usd, known: before } = earlier ?? NONE;
  const known = { ...NONE.known, ...before };
  const totals = { calls, failed_calls, uncounted_calls };
  let [counted, priced] = [input_tokens !== null, cost_usd !== null];
  for (const { fault, tokens } of attempts) {
    if (fault?.kind === 'deferred') continue;
    const [input, output] = [tokens.input ?? 0, tokens.output ?? 0];
    totals.calls += 1;
    if (fault) totals.failed_calls += 1;
    if (tokens.input === null || tokens.output === null) {
      totals.uncounted_calls += 1;
      if (!fault) counted = false;
    }
    if (!price && input + output > 0) priced = false;
    known.input_tokens += input;
    known.output_tokens += output;
    known.cached_tokens += tokens.cached ?? 0;
    known.cost_usd += costOf(price, { ...tokens, input, output });
  }
  known.cost_usd = Math.round(known.cost_usd * 1e9) / 1e9;
  return {
    ...totals,
    input_tokens: counted ? known.input_tokens : null,
    output_tokens: counted ? known.output_tokens : null,
    cost_usd: counted && priced ? known.cost_usd : null,
    known,
  };
}

export function usageWith({ by_seat, by_round, ...totals }: Usage, call: Call): Usage {
  const add = (groups: Record<string, Totals>, key: string): Record<string, Totals> => ({
    ...groups,
    [key]: totalsWith(Object.hasOwn(groups, key) ? groups[key] : undefined, call),
  });
  // Before the first call the cost is null, though no price is missing.
  const isFirst = Object.keys(by_seat).length === 0;
  return {
    ...totalsWith(isFirst ? undefined : totals, call),
    by_seat: add(by_seat, call.seat),
    by_round: add(by_round, String(call.round)),
  };
}

export function usageOf(calls: Call[]): Usage {
  return calls.reduce(usageWith, { ...NONE, known: { ...NONE.known }, cost_usd: null, by_seat: {}, by_round: {} });
}
