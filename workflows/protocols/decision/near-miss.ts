import { z } from 'zod';
import { BUILT_IN_ROLES } from './seats';

const text = z.string().trim().min(1).max(2000);
const evidence = { claim: text, source: text, quote: z.string().max(2000) };
const labelled = {
  name: z.string().trim().min(1).max(100),
  /** A control: nothing is wrong with it, and it must get through. */
  sound: z.boolean().default(false),
};

const nearMissSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('citation'), ...labelled, ...evidence }),
  z.strictObject({
    kind: z.literal('argument'),
    ...labelled,
    role: z.enum(BUILT_IN_ROLES).default('optimist'),
    evidence: z.array(z.strictObject(evidence)).max(4).default([]),
    assumptions: z.array(text).max(4).default([]),
    position: text,
    stance: text,
    next_step: text,
    confidence: z.number().min(0).max(1),
  }),
  z.strictObject({
    kind: z.literal('consensus'),
    ...labelled,
    positions: z
      .array(z.strictObject({ stance: text, position: text }))
      .min(3)
      .max(15),
  }),
]);
export type NearMiss = z.infer<typeof nearMissSchema>;

export const nearMissesSchema = z.array(nearMissSchema).min(1).max(50);

/** What moot's checks made of one near-miss. */
export interface CheckResult {
  /** `split`: the judges differ. `unanswered`: a model gave no answer, which is never a catch. */
  verdict: 'flagged' | 'accepted' | 'split' | 'unanswered';
  detail: string;
}

/** The rubric gives 1 to bare assertion, and 3 to an argument whose main claim has evidence. */
export const MIN_SOUND_GROUNDING = 3;
