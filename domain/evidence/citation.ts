import { z } from 'zod';
import { spanSchema } from './source';

export const evidenceSchema = z.object({ claim: z.string(), source: z.string(), quote: z.string() });
export type Evidence = z.infer<typeof evidenceSchema>;

/** What code alone can say about a citation. Whether a found quote supports the claim is for the grounder. */
const quoteCheckSchema = z.object({
  result: z.enum(['found', 'unknown_source', 'not_allowed', 'quote_not_found']),
  span: spanSchema.nullable(),
  /** Figures that the claim states and its quote does not. */
  missing_figures: z.array(z.string()),
});
export type QuoteCheck = z.infer<typeof quoteCheckSchema>;

export const citationSchema = evidenceSchema.extend({
  seat: z.string(),
  /** The key of the turn that made the claim. */
  turn: z.string(),
  verdict: z.enum(['verified', 'unknown_source', 'not_allowed', 'quote_not_found', 'unsupported', 'unchecked']),
  /** Null when the debate has no sources. */
  check: quoteCheckSchema.nullable(),
  note: z.string().optional(),
  removed: z.boolean().optional(),
});
export type Citation = z.infer<typeof citationSchema>;
