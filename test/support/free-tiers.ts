import type { Script } from './model-server';
import { sendJson, tokenCap } from './model-server-wire';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export interface Asked {
  model: string;
  input: number;
  cap: number;
}
export interface Verdict {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}
/** One key's allowance. It charges a request that it lets through. */
export type Tier = (asked: Asked) => Verdict;

const SERVED = { status: 200 };
const seconds = (ms: number) => String(Math.ceil(ms / 1000));

/** So much in any stretch of time. `wait` is how long until an amount fits. */
function slidingWindow(limit: number, windowMs: number) {
  const taken: { at: number; amount: number }[] = [];
  return {
    take: (amount = 1) => void taken.push({ at: Date.now(), amount }),
    wait(amount = 1) {
      const last = taken.findLast((use) => (amount += use.amount) > limit);
      return last ? Math.max(0, last.at + windowMs - Date.now()) : 0;
    },
  };
}

/** Refills steadily, and is full again after `windowMs`. */
function bucket(limit: number, windowMs: number) {
  let fullAt = 0;
  const resetMs = () => Math.max(0, fullAt - Date.now());
  const left = () => Math.floor(limit - (resetMs() * limit) / windowMs);
  return {
    left,
    resetMs,
    take: (amount = 1) => void (fullAt = Date.now() + resetMs() + (amount * windowMs) / limit),
    wait: (amount = 1) => Math.max(0, ((amount - left()) * windowMs) / limit),
  };
}

function byModel(make: () => Tier): Tier {
  const tiers = new Map<string, Tier>();
  return (asked) => tiers.set(asked.model, tiers.get(asked.model) ?? make()).get(asked.model)!(asked);
}

/** 30 requests and 8,000 tokens a minute, and 1,000 requests a day. The whole cap is charged. */
export const groq = (tpm = 8000, minuteMs = MINUTE) =>
  byModel(() => {
    const [minute, day, tokens] = [bucket(30, minuteMs), bucket(1000, DAY), bucket(tpm, minuteMs)];
    const headers = () => ({
      'x-ratelimit-limit-requests': '1000',
      'x-ratelimit-remaining-requests': String(day.left()),
      'x-ratelimit-reset-requests': `${day.resetMs() / 1000}s`,
      'x-ratelimit-limit-tokens': String(tpm),
      'x-ratelimit-remaining-tokens': String(tokens.left()),
      'x-ratelimit-reset-tokens': `${(tokens.resetMs() / 1000).toFixed(3)}s`,
    });
    return ({ model, input, cap }) => {
      const size = input + cap;
      const refuse = (status: number, message: string, wait: number) => ({
        status,
        body: { error: { message, type: 'tokens', code: 'rate_limit_exceeded' } },
        headers: { ...headers(), 'retry-after': seconds(wait) },
      });
      const on = `model \`${model}\` on tokens per minute (TPM): Limit ${tpm},`;
      if (size > tpm)
        return refuse(413, `Request too large for ${on} Requested ${size}, please reduce your message size.`, MINUTE);
      if (tokens.wait(size))
        return refuse(
          429,
          `Rate limit reached for ${on} Used ${tpm - tokens.left()}, Requested ${size}.`,
          tokens.wait(size),
        );
      if (minute.wait())
        return refuse(
          429,
          `Rate limit reached for model \`${model}\` on requests per minute (RPM): Limit 30, Used 30, Requested 1.`,
          minute.wait(),
        );
      minute.take();
      day.take();
      tokens.take(size);
      return { ...SERVED, headers: headers() };
    };
  });

/** For each model, 5 requests a minute and 20 a day; for Flash-Lite, 15 and 500. It sends no headers. */
export const gemini = (minuteMs = MINUTE): Tier => {
  const tier = (perMinute: number, perDay: number) =>
    byModel(() => {
      const [minute, day] = [slidingWindow(perMinute, minuteMs), slidingWindow(perDay, DAY)];
      const refuse = (per: string, limit: number, wait: number) => {
        const violations = [
          { quotaId: `GenerateRequestsPer${per}PerProjectPerModel-FreeTier`, quotaValue: String(limit) },
        ];
        const message = 'You exceeded your current quota, please check your plan and billing details.';
        const details = [{ violations }, { retryDelay: `${seconds(wait)}s` }];
        return { status: 429, body: [{ error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details } }] };
      };
      return () => {
        if (day.wait()) return refuse('Day', perDay, 20_000);
        if (minute.wait()) return refuse('Minute', perMinute, minute.wait());
        minute.take();
        day.take();
        return SERVED;
      };
    });
  const [flash, lite] = [tier(5, 20), tier(15, 500)];
  return (asked) => (asked.model.includes('lite') ? lite : flash)(asked);
};

/** One request a second for the whole key, with no word on how long to wait, and no large model. */
export const mistral = (everyMs = 1000): Tier => {
  const window = slidingWindow(1, everyMs);
  return ({ model }) => {
    if (model.includes('large'))
      return {
        status: 403,
        body: {
          message: 'This model is not available in your subscription tier',
          type: 'tier_not_allowed',
          code: '1910',
        },
      };
    if (window.wait())
      return { status: 429, body: { message: 'Rate limit exceeded', type: 'rate_limited', code: '1300' } };
    window.take();
    return SERVED;
  };
};

/** For all free models together, 20 requests a minute and 50 a day. */
export const openrouter = (): Tier => {
  const [minute, day] = [slidingWindow(20, MINUTE), slidingWindow(50, DAY)];
  const refuse = (per: string, limit: number, wait: number) => {
    const headers = {
      'X-RateLimit-Limit': String(limit),
      'X-RateLimit-Remaining': '0',
      'X-RateLimit-Reset': String(Date.now() + wait),
    };
    return {
      status: 429,
      body: { error: { code: 429, message: `Rate limit exceeded: free-models-per-${per}.`, metadata: { headers } } },
    };
  };
  return () => {
    if (day.wait()) return refuse('day', 50, day.wait());
    if (minute.wait()) return refuse('min', 20, minute.wait());
    minute.take();
    day.take();
    return SERVED;
  };
};

/** Puts a tier in front of a script, and counts what it refuses. */
export function behind(tier: Tier, script?: Script): Script & { refused: number } {
  const guarded: ReturnType<typeof behind> = Object.assign(
    async (request: Parameters<Script>[0]) => {
      const { status, body, headers } = tier({
        model: request.model,
        input: Math.ceil(request.text.length / 4),
        cap: tokenCap(request),
      });
      if (status === 200) return { ...(await script?.(request)), headers };
      guarded.refused += 1;
      return { raw: (res: Parameters<typeof sendJson>[0]) => sendJson(res, status, body, headers) };
    },
    { refused: 0 },
  );
  return guarded;
}
