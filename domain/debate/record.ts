import { z } from 'zod';
import { askSchema } from './ask';
import { briefSchema } from './brief';
import { grantSchema } from '../config/tools';
import { conflictSchema, coverageSchema, gapSchema, lookupSchema, readingSchema } from '../evidence/case-file';
import { skippedFileSchema } from '../evidence/source';
import { citationSchema } from '../evidence/citation';
import { memoSchema, rankingSchema, rulingSchema } from './memo';
import { precedentSchema } from '../review/precedent';
import { outlineSchema } from './outline';
import type { Block } from '../render/document';
import { reviewSchema } from '../review/review';
import { scoreSchema } from '../review/score';
import type { Settings } from '../config/settings';
import { modelFactsSchema } from '../models/facts';
import { noticeSchema } from '../models/notice';
import { callSchema, usageSchema } from '../models/usage';

export const statusSchema = z.enum(['running', 'waiting_for_review', 'completed', 'rejected', 'cancelled', 'failed']);
export type Status = z.infer<typeof statusSchema>;
export type FinalStatus = Exclude<Status, 'running' | 'waiting_for_review'>;

export function isOpen(status: Status): boolean {
  return status === 'running' || status === 'waiting_for_review';
}

export const debateIdSchema = z
  .string()
  .regex(/^\w[\w.:-]{0,127}$/, 'an ID is up to 128 letters, digits, "_", "-", "." or ":"')
  .refine((id) => id !== 'last', '"last" stands for the newest debate: choose another ID');

export const trialSchema = z.enum(['gate', 'experiment']);

const turnSchema = z.object({
  /** Unique within the debate. A retried debate finds its finished turns by it. */
  key: z.string(),
  seat: z.string(),
  round: z.int(),
  kind: z.string(),
  model: z.string(),
  /** The prompt's name and a hash of its wording, such as `position@3fa2c1d0`. */
  prompt_version: z.string(),
  /** The call that gave the answer. */
  call: z.string(),
  content: z.record(z.string(), z.unknown()),
});
export type Turn<Content = Record<string, unknown>> = Omit<z.infer<typeof turnSchema>, 'content'> & {
  content: Content;
};

const routingSchema = z.object({
  seat: z.string(),
  round: z.int(),
  cause: z.enum(['auto', 'fallback', 'escalation', 'downgrade', 'independence', 'rotation', 'hedge']),
  model: z.string(),
  reason: z.string(),
});
export type Routing = z.infer<typeof routingSchema>;

const redFlagSchema = z.object({
  flag: z.enum(['ad_hominem', 'circular', 'quick_agreement', 'judge_bias']),
  round: z.int(),
  action: z.string(),
});
export type RedFlag = z.infer<typeof redFlagSchema>;

export const outcomeSchema = z.strictObject({
  result: z.enum(['good', 'mixed', 'bad']).describe('How the recommendation turned out.'),
  note: z.string().trim().max(10_000),
  /** What went wrong in fact, and whether the memo saw it coming. */
  risks: z.array(z.strictObject({ kind: z.string().trim().min(1).max(200), foreseen: z.boolean() })).max(50),
  /** The option that proved right, if it is known. */
  right_option: z.string().max(1000).optional(),
  /** The debate joins the release gate's goldens. */
  golden: z.boolean(),
  recorded_by: z.string().max(200),
  at: z.string(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** The registry narrows `settings` to the protocols that there are. */
export const anyRecordSchema = z.object({
  id: z.string(),
  protocol: z.string(),
  /** The file, hash and seats of a protocol from the worker's config. Null for a built-in one. */
  outline: outlineSchema.nullable(),
  brief: briefSchema,
  status: statusSchema,
  started_at: z.string(),
  ended_at: z.string().nullable(),
  started_by: z.string().nullable(),
  /** Set when the release gate or an experiment ran the debate, which then decided nothing for anyone. */
  trial: trialSchema.nullable(),
  /** The debate that this one was forked from. */
  parent: z.string().nullable(),
  precedent: precedentSchema,
  /** The debate holds a client's confidential context, so only trusted providers sit in it. */
  confidential: z.boolean(),
  settings: z.custom<Settings>(),
  /** A hash of the prompts' wording, the routing and the seated models. The release gate records the same. */
  fingerprint: z.string(),
  /** The window, price and limits of each seated model, as they were known at the start. */
  models: z.record(z.string(), modelFactsSchema),
  /** The version of the steps and prompts that the debate follows: 1 if release 0.1.0 began it. */
  procedure: z.int(),
  /** The brief's options, or else the framer's. Empty for a question of yes or no. */
  options: z.array(z.string()),
  /** Files that were given, and of which nothing could be read. */
  skipped: z.array(skippedFileSchema),
  /** Null when the procedure is 1. */
  coverage: coverageSchema.nullable(),
  reading: readingSchema.nullable(),
  findings: z.array(citationSchema),
  conflicts: z.array(conflictSchema),
  gaps: z.array(gapSchema),
  /** The tools of MCP servers that seats may call. */
  tools: z.array(grantSchema),
  lookups: z.array(lookupSchema),
  turns: z.array(turnSchema),
  /** The replies in which seats asked for lookups, or for none. */
  lookup_turns: z.array(turnSchema),
  absent: z.array(z.object({ seat: z.string(), round: z.int(), error: z.string() })),
  /** Each judge's latest score for each argument. Earlier rounds' scores stay in `turns`. */
  scores: z.array(scoreSchema),
  citations: z.array(citationSchema),
  reviews: z.array(reviewSchema),
  memo: memoSchema.nullable(),
  answer: z.string().nullable(),
  rankings: z.array(rankingSchema),
  ruling: rulingSchema.nullable(),
  /** The result as the `render` of a protocol from a file made it: an mdast tree. */
  rendering: z.array(z.looseObject({ type: z.string() }) as z.ZodType as z.ZodType<Block>).nullable(),
  red_flags: z.array(redFlagSchema),
  diversity: z.number().nullable(),
  routing: z.array(routingSchema),
  calls: z.array(callSchema),
  usage: usageSchema,
  outcome: outcomeSchema.nullable(),
  /** In the order in which they were answered. */
  asks: z.array(askSchema),
  warnings: z.array(z.string()),
  error: z.string().nullable(),
  /** The error in its three parts, when models' faults caused it. */
  failure: noticeSchema.nullable(),
});
export type DebateRecord = z.infer<typeof anyRecordSchema>;

/** A row of `moot list`. */
export type DebateSummary = Pick<DebateRecord, 'id' | 'protocol' | 'status' | 'started_at' | 'ended_at'> & {
  client: string | null;
  question: string;
};
