import { z } from 'zod';
import { clientNameSchema } from '../debate/brief';
import { InputError } from '../errors';
import { isLoopback } from '../models/network';
import { sameName } from '../text/names';
import { durationSchema } from './duration';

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

const grantSchema = z.strictObject({
  rights: z.array(rightSchema).min(1).default(['read']).describe('What its holder may do.'),
  clients: z.array(clientNameSchema).min(1).optional().describe("Only these clients' debates. Default: every debate."),
});
export type Permissions = z.infer<typeof grantSchema>;

const tokenSchema = z.strictObject({
  token_env: variableNameSchema.describe('The environment variable that holds the token.'),
  ...grantSchema.shape,
});

const claimSchema = z.string().min(1).max(200);

const oidcSchema = z.strictObject({
  issuer: webUrlSchema
    .refine(
      (url) => !URL.canParse(url) || new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname),
      'expected https://, except on this machine',
    )
    .describe("The provider's address, under which it publishes /.well-known/openid-configuration."),
  client_id: z.string().min(1).max(500).describe('What the provider knows moot by.'),
  client_secret_env: variableNameSchema.optional().describe('The variable that holds its secret, if it has one.'),
  scopes: z
    .array(claimSchema)
    .max(20)
    .default(['profile', 'email'])
    .describe('Asked for beside `openid`. Some providers need `groups`.'),
  name_claim: claimSchema
    .optional()
    .describe('The name that goes on record. Default: a verified `email`, else `preferred_username`, else `sub`.'),
  groups_claim: claimSchema
    .default('groups')
    .describe("The claim that lists a person's groups. Dots lead into a nested one."),
  groups: z
    .record(claimSchema, grantSchema)
    .refine((groups) => Object.keys(groups).length > 0, 'name at least one group, or nobody could sign in')
    .describe('What the members of the group NAME may do. Someone in none of these is refused.'),
  session: durationSchema.default('8h').describe('How long a sign-in lasts.'),
});
export type OidcConfig = z.infer<typeof oidcSchema>;

export const serverConfigSchema = z.strictObject({
  public_url: webUrlSchema.optional().describe('Where people reach the web page. Webhooks link to it.'),
  tokens: z
    .record(z.string().regex(/^\S(.{0,198}\S)?$/, 'expected a name of up to 200 characters'), tokenSchema)
    .default({})
    .describe('Who may use the HTTP API and the page. NAME goes on record as the starter or the reviewer.'),
  oidc: oidcSchema.optional().describe('Sign-in by OpenID Connect.'),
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

/** The spellings of one client's name that different tokens are limited to. To merge them would widen each one's reach. */
export function spellingsApart({ tokens }: ServerConfig): string[] {
  const scopes = tokens.map(({ clients = [] }) => clients);
  const names = [...new Set(scopes.flat())];
  const differ = (a: string, b: string): boolean => scopes.some((scope) => scope.includes(a) !== scope.includes(b));
  return names.filter((name) => names.some((other) => sameName(name, other) && differ(name, other)));
}
