import { z } from 'zod';
import { spaced } from '../text/spaced';

export interface Tool {
  name: string;
  description: string;
  /** The JSON schema of an object. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  /** Unique in its conversation. */
  id: string;
  name: string;
  /** Parsed JSON, or the model's raw text when that is not JSON. */
  arguments: unknown;
  /** Opaque JSON that the provider wants back unchanged, such as a thought signature. */
  extra?: unknown;
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  /** On an assistant's message. A `tool` message for each must follow it. */
  tool_calls?: ToolCall[];
  /** On a tool's message: the call that it answers, and the tool's name. */
  tool_call_id?: string;
  name?: string;
}

/** Null is a count that the provider did not give. */
export const tokensSchema = z.object({
  input: z.int().nullable(),
  output: z.int().nullable(),
  /** The part of `input` that was read from the provider's cache. */
  cached: z.int().optional(),
  /** The part of `input` that was written to it, where that has its own price. */
  cache_write: z.int().optional(),
  /** The part of `output` that went on thinking, shown or not. */
  reasoning: z.int().optional(),
});
export type Tokens = z.infer<typeof tokensSchema>;

/** The same request may succeed later, so Temporal retries it. */
const TRANSIENT = ['rate_limited', 'overloaded', 'network', 'timeout', 'bad_response'] as const;
/** The model is of no use to this debate, whatever it is asked. */
const UNAVAILABLE = ['auth', 'billing', 'model_missing', 'unknown_provider', 'untrusted', 'long_wait'] as const;
/** This request will not succeed on this model. */
const DECLINED = ['filtered', 'refused', 'too_large', 'bad_request', 'no_tools'] as const;
/** The model replied, but not with an answer. It is asked again, differently. */
const BROKEN = ['cut_off', 'thought_too_long', 'looping', 'empty', 'unreadable'] as const;

const allowanceSchema = z.object({
  unit: z.enum(['requests', 'tokens']),
  per: z.enum(['minute', 'day']),
  limit: z.number().optional(),
});
export type Allowance = z.infer<typeof allowanceSchema>;

export const faultSchema = z.object({
  kind: z.enum([...TRANSIENT, ...UNAVAILABLE, ...DECLINED, ...BROKEN, 'cancelled', 'deferred']),
  status: z.int().optional(),
  /** The provider's own words, or the validation errors. Never a key, and never the text of a reply. */
  message: z.string(),
  /** What a person can do about it. */
  mend: z.string(),
  retry_after_ms: z.number().optional(),
  /** The key's limit that the request ran into, when that is known. */
  allowance: allowanceSchema.optional(),
});
export type Fault = z.infer<typeof faultSchema>;
export type FaultKind = Fault['kind'];

const among =
  (kinds: readonly FaultKind[]) =>
  (fault: Fault): boolean =>
    kinds.includes(fault.kind);

export const isTransient = among(TRANSIENT);
export const isUnavailable = among(UNAVAILABLE);

/** Errs high, since budgets and context windows rest on it: three ASCII characters a token, and others one each. */
export function estimateTokens(text: string): number {
  const wide = text.replace(/\p{ASCII}+/gu, '').length;
  return Math.ceil((text.length - wide) / 3) + wide;
}

export function describeFault(model: string, { kind, status, message }: Fault): string {
  const what = [spaced(kind), status && `HTTP ${status}`].filter(Boolean).join(', ');
  return `${model} (${what}): ${message.replace(/[.\s]*$/, '.')}`;
}

export function describeWithMend(model: string, fault: Fault): string {
  return `${describeFault(model, fault)} ${fault.mend}`;
}
