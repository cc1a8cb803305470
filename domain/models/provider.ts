import { z } from 'zod';

const MAX_HEADERS = 50;
/** A shorter word is a label, such as a team's name. */
const MIN_HEADER_SECRET = 8;
const TRANSPORT_HEADER =
  /^(host|connection|keep-alive|upgrade|expect|transfer-encoding|content-length|accept-encoding)$/i;

const headersSchema = z
  .record(
    z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, "expected a header's name, such as X-Team"),
    z.string().regex(/^[ -~]{1,10000}$/, 'expected one line of ASCII text, of up to 10,000 characters'),
  )
  .refine((headers) => Object.keys(headers).length <= MAX_HEADERS, `expected at most ${MAX_HEADERS} headers`)
  .refine(
    (headers) => !Object.keys(headers).some((name) => TRANSPORT_HEADER.test(name)),
    'take out the headers that belong to the connection, such as Host and Content-Length',
  );

export const providerEntrySchema = z.strictObject({
  type: z
    .enum(['openai', 'azure', 'ollama', 'anthropic', 'bedrock', 'vertex'])
    .optional()
    .describe('The wire protocol. Default openai.'),
  base_url: z
    .url({ protocol: /^https?$/, error: 'expected a URL that starts with http:// or https://' })
    .optional()
    .describe('The address, such as `https://llm.example.com/v1`.'),
  api_key_env: z
    .string()
    .regex(/^[A-Za-z_]\w{0,99}$/, "expected a variable's name, such as OPENAI_API_KEY (a key itself goes in api_key)")
    .optional()
    .describe('The environment variable that holds the key.'),
  api_key: z.string().max(10_000).optional().describe('The key itself. It wins over `api_key_env`.'),
  api_key_command: z
    .array(
      z
        .string()
        .max(10_000)
        .regex(/^[^\0]*$/, 'expected text'),
      { error: 'expected a program and its arguments as a list, such as [vault, read, key]' },
    )
    .min(1)
    .max(100)
    .optional()
    .describe(
      'A program and its arguments, run with no shell, that prints the key. It is run again when the key expires.',
    ),
  sign_in: z
    .enum(['azure', 'aws', 'google'])
    .optional()
    .describe("With no key, get a token from this cloud's usual credentials. The default for bedrock and vertex."),
  headers: headersSchema.optional().describe('Sent with every request, and guarded like keys.'),
  api_version: z.string().max(50).optional().describe('Azure only.'),
  max_concurrent: z.int().min(1).max(10_000).optional().describe('Requests in flight from one worker.'),
  requests_per_minute: z.int().min(1).max(1e9).optional().describe("The key's allowance, which one worker keeps to."),
  tokens_per_minute: z
    .int()
    .min(1)
    .max(1e12)
    .optional()
    .describe('The same for tokens, of prompts and replies together.'),
  requests_per_day: z
    .int()
    .min(1)
    .max(1e12)
    .optional()
    .describe('A debate that needs more is refused before any call.'),
  trusted: z.boolean().optional().describe("May see a client's confidential context."),
  stream: z.boolean().optional().describe('Set false for a server that cannot stream.'),
  lists_all_models: z
    .boolean()
    .optional()
    .describe('Set false for a gateway that serves models which it does not list.'),
  require_parameters: z.boolean().optional().describe('OpenRouter only: use just upstreams that honour the schema.'),
});
export type ProviderEntry = z.infer<typeof providerEntrySchema>;

/** A provider as a worker holds it. It has `api_key` resolved, and `headers`, so it never goes into a log, history or file. */
export interface Provider extends ProviderEntry {
  name: string;
  type: NonNullable<ProviderEntry['type']>;
  base_url: string;
  /** Where `api_key_command` and the sign-in run: the config's folder. */
  command_dir?: string;
  /** The Azure deployment that the environment names, to seat when no model is configured. */
  deployment?: string;
}

export type Wire = 'openai' | 'ollama' | 'anthropic';

/** Anthropic's own address gets its own API whatever the type, since its OpenAI form has no caching or schemas. */
export function wireOf({ type, base_url }: Provider): Wire {
  if (base_url.startsWith('https://api.anthropic.com/')) return 'anthropic';
  if (type === 'bedrock' || type === 'vertex') return base_url.endsWith('/anthropic') ? 'anthropic' : 'openai';
  return type === 'azure' ? 'openai' : type;
}

/** The words of a provider's headers that could be a secret: without a scheme such as "Bearer", and not a URL. */
export function headerSecrets({ headers = {} }: Provider): string[] {
  return Object.values(headers)
    .flatMap((value) => value.split(' '))
    .filter((word) => word.length >= MIN_HEADER_SECRET && !/^https?:/.test(word));
}

/** Its key is printed by a program: the config's command, or moot's own sign-in to a cloud. */
export const fetchesKey = ({ api_key_command, sign_in, api_key }: Provider): boolean =>
  api_key_command !== undefined || (sign_in !== undefined && !api_key);
