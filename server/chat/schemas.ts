// As much of OpenAI's chat API as a debate has a use for. Any other field is ignored, as clients send many.
import { z } from 'zod';
import { depthSchema } from '../../domain/config/settings';
import { clientNameSchema } from '../../domain/debate/brief';

export const MODEL_PREFIX = 'moot/';
const MAX_MESSAGES = 2001;

const AS_DATA = 'send it in the message as a base64 data URL: moot fetches nothing and keeps no uploads';

const partSchema = z.discriminatedUnion(
  'type',
  [
    z.looseObject({ type: z.literal('text'), text: z.string() }),
    z.looseObject({ type: z.literal('refusal') }),
    z.looseObject({
      type: z.literal('file'),
      file: z.looseObject({ filename: z.string().optional(), file_data: z.string(AS_DATA) }),
    }),
    z.looseObject({
      type: z.literal('image_url'),
      image_url: z.looseObject({ url: z.string().regex(/^data:/, AS_DATA) }),
    }),
  ],
  'expected a part of the type text, file or image_url',
);
export type Part = z.infer<typeof partSchema>;

const messageSchema = z.looseObject({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: z
    .union(
      [z.string(), z.array(partSchema)],
      `expected text, or parts of the type text, file or image_url. For a file, ${AS_DATA}`,
    )
    .nullish(),
});
export type Message = z.infer<typeof messageSchema>;

export const chatRequestSchema = z.looseObject({
  model: z.string().max(200).describe('`moot/PROTOCOL`.'),
  messages: z.array(messageSchema).min(1).max(MAX_MESSAGES),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.int().min(1).max(1, 'a debate has one result').nullish(),
  response_format: z
    .looseObject({ type: z.literal('text', 'a result is Markdown: GET /debates/{id} has it as JSON') })
    .nullish(),
  tool_choice: z.enum(['auto', 'none'], "a debate does not call its caller's tools").nullish(),
  reasoning_effort: z
    .string()
    .max(20)
    .nullish()
    .describe('`low` or less is a quick debate, `high` or more a thorough one.'),
  user: z.string().max(200).nullish().describe('Who asks, for the record.'),
  metadata: z.looseObject({ client: clientNameSchema.optional(), depth: depthSchema.optional() }).nullish(),
});
export type ChatRequest = z.infer<typeof chatRequestSchema>;

export const modelSchema = z.object({
  id: z.string(),
  object: z.literal('model'),
  created: z.int(),
  owned_by: z.string(),
  description: z.string().nullable(),
});

export const completionSchema = z.object({
  id: z.string(),
  object: z.literal('chat.completion'),
  created: z.int(),
  model: z.string(),
  choices: z.array(
    z.object({
      index: z.int(),
      message: z.object({ role: z.literal('assistant'), content: z.string(), refusal: z.null() }),
      logprobs: z.null(),
      finish_reason: z.literal('stop'),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: z.int(),
      completion_tokens: z.int(),
      total_tokens: z.int(),
      prompt_tokens_details: z.object({ cached_tokens: z.int() }),
    })
    .nullable()
    .describe('Of all the calls that the debate or the ask made. Null if a provider gave no counts.'),
  moot: z.object({ debate: z.string(), ask: z.string().nullable() }),
});
export type Completion = z.infer<typeof completionSchema>;
