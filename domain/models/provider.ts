import { z } from 'zod';

export const providerEntrySchema = z.strictObject({
  type: z.enum(['openai', 'azure', 'ollama']).optional().describe('The wire protocol. Default openai.'),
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
  api_version: z.string().max(50).optional().describe('Azure only.'),
  max_concurrent: z.int().min(1).max(10_000).optional().describe('Requests in flight from one worker.'),
  trusted: z.boolean().optional().describe("May see a client's confidential context."),
  stream: z.boolean().optional().describe('Set false for a server that cannot stream.'),
  lists_all_models: z
    .boolean()
    .optional()
    .describe('Set false for a gateway that serves models which it does not list.'),
  require_parameters: z.boolean().optional().describe('OpenRouter only: use just upstreams that honour the schema.'),
});
export type ProviderEntry = z.infer<typeof providerEntrySchema>;

/** A provider as a worker holds it. `api_key` is resolved, so this never goes into a log, history or file. */
export interface Provider extends ProviderEntry {
  name: string;
  type: 'openai' | 'azure' | 'ollama';
  base_url: string;
}
