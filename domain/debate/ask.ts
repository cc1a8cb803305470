import { z } from 'zod';
import { lookupSchema } from '../evidence/case-file';
import { citationSchema } from '../evidence/citation';
import { usageSchema } from '../models/usage';

export const MAX_ASKS = 1000;

const NO_QUESTION = 'the question is empty: say what you want to know';

export const askedSchema = z.strictObject({
  question: z
    .string(NO_QUESTION)
    .trim()
    .min(1, NO_QUESTION)
    .max(10_000, 'the question is over 10,000 characters: fork the debate with long material as a source'),
  by: z.string().trim().min(1).max(200).nullish().describe('Who asks, for the record.'),
});

export const askIdSchema = z.string().regex(/^[\w-]{1,64}$/, 'an ID is up to 64 letters, digits, "_" or "-"');

/** A question put to a debate that has ended, and its answer. */
export const askSchema = z.object({
  id: z.string(),
  question: z.string(),
  answer: z.string(),
  citations: z.array(citationSchema),
  by: z.string().nullable(),
  at: z.string(),
  /** The answerer found the answer neither in the documents nor in the debate. */
  silent: z.boolean(),
  /** The answer's sentences with figures that no citation bears out. */
  unbacked: z.array(z.object({ text: z.string(), figures: z.array(z.string()) })),
  /** Its own. They are numbered on from the debate's, so another ask may have the same IDs. */
  lookups: z.array(lookupSchema),
  model: z.string(),
  /** It is no part of the debate's. */
  usage: usageSchema,
  warnings: z.array(z.string()),
});
export type Ask = z.infer<typeof askSchema>;

/** No debate's ID has a slash. */
export const askWorkflowId = (debate: string, ask: string): string => `${debate}/ask/${ask}`;
