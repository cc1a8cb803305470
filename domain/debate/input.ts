import { z } from 'zod';
import { briefInputSchema, protocolSchema } from './brief';
import { debateIdSchema } from './record';
import { settingsSchema } from '../config/settings';

/** The input of the `debate` workflow. It can name no URL, key or path for the worker to use. */
export const debateInputSchema = z.strictObject({
  brief: briefInputSchema,
  protocol: protocolSchema.optional(),
  /** Absent: the worker's. Without any models: the worker's seats and models under the caller's other settings. */
  settings: settingsSchema.optional(),
  /** Overrides `review.mode`, whoever's settings apply. */
  review: z.enum(['wait', 'flag']).optional(),
  /** Which of the embedded worker's registered configs holds the providers. */
  profile: z.string().max(100).optional(),
  started_by: z.string().max(200).optional(),
  parent: debateIdSchema.optional(),
  /** Carry on the failed or cancelled debate of this ID from its archived turns. */
  resume: z.boolean().optional(),
});
export type DebateInput = z.input<typeof debateInputSchema>;
/** What another Temporal client sends. */
export type WorkflowInput = Omit<DebateInput, 'profile' | 'resume'>;
export type ParsedInput = z.output<typeof debateInputSchema>;
