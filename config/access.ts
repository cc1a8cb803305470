import { createHash } from 'node:crypto';
import type { z } from 'zod';
import { rightSchema, type ServerConfig, type serverConfigSchema, type Token } from '../domain/config/access';
import type { Webhook, webhookEntrySchema } from '../domain/debate/webhook';
import type { Report } from './yaml/problems';

/** A token whose variable is not set matters only to a server, which then refuses to start. */
export function resolveServer(
  { tokens, public_url, ...rest }: z.infer<typeof serverConfigSchema>,
  env: NodeJS.ProcessEnv,
): ServerConfig {
  const entries: Token[] = Object.entries(tokens).map(([name, token]) => ({ name, ...token }));
  if (env.MOOT_API_TOKEN?.trim()) entries.push({ token_env: 'MOOT_API_TOKEN', rights: rightSchema.options });
  return {
    ...rest,
    ...(public_url && { public_url: public_url.replace(/\/+$/, '') }),
    tokens: entries.map((token) => {
      const value = env[token.token_env]?.trim();
      return value ? { ...token, sha256: createHash('sha256').update(value).digest('hex') } : token;
    }),
  };
}

/** A secret that is not set matters only to a worker, whose deliveries wait for it. */
export function resolveWebhooks(
  entries: Record<string, z.infer<typeof webhookEntrySchema>>,
  env: NodeJS.ProcessEnv,
  report: Report,
): Webhook[] {
  return Object.entries(entries).map(([name, entry]) => {
    const secret = env[entry.secret_env]?.trim();
    if (secret && !/^(whsec_)?(?=.{32})([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/.test(secret)) {
      const mend = 'make one with `echo whsec_$(openssl rand -base64 32)`';
      report(['webhooks', name, 'secret_env'], `this variable must hold 24 bytes or more in base64: ${mend}`);
    }
    const { username, password } = new URL(entry.url);
    if (username || password) report(['webhooks', name, 'url'], 'take the user name and password out of the URL');
    return { name, ...entry, ...(secret && { secret }) };
  });
}
