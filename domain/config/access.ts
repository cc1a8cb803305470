import { z } from 'zod';
import { clientNameSchema } from '../debate/brief';
import { InputError } from '../errors';

export const DEFAULT_PORT = 8420;

export const rightSchema = z.enum(['read', 'start', 'review']);
export type Right = z.infer<typeof rightSchema>;

export const variableNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, 'expected the name of an environment variable, not the secret itself');

export const webUrlSchema = z.url({
  protocol: /^https?$/,
  error: 'expected a URL that starts with http:// or https://',
});

const tokenSchema = z.strictObject({
  token_env: variableNameSchema.describe('The environment variable that holds the token.'),
  rights: z.array(rightSchema).min(1).default(['read']).describe('What its holder may do.'),
  clients: z.array(clientNameSchema).min(1).optional().describe("Only these clients' debates. Default: every debate."),
});

export const serverConfigSchema = z.strictObject({
  public_url: webUrlSchema.optional().describe('Where people reach the web page. Webhooks link to it.'),
  tokens: z
    .record(z.string().regex(/^\S(.{0,198}\S)?$/, 'expected a name of up to 200 characters'), tokenSchema)
    .default({})
    .describe('Who may use the HTTP API and the page. NAME goes on record as the starter or the reviewer.'),
  requests_per_minute: z.int().min(1).default(3000).describe('For each token, or each address without one.'),
});

/** A token as a server holds it: by its SHA-256 alone, which is absent when its variable is not set. */
export interface Token extends z.infer<typeof tokenSchema> {
  /** Absent for MOOT_API_TOKEN, which says nothing of who holds it. */
  name?: string;
  sha256?: string;
}

export interface ServerConfig extends Omit<z.infer<typeof serverConfigSchema>, 'tokens'> {
  tokens: Token[];
}

export function checkTokens(tokens: Token[]): void {
  for (const token of tokens) {
    if (!token.sha256) {
      throw new InputError(
        `server.tokens.${token.name}: ${token.token_env} is not set. Set it to the output of \`openssl rand -hex 32\`.`,
      );
    }
    const twin = tokens.find((other) => other !== token && other.sha256 === token.sha256);
    if (twin) {
      const [first, second] = [token, twin].map(({ name }) => name ?? 'MOOT_API_TOKEN');
      throw new InputError(`${first} and ${second} have the same token. Give each its own.`);
    }
  }
}
