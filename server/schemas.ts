import { z } from 'zod';
import { partSchema } from '../client/debates/excerpt-parts';
import { rightSchema } from '../domain/config/access';
import { depthSchema } from '../domain/config/settings';
import { readingSchema } from '../domain/evidence/case-file';
import { briefInputSchema, clientNameSchema } from '../domain/debate/brief';
import { debateInputSchema } from '../workflows/protocols/schemas';
import { summarySchema } from '../workflows/protocols/schemas';
import { reviewAnswerSchema, reviewSchema } from '../domain/review/review';
import { inlineSourceSchema, MAX_SOURCES } from '../domain/evidence/source';

/** Never a reference: a hash would let a caller read any client's snapshot. */
const textSourceSchema = z.strictObject(inlineSourceSchema.shape, {
  error: 'expected { name, text }: send a file as an upload, since a request cannot name a path or a URL',
});

export const briefBodySchema = briefInputSchema.extend({
  sources: z.array(textSourceSchema).max(MAX_SOURCES).default([]).describe('Documents, as text.'),
});

/** The workflow's input, less what belongs to the server: its settings, its providers and its archive. */
export const startBodySchema = debateInputSchema
  .pick({ protocol: true, depth: true, review: true, started_by: true, parent: true })
  .extend({ brief: briefBodySchema });
export type StartBody = z.infer<typeof startBodySchema>;

export const reviewBodySchema = reviewAnswerSchema.omit({ attestation: true, account: true }).extend({
  reviewer: reviewAnswerSchema.shape.reviewer
    .optional()
    .describe("Required, except with a named token, whose holder's name takes its place."),
  sources: z.array(textSourceSchema).max(50).optional().describe('New sources for a `revise` round.'),
});

/** Wider than the IDs that moot makes, since any Temporal client may choose one. */
export const idParamsSchema = z.object({
  // eslint-disable-next-line no-control-regex -- these are the characters to refuse
  id: z.string().regex(/^[^\x00-\x1f]{1,1000}$/, 'this is not the ID of a debate'),
});

export const idempotencyKeySchema = z
  .string()
  .regex(/^[!-~]([ -~]{0,253}[!-~])?$/, 'expected up to 255 ASCII characters')
  .optional();

export const instantSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'expected a date such as 2026-03-31, or an ISO time',
});

/** A bare date means the whole of that day, in UTC. */
export function endOf(until: string | undefined): string | undefined {
  return until?.length === 10 ? `${until}T23:59:59.999Z` : until;
}

export function wholeNumber(least: number, most: number): z.ZodType<number, unknown> {
  const digits = (text: unknown): unknown => (typeof text === 'string' && /^\d+$/.test(text) ? Number(text) : text);
  return z.preprocess(digits, z.int().min(least).max(most));
}

export const pagingSchema = z.strictObject({
  client: clientNameSchema.optional(),
  limit: wholeNumber(1, 200).optional().describe('Default 50.'),
  offset: wholeNumber(0, 1e9).optional(),
});

const nextOffset = z.int().nullable().describe('The `offset` of the next page. Null on the last.');
export const debatePageSchema = z.object({ debates: z.array(summarySchema), next_offset: nextOffset });
export type DebatePage = z.infer<typeof debatePageSchema>;

export const reviewPageSchema = z.object({
  reviews: z.array(summarySchema.extend({ review: reviewSchema })),
  total: z.int(),
  next_offset: nextOffset,
});
export type ReviewPage = z.infer<typeof reviewPageSchema>;

const warnings = z.array(z.string()).describe('What was left out in reading the sources.');
export const startedSchema = z.object({
  id: z.string(),
  attached: z.boolean().describe('The debate was there already.'),
  warnings,
});
export type StartedBody = z.infer<typeof startedSchema>;

const amounts = {
  calls: z.int(),
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number().nullable(),
};
export const estimateSchema = z.object({
  protocol: summarySchema.shape.protocol,
  ...amounts,
  at_caps: z.object(amounts),
  by_seat: z.record(z.string(), z.object({ ...amounts, model: z.string() })),
  reading: readingSchema.shape.mode.optional().describe('How the sources would be put before the panel.'),
  warnings,
});
export type EstimateBody = z.infer<typeof estimateSchema>;

export const excerptSchema = z.object({
  name: z.string(),
  characters: z.int().describe('Of the whole source.'),
  before: z.string(),
  text: z.string(),
  after: z.string(),
  parts: z.array(partSchema).describe('All three, as page breaks, headings, paragraphs and tables.'),
});

export const protocolSummarySchema = z.object({
  name: z.string(),
  description: z.string().nullable(),
  depths: z.boolean().describe('It takes `depth`.'),
});

export const sessionSchema = z.object({
  name: z.string().nullable().describe("A named token's holder, or who has signed in."),
  rights: z.array(rightSchema),
  clients: z.array(z.string()).nullable().describe('Null is every client.'),
  protocol: summarySchema.shape.protocol.describe('The default.'),
  depth: depthSchema.describe('The default.'),
  protocols: z.array(protocolSummarySchema),
  temporal_url: z
    .string()
    .nullable()
    .describe("Add a debate's ID for its page in Temporal's Web UI. Null unless the caller may read every debate."),
  codec_path: z.string().nullable().describe("With encryption on: this token's codec endpoint for that Web UI."),
});
export type SessionBody = z.infer<typeof sessionSchema>;

export const clientsSchema = z.object({ clients: z.array(z.object({ name: z.string() })) });

const secret = z.string().regex(/^[\w-]{20,200}$/);
export const attemptSchema = z.strictObject({ state: secret, nonce: secret, verifier: secret });
export type Attempt = z.infer<typeof attemptSchema>;

export const trailSchema = z.object({
  id: z.string().describe("The debate's ID. The routes that read a debate take it."),
  example: z.boolean().describe('It is installed with moot.'),
});
export type TrailBody = z.infer<typeof trailSchema>;
