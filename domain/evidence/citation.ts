import { z } from 'zod';
import { shortHash } from '../text/hash';
import { spanSchema } from './source';

export const MAX_CITES = 8;

/** Evidence as a model gives it: the IDs of sentences, or else a source's name and a quote that locates them. */
export interface Claim {
  claim: string;
  cites?: string[];
  calculation?: string;
  source?: string;
  quote?: string;
  /** For a sentence of the memo: words beside the sources whose figures it may use, such as the brief's budget. */
  given?: string[];
}

export const evidenceSchema = z.object({
  claim: z.string(),
  source: z.string(),
  quote: z.string(),
  cites: z.array(z.string()).optional(),
  calculation: z.string().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** A whole sentence or table row, in the source's own words. */
const quoteSchema = z.object({ id: z.string(), source: z.string(), location: z.string(), quote: z.string() });
export type Quote = z.infer<typeof quoteSchema>;

/** Where a quote stands. A lookup's row has no span, and stands under its query. */
const placeSchema = z.object({
  span: spanSchema.nullable(),
  /** Its document's title, which may be the only place that names who it is about. */
  title: z.string().optional(),
  /** Its heading, table caption and header rows. */
  under: z.string(),
  before: z.string(),
  after: z.string(),
});
export type Place = z.infer<typeof placeSchema>;

/** What code alone can say about a citation. Whether the quotes support the claim is for the grounder. */
const quoteCheckSchema = z.object({
  /** The checker that made it, and that an audit recomputes it with. Absent for the first. */
  version: z.literal(2).optional(),
  result: z.enum(['found', 'unknown_source', 'not_allowed', 'quote_not_found']),
  span: spanSchema.nullable(),
  /** Figures that the claim states and its quotes do not bear out. */
  missing_figures: z.array(z.string()),
  /** Why the claim fails, if code can tell that it does. */
  problem: z.string().optional(),
  /** The claim's arithmetic, as code worked it out. */
  working: z.string().optional(),
  /** One for each of the citation's quotes. */
  places: z.array(placeSchema).optional(),
});
export type QuoteCheck = z.infer<typeof quoteCheckSchema>;

const verdictSchema = z.enum([
  'verified',
  'unknown_source',
  'not_allowed',
  'quote_not_found',
  'unsupported',
  'unchecked',
]);

/** The optional lists and texts are absent only in a debate that release 0.1.0 began. */
export const citationSchema = evidenceSchema.extend({
  /** What a reviewer corrects it by. The same claim on the same sentences has one ID, whoever makes it. */
  id: z.string().optional(),
  seat: z.string(),
  /** The key of the turn that made the claim. */
  turn: z.string(),
  verdict: verdictSchema,
  /** Why the claim has no receipt. Empty when it has one. */
  reason: z.string().optional(),
  quotes: z.array(quoteSchema).optional(),
  /** Null when the debate has no sources. */
  check: quoteCheckSchema.nullable(),
  given: z.array(z.string()).optional(),
  /** What the documents disagree about, when the claim rests on one side of that. */
  conflict: z.string().optional(),
  note: z.string().optional(),
  removed: z.boolean().optional(),
  /** Its seat took the claim back. */
  withdrawn: z.boolean().optional(),
  /** The verdict is a person's. */
  corrected: z.object({ reviewer: z.string(), reason: z.string() }).optional(),
});
export type Citation = z.infer<typeof citationSchema>;

/** A claim after code's check, before it is filed under a turn. */
export type Checked = Omit<Citation, 'seat' | 'turn'>;

/** Code found nothing wrong with it, and the grounder has yet to answer. */
export function awaitsGrounder({ verdict, check }: Checked): boolean {
  return verdict === 'unchecked' && check !== null;
}

export function hasFailed({ verdict }: Checked): boolean {
  return verdict !== 'verified' && verdict !== 'unchecked';
}

export function idsOf({ quotes = [] }: Checked): string[] {
  return quotes.map(({ id }) => id);
}

/** The sentences that it cites or, where none was found, the quote as the model gave it. */
export function wordsCited({ quotes = [], quote }: Checked): string[] {
  return quotes.length > 0 ? quotes.map((one) => one.quote) : [quote].filter(Boolean);
}

export function citationId(citation: Checked): string {
  const cited = citation.quotes?.length ? idsOf(citation) : [citation.source, citation.quote, citation.cites ?? []];
  return shortHash([citation.claim, cited]).slice(0, 6);
}
