import { fetchesKey, headerSecrets, type Provider, wireOf } from '../../domain/models/provider';
import { isObject, parseJson } from '../../domain/text/json';

/** Anything shorter is a placeholder, and hiding it would shred the message. */
const MIN_SECRET_LENGTH = 4;

const ANTHROPIC_VERSION = '2023-06-01';

const keyOf = (provider: Provider): string => provider.api_key?.trim() ?? '';

/** Why no request can be made with this provider's key, if that is so. */
export function keyProblem(provider: Provider): string | undefined {
  const key = keyOf(provider);
  // The engine saves a provider with blanks for these, and fills them in again from the config file.
  if (provider.api_key_command?.length === 0 || Object.values(provider.headers ?? {}).includes('')) {
    return `The config no longer gives the key command or the headers of ${provider.name}.`;
  }
  if (fetchesKey(provider)) return undefined;
  if (provider.api_key_env && !key) return `${provider.api_key_env} is not set, and ${provider.name} needs it.`;
  if (/[^ -~]/.test(key)) return `The key for ${provider.name} holds a line break or a character outside ASCII.`;
  return undefined;
}

/** What a key says of itself, if it is a JSON Web Token. */
export function claimsOf(key: string): Record<string, unknown> | undefined {
  const payload = /^eyJ[\w-]+\.([\w-]+)\.[\w-]*$/.exec(key)?.[1];
  const claims = payload && parseJson(Buffer.from(payload, 'base64url').toString());
  return isObject(claims) ? claims : undefined;
}

/** The only credentials that a request carries. Those that the SDKs pick up from the environment are thrown away. */
export function credentialHeaders(provider: Provider, env: NodeJS.ProcessEnv): Record<string, string> {
  const own = Object.entries(provider.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    ...(wireOf(provider) === 'anthropic' && provider.type !== 'vertex' && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...keyHeaders(provider, env),
    ...Object.fromEntries(own),
  };
}

function keyHeaders(provider: Provider, env: NodeJS.ProcessEnv): Record<string, string> {
  const key = keyOf(provider);
  if (!key) return {};
  // A token from Entra or Google is a bearer's on every protocol.
  if (!claimsOf(key) && provider.type !== 'vertex') {
    if (provider.type === 'azure') return { 'api-key': key };
    if (wireOf(provider) === 'anthropic') return { 'x-api-key': key };
  }

  const headers: Record<string, string> = { authorization: `Bearer ${key}` };
  if (new URL(provider.base_url).origin === 'https://api.openai.com') {
    if (env.OPENAI_ORG_ID) headers['openai-organization'] = env.OPENAI_ORG_ID;
    if (env.OPENAI_PROJECT_ID) headers['openai-project'] = env.OPENAI_PROJECT_ID;
  }
  return headers;
}

export function scrub(text: string, provider: Provider): string {
  return [keyOf(provider), ...headerSecrets(provider)]
    .filter(({ length }) => length >= MIN_SECRET_LENGTH)
    .reduce((shown, secret) => shown.replaceAll(secret, '[key]'), text);
}

/** Without a query, which may hold a secret, or a last slash. */
export function shownUrl(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}
