import type { Provider } from '../domain/models/provider';

/** Anything shorter is a placeholder, and hiding it would shred the message. */
const MIN_SECRET_LENGTH = 4;

const keyOf = (provider: Provider): string => provider.api_key?.trim() ?? '';

/** Why no request can be made with this provider's key, if that is so. */
export function keyProblem(provider: Provider): string | undefined {
  const key = keyOf(provider);
  if (provider.api_key_env && !key) return `${provider.api_key_env} is not set, and ${provider.name} needs it.`;
  if (/[^ -~]/.test(key)) return `The key for ${provider.name} holds a line break or a character outside ASCII.`;
  return undefined;
}

/** The only credentials that a request carries. Those that the SDKs pick up from the environment are thrown away. */
export function credentialHeaders(provider: Provider, env: NodeJS.ProcessEnv): Record<string, string> {
  const key = keyOf(provider);
  if (!key) return {};
  if (provider.type === 'azure') return { 'api-key': key };

  const headers: Record<string, string> = { authorization: `Bearer ${key}` };
  if (new URL(provider.base_url).origin === 'https://api.openai.com') {
    if (env.OPENAI_ORG_ID) headers['openai-organization'] = env.OPENAI_ORG_ID;
    if (env.OPENAI_PROJECT_ID) headers['openai-project'] = env.OPENAI_PROJECT_ID;
  }
  return headers;
}

export function scrub(text: string, provider: Provider): string {
  const key = keyOf(provider);
  return key.length < MIN_SECRET_LENGTH ? text : text.replaceAll(key, '[key]');
}

/** Without a query, which may hold a secret, or a last slash. */
export function shownUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}
