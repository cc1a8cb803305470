import { z } from 'zod';
import { durationSchema } from './duration';

export const AUTO = 'auto';

export const modelIdSchema = z
  .string()
  .max(300)
  .regex(/^[\w.-]+\/\S+$/, 'expected PROVIDER/MODEL, such as openai/gpt-4.1 or ollama/qwen3:8b');

export function splitModelId(id: string): { provider: string; model: string } {
  const slash = id.indexOf('/');
  return { provider: id.slice(0, slash), model: id.slice(slash + 1) };
}

export const seatIdSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,63}$/u, 'expected a name of up to 64 letters, digits, "_", "-" or "."')
  .refine((id) => !(id in Object.prototype), 'this name is reserved: choose another');

/** Set under `defaults`, a model or a seat; the later in that list wins. */
const callOptions = {
  temperature: z.number().min(0).max(2).optional(),
  top_p: z.number().min(0).max(1).optional(),
  seed: z.int().optional(),
  max_tokens: z.int().min(1).max(200_000).optional().describe('Output cap for one reply. Default 1500.'),
  think: z.union([z.boolean(), z.enum(['low', 'medium', 'high'])]).optional(),
  context_tokens: z.int().min(256).max(20_000_000).optional().describe("The model's context window."),
  keep_alive: z.union([z.string().max(20), z.number()]).optional(),
  timeout: durationSchema.optional().describe('The longest silence from the model. Default 120s.'),
  attempts: z.int().min(1).max(10).optional().describe('Requests to one model before its fallback. Default 3.'),
};
const callOptionsSchema = z.strictObject(callOptions);
export type CallOptions = z.infer<typeof callOptionsSchema>;

export const workSchema = z.enum(['structured', 'open_ended', 'fact_heavy', 'creative', 'critical', 'evaluative']);
export type Work = z.infer<typeof workSchema>;

const modelSchema = z.strictObject({
  tier: z.int().min(1).max(10).optional().describe('Higher is more capable.'),
  good_at: z.array(workSchema).optional(),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0) })
    .optional()
    .describe('USD per million tokens.'),
  ...callOptions,
});
export type ModelInfo = z.infer<typeof modelSchema>;

const seatedModel = z
  .string()
  .refine((id) => id === AUTO || modelIdSchema.safeParse(id).success, 'expected PROVIDER/MODEL, or auto');

const seatSchema = z.preprocess(
  (seat) => (typeof seat === 'string' || Array.isArray(seat) ? { model: seat } : seat),
  z.strictObject({
    model: z
      .preprocess((model) => (typeof model === 'string' ? [model] : model), z.array(seatedModel).min(1).max(10))
      .optional()
      .describe('Fallback order.'),
    ...callOptions,
  }),
);
export type SeatSettings = z.infer<typeof seatSchema>;

const instructions = z.string().min(1).max(20_000);
const roleName = z.string().trim().min(1).max(100);

/** What shapes a debate. It is fixed at the start, and names no URL, key or path. */
export const settingsSchema = z.strictObject({
  models: z.record(modelIdSchema, modelSchema).default({}),
  seats: z.record(seatIdSchema, seatSchema).default({}),
  defaults: callOptionsSchema.default({}),
  budget: z
    .strictObject({
      max_tokens: z.int().positive().optional().describe('Input and output tokens for the whole debate.'),
      max_cost: z.number().positive().optional().describe('USD for the whole debate.'),
      max_round_tokens: z.int().min(100).optional().describe("Output tokens for one round's speakers together."),
      summarize_after: z.int().min(100).default(6000).describe('Tokens of earlier rounds that are sent unsummarised.'),
      on_exceed: z.enum(['downgrade', 'review', 'stop']).default('stop'),
    })
    .prefault({}),
  routing: z
    .strictObject({
      escalate_below: z.number().min(0).max(1).default(0.4).describe('Confidence under which a turn goes up a tier.'),
    })
    .prefault({}),
  review: z
    .strictObject({
      mode: z.enum(['wait', 'flag']).default('wait'),
      gap: z.number().min(0).max(4).default(1).describe('The widest gap between the judges that needs no person.'),
      timeout: durationSchema.optional().describe('How long a review stays open. Default: until it is answered.'),
      on_timeout: z.enum(['flag', 'reject']).default('flag'),
      sample: z.number().min(0).max(1).default(0).describe('Share of agreed debates that a person sees as well.'),
      independent: z.boolean().default(false).describe('Whoever started a debate may not review it.'),
    })
    .prefault({}),
  grounding: z
    .strictObject({
      unverified: z.enum(['mark', 'remove', 'review']).default('mark'),
      allowed: z.array(z.string().min(1).max(300)).max(200).default([]).describe('Hosts that sources may come from.'),
      passage_tokens: z.int().min(200).max(200_000).default(6000).describe('Source text shown to a seat in one turn.'),
    })
    .prefault({}),
  decision: z
    .strictObject({
      roles: z
        .array(
          z.strictObject({
            id: seatIdSchema,
            name: roleName.optional(),
            instructions,
            replaces: seatIdSchema.optional().describe('A built-in role that leaves the panel.'),
          }),
        )
        .max(10)
        .default([]),
    })
    .prefault({}),
  council: z
    .strictObject({
      roles: z
        .array(z.strictObject({ id: seatIdSchema, name: roleName.optional(), system_prompt: instructions.optional() }))
        .max(20)
        .default([]),
      peer_ranking: z.boolean().default(false),
      ranker_prompt: instructions.optional(),
      chairman_prompt: instructions.optional(),
      include_role_responses: z.boolean().default(true),
      include_ranking: z.boolean().default(true),
    })
    .prefault({}),
  /** Replacement wording, by prompt name. A config fills this from `prompts_dir`. */
  prompts: z.record(z.string().max(100), instructions).default({}),
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingsInput = z.input<typeof settingsSchema>;
