import type { Allowance, FaultKind } from '../../domain/models/call';
import type { ErrorBody } from '../errors/error-body';
import { type Headers, limitsIn } from './rate-headers';

/** What a refusal for going over a limit says about that limit. */
export interface Throttle {
  kind: FaultKind;
  allowance?: Allowance;
  excess?: number;
  /** The limit is this model's own, so the key's other models are free of it. */
  perModel?: boolean;
}

const SPENT = /credits? (are|is) depleted|spend(ing)? (cap|limit)/i;
/** Groq's "tokens per minute (TPM): Limit 8000", OpenAI's "requests per min", OpenRouter's "free-models-per-day". */
const IN_WORDS = /(request|token|model)s[ -]per[ -](min|day)(?:[^:]{0,12}: Limit:? (\d+))?/i;

function allowanceIn({ words, quotas, limit }: ErrorBody): Allowance | undefined {
  // Gemini lists each quota that was passed, and a day's outlasts a minute's.
  const quota = quotas.find(({ id }) => /PerDay/.test(id)) ?? quotas.find(({ id }) => /PerMinute/.test(id));
  if (quota) {
    const unit = /Token/.test(quota.id) ? 'tokens' : 'requests';
    return { unit, per: /PerDay/.test(quota.id) ? 'day' : 'minute', limit: quota.limit };
  }
  const [, unit, per, amount] = IN_WORDS.exec(words.toLowerCase()) ?? [];
  if (!unit) return undefined;
  return {
    unit: unit === 'token' ? 'tokens' : 'requests',
    per: per === 'day' ? 'day' : 'minute',
    limit: amount ? Number(amount) : limit,
  };
}

/** Throttles are told apart by their codes and figures: their wording speaks of quota and billing either way. */
export function readThrottle(body: ErrorBody, headers: Headers): Throttle {
  const { words, codes } = body;
  if ((/insufficient_quota|billing_|spend_limit/.test(codes) && !/per.minute/i.test(words)) || SPENT.test(words)) {
    return { kind: 'billing' };
  }
  const allowance = allowanceIn(body);
  // Free keys at Gemini and Mistral have a limit of 0 for a model that they lack.
  const hasNone =
    allowance?.limit === 0 || /\blimit: 0\b/.test(words) || limitsIn(headers).some(({ amount }) => amount === 0);
  if (hasNone) return { kind: 'model_missing' };

  const [, limit, requested] = /limit:? (\d+).{0,40}requested:? ~?(\d+)/i.exec(words) ?? [];
  if (Number(requested) > Number(limit)) {
    const per = allowance?.per ?? 'minute';
    return {
      kind: 'too_large',
      allowance: { unit: 'tokens', per, limit: Number(limit) },
      excess: Number(requested) - Number(limit),
    };
  }
  // Groq's day is a rolling one, and its Retry-After is true. Gemini asks for a short delay even when the day is spent.
  const isSpent = allowance?.per === 'day' && !headers['retry-after'];
  const perModel = /PerModel/.test(codes) || /limit reached for /i.test(words);
  return { kind: isSpent ? 'long_wait' : 'rate_limited', allowance, perModel };
}
