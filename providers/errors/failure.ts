import type { Allowance, Fault, FaultKind } from '../../domain/models/call';
import { oneLine } from '../../domain/text/printable';
import type { Provider } from '../../domain/models/provider';
import { scrub, shownUrl } from '../keys/credentials';

const MAX_MESSAGE_LENGTH = 2500;

interface Details {
  status?: number;
  retryAfterMs?: number;
  /** Where the usual advice for the kind would mislead. */
  mend?: string;
  /** Turned away before any work, so it cost nothing. */
  free?: boolean;
  /** The request field that the provider blamed. */
  param?: string;
  allowance?: Allowance;
  /** How many tokens too large the request was for that allowance. */
  excess?: number;
  /** The limit is this model's own, and not the whole key's. */
  perModel?: boolean;
  /** A local server is still loading the model. */
  loading?: boolean;
}

/** A fault on its way out of an adapter. Its message may still hold a key: `toFault` makes it fit to show. */
export class Failure extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
    readonly details: Details = {},
  ) {
    super(message);
  }
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  throw error;
}

function allowanceMend(kind: FaultKind, { unit, per, limit }: Allowance, { name }: Provider): string | undefined {
  const quota = `${limit === undefined ? '' : `${limit.toLocaleString('en-US')} `}${unit} a ${per}`;
  if (kind === 'too_large')
    return `The key at ${name} allows ${quota}. Shorten the brief, lower max_tokens, or raise the key's tier.`;
  if (per !== 'day') return undefined;
  return `The key's quota of ${quota} at ${name} is spent. Wait until it resets, or seat another model; --depth quick needs fewer calls.`;
}

function keyMend({ name, type, api_key_env, api_key, api_key_command, sign_in }: Provider): string {
  if (sign_in && !api_key && !api_key_command)
    return `Check that the identity that moot signs in with may use this model at ${name}.`;
  if (api_key_command) return `Check that providers.${name}.api_key_command prints a key that may use this model.`;
  if (type === 'azure' && api_key_env && !api_key)
    return `Set ${api_key_env}, or for Entra set providers.${name}.sign_in to azure.`;
  if (api_key_env) return `Set ${api_key_env} to a valid key that may use this model, in the environment or in .env.`;
  return api_key ? `Check providers.${name}.api_key.` : `Give the provider a key: set providers.${name}.api_key_env.`;
}

function usualMend(kind: FaultKind, provider: Provider, model: string): string {
  const { name, type } = provider;
  const another = 'give the seat another model or a fallback';
  switch (kind) {
    case 'auth':
      return keyMend(provider);
    case 'billing':
      if (provider.base_url.startsWith('https://openrouter.ai/'))
        return `Add credit at ${name}, or seat a model whose name ends in :free.`;
      return `Add credit or raise the spending limit at ${name}, or ${another}.`;
    case 'model_missing':
      return type === 'ollama'
        ? `Run \`ollama pull ${model}\`, or ${another}.`
        : `Check the name "${model}" and providers.${name}.base_url, or ${another}.`;
    case 'rate_limited':
      return `Try again later, raise the key's tier at ${name}, or ${another}.`;
    case 'long_wait':
      return `Wait until the limit at ${name} resets, raise max_wait, or ${another}.`;
    case 'overloaded':
      return `Try again later, or ${another}.`;
    case 'network':
      return type === 'ollama'
        ? `Start Ollama (\`ollama serve\`), or correct OLLAMA_HOST or providers.${name}.base_url.`
        : `Check that ${shownUrl(provider.base_url)} is up, and check providers.${name}.base_url and any proxy.`;
    case 'timeout':
      return `Raise timeout, or ${another}.`;
    case 'bad_response':
      return `Check that providers.${name}.base_url is the API's address. If it cannot stream, set stream: false.`;
    case 'filtered':
    case 'refused':
      return `Reword the brief, or ${another}.`;
    case 'too_large':
      return 'Shorten the brief or lower grounding.passage_tokens, or use a larger window (context_tokens) or model.';
    case 'cut_off':
      return "Raise max_tokens. If the reply stopped short of that cap, enlarge the server's context window.";
    case 'thought_too_long':
      return 'Raise max_tokens, or set think to low or false.';
    case 'no_tools':
      return 'Seat a model that takes tool calls, or turn them on at its server.';
    case 'bad_request':
      return `Check the seat's settings against the provider's message, or ${another}.`;
    default:
      return `Try again, or ${another}.`;
  }
}

export function toFault({ kind, message, details }: Failure, provider: Provider, model: string): Fault {
  return {
    kind,
    ...(details.status !== undefined && { status: details.status }),
    message: oneLine(scrub(message, provider), MAX_MESSAGE_LENGTH),
    mend:
      details.mend ??
      (details.allowance && allowanceMend(kind, details.allowance, provider)) ??
      usualMend(kind, provider, model),
    ...(details.retryAfterMs !== undefined && { retry_after_ms: details.retryAfterMs }),
    ...(details.allowance && { allowance: details.allowance }),
  };
}
