import { z } from 'zod';
import { isObject } from '../text/json';
import { durationSchema } from './duration';

export const AUTO = 'auto';
export const DEFAULT_READING_TOKENS = 2_000_000;

export const modelIdSchema = z
  .string()
  .max(300)
  .regex(/^[\w.-]+\/\S+$/, 'expected PROVIDER/MODEL, such as openai/gpt-5.4 or ollama/qwen3:8b');

export function splitModelId(id: string): { provider: string; model: string } {
  const slash = id.indexOf('/');
  return { provider: id.slice(0, slash), model: id.slice(slash + 1) };
}

export const seatIdSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,63}$/u, 'expected a name of up to 64 letters, digits, "_", "-" or "."')
  .refine((id) => !(id in Object.prototype), 'this name is reserved: choose another');

export const protocolNameSchema = z
  .string()
  .regex(
    /^[a-zA-Z][\w-]{0,47}$/,
    'expected the name of a protocol, such as decision: up to 48 letters, digits, "_" or "-"',
  );

/** Set under `defaults`, a model or a seat; the later in that list wins. */
const callOptions = {
  temperature: z.number().min(0).max(2).optional().describe('Higher gives more varied replies.'),
  top_p: z.number().min(0).max(1).optional().describe('Nucleus sampling.'),
  seed: z.int().optional().describe('For repeatable sampling, where the provider has it.'),
  max_tokens: z.int().min(1).max(200_000).optional().describe('Output cap for one reply. Default 1500.'),
  think: z
    .union([z.boolean(), z.enum(['low', 'medium', 'high'])])
    .optional()
    .describe('Whether, or how hard, a reasoning model thinks first.'),
  context_tokens: z.int().min(256).max(20_000_000).optional().describe("The model's context window."),
  keep_alive: z
    .union([z.string().max(20), z.number()])
    .optional()
    .describe('Ollama only: how long the model stays loaded.'),
  short_lists: z
    .boolean()
    .optional()
    .describe('Ask for the fewest items that a list allows, which suits a slow model.'),
  timeout: durationSchema.optional().describe('The longest silence from the model. Default 120s.'),
  max_wait: durationSchema.optional().describe('The longest wait for a rate limit or a loading model. Default 30m.'),
  hedge_after: durationSchema
    .optional()
    .describe("With no answer by then, the seat's next model is asked too, and the first answer wins. Default: never."),
  attempts: z.int().min(1).max(10).optional().describe('Requests to one model before its fallback. Default 3.'),
};
const callOptionsSchema = z.strictObject(callOptions);
export type CallOptions = z.infer<typeof callOptionsSchema>;

export const workSchema = z.enum(['structured', 'open_ended', 'fact_heavy', 'creative', 'critical', 'evaluative']);
export type Work = z.infer<typeof workSchema>;

/** How long moot waits for a model, and how often it asks, changes no answer. */
export const WAITING_OPTIONS = ['timeout', 'max_wait', 'attempts', 'keep_alive'];

export const MAX_PASSAGE_TOKENS = 200_000;

const modelSchema = z.strictObject({
  tier: z.int().min(1).max(10).optional().describe('Higher is more capable.'),
  good_at: z.array(workSchema).optional().describe('The work that the router gives it.'),
  price: z
    .strictObject({
      input: z.number().min(0).describe('For the prompt.'),
      output: z.number().min(0).describe('For the reply.'),
      cached: z
        .number()
        .min(0)
        .optional()
        .describe("For the prompt's part that is read from a cache. Default: `input`."),
      cache_write: z.number().min(0).optional().describe('For the part that is written to one. Default: `input`.'),
    })
    .optional()
    .describe("USD per million tokens. Default: the catalogue's price."),
  caveat: z
    .string()
    .max(500)
    .optional()
    .describe('A caution at the top of every result that this model had a part in.'),
  weak: z.boolean().optional().describe('A result says not to rely on its word as grounder.'),
  local: z
    .boolean()
    .optional()
    .describe("Set by `--local` on its model, so that the debate's asks stay on this machine."),
  ...callOptions,
});

const seatedModel = z
  .string()
  .overwrite((id) => (id.toLowerCase() === AUTO ? AUTO : id))
  .refine((id) => id === AUTO || modelIdSchema.safeParse(id).success, 'expected PROVIDER/MODEL, or auto');

const seatSchema = z.preprocess(
  (seat) => (typeof seat === 'string' || Array.isArray(seat) ? { model: seat } : seat),
  z.strictObject({
    model: z
      .preprocess((model) => (typeof model === 'string' ? [model] : model), z.array(seatedModel).min(1).max(10))
      .optional()
      .describe('PROVIDER/MODEL in the order of fallback, or `auto` for the router to choose.'),
    ...callOptions,
  }),
);
export type SeatSettings = z.infer<typeof seatSchema>;

export const depthSchema = z.enum(['quick', 'standard', 'thorough']);
export type Depth = z.infer<typeof depthSchema>;

export const instructionsSchema = z.string().min(1).max(20_000);
export const roleNameSchema = z.string().trim().min(1).max(100);

/** The settings that every protocol has. */
export const sharedSettingsSchema = z.strictObject({
  models: z
    .record(modelIdSchema, modelSchema)
    .default({})
    .describe('What the router and the budget know of each model. NAME is PROVIDER/MODEL.'),
  seats: z
    .record(seatIdSchema, seatSchema)
    .default({})
    .describe('Who sits where. NAME is a seat or `default`. A model, or a list of them, alone stands for `model`.'),
  defaults: callOptionsSchema
    .default({})
    .describe('For every request. The same key under a model wins over these, and under a seat over both.'),
  budget: z
    .strictObject({
      max_tokens: z.int().positive().optional().describe('Input and output tokens for the whole debate.'),
      max_cost: z.number().positive().optional().describe('USD for the whole debate.'),
      max_round_tokens: z.int().min(100).optional().describe("Output tokens for one round's speakers together."),
      summarize_after: z.int().min(100).default(6000).describe('Tokens of earlier rounds that are sent unsummarised.'),
      on_exceed: z
        .enum(['downgrade', 'review', 'stop'])
        .default('stop')
        .describe('At the limit: go on with cheaper models, ask a person, or stop.'),
    })
    .prefault({}),
  routing: z
    .strictObject({
      escalate_below: z.number().min(0).max(1).default(0.4).describe('Confidence under which a turn goes up a tier.'),
    })
    .prefault({}),
  review: z
    .strictObject({
      mode: z
        .enum(['wait', 'flag'])
        .default('wait')
        .describe('Wait for a person, or finish and show the dispute as unreviewed.'),
      gap: z.number().min(0).max(4).default(1).describe('The widest gap between the judges that needs no person.'),
      timeout: durationSchema.optional().describe('How long a review stays open. Default: until it is answered.'),
      on_timeout: z
        .enum(['flag', 'reject'])
        .default('flag')
        .describe('What an unanswered review leads to. It never approves.'),
      sample: z.number().min(0).max(1).default(0).describe('Share of agreed debates that a person sees as well.'),
      independent: z.boolean().default(false).describe('Whoever started a debate may not review it.'),
      sign_off: z
        .int()
        .min(0)
        .max(20)
        .default(0)
        .describe("How many different people must approve the result. A caller cannot lower the worker's number."),
    })
    .prefault({}),
  grounding: z
    .preprocess(
      (given) => (isObject(given) ? { fit_window: given.passage_tokens === undefined, ...given } : given),
      z.strictObject({
        unverified: z
          .enum(['mark', 'remove', 'review'])
          .default('mark')
          .describe('What becomes of a claim whose citation fails its check.'),
        allowed: z.array(z.string().min(1).max(300)).max(200).default([]).describe('Hosts that sources may come from.'),
        passage_tokens: z
          .int()
          .min(200)
          .max(MAX_PASSAGE_TOKENS)
          .default(6000)
          .describe(
            'The most passages that a seat is shown in one turn. If you set it, it caps whole sources and the case file too.',
          ),
        fit_window: z
          .boolean()
          .default(true)
          .describe("Show as much as the seats' windows hold. False when `passage_tokens` is set."),
      }),
    )
    .prefault({}),
  reading: z
    .strictObject({
      mode: z
        .enum(['auto', 'search'])
        .default('auto')
        .describe(
          '`auto` shows the sources whole, or has the reader go through them. `search` shows only the best passages.',
        ),
      lookups: z.int().min(0).max(20).default(4).describe('Tool calls that a seat may make before each turn.'),
      max_tokens: z
        .int()
        .min(0)
        .max(10_000_000)
        .default(DEFAULT_READING_TOKENS)
        .describe('Input tokens for the reader.'),
    })
    .prefault({}),
  depth: depthSchema.default('standard').describe('How much a `decision` debate does. `--depth` overrides it.'),
  protocol_settings: z
    .record(protocolNameSchema, z.record(z.string(), z.unknown()))
    .optional()
    .describe('The settings of your own protocols. NAME is a protocol, and its file says which keys it takes.'),
  /** Replacement wording, by prompt name. A config fills this from `prompts_dir`. */
  prompts: z.record(z.string().max(100), instructionsSchema).default({}),
});

/** Each protocol that has a section of its own adds it here, from its folder. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ProtocolSettings {}

/** What shapes a debate. It is fixed at the start, and names no URL, key or path. */
export type Settings = z.infer<typeof sharedSettingsSchema> & ProtocolSettings;
