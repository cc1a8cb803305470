import { z } from 'zod';

/** USD per million tokens. Without a price of their own, cached tokens cost the same as other input. */
const ratesSchema = z.object({
  input: z.number(),
  output: z.number(),
  cached: z.number().optional(),
  cache_write: z.number().optional(),
});

export const priceSchema = ratesSchema.extend({
  /** The rates for the whole of a request whose prompt has more than `above` tokens. */
  long: ratesSchema.extend({ above: z.int() }).optional(),
  /** The day on which the catalogue was consulted. Absent for a price from the config. */
  as_of: z.string().optional(),
});
export type Price = z.infer<typeof priceSchema>;

/** What a key allows of one model, as far as the config or the provider's answers have shown. */
const limitsSchema = z.object({
  requests_per_minute: z.number().optional(),
  tokens_per_minute: z.number().optional(),
  requests_per_day: z.number().optional(),
  requests_left_today: z.number().optional(),
});
export type KeyLimits = z.infer<typeof limitsSchema>;

/** What is known of a seated model when a debate starts: from the config, else its server, else the catalogue. */
export const modelFactsSchema = limitsSchema.extend({
  context_tokens: z.int().optional(),
  price: priceSchema.optional(),
});
export type ModelFacts = z.infer<typeof modelFactsSchema>;

/** The most that a prompt and its cap may come to: no request can be larger than a minute's allowance. */
export function windowOf({ context_tokens = Infinity, tokens_per_minute = Infinity }: ModelFacts = {}): number {
  return Math.min(context_tokens, tokens_per_minute);
}
