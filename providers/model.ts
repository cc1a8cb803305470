import type { KeyLimits } from '../domain/models/facts';
import type { Fault, Message, Tokens, Tool, ToolCall } from '../domain/models/call';
import type { Waiting } from '../domain/models/wait';
import type { Provider } from '../domain/models/provider';
import type { CallOptions } from '../domain/config/settings';

export type Validation = { ok: true; value: unknown } | { ok: false; problems: string };

export interface ReplyFormat {
  name: string;
  /** The full JSON schema. The messages already describe it and contain the word "JSON". */
  schema: Record<string, unknown>;
  validate(value: unknown): Validation;
  /** Send no schema this once: constrained decoding gave an empty or looping reply. */
  unconstrained?: boolean;
  /** Ask for JSON without sending the schema, so that requests with different schemas share a cache. */
  schemaless?: boolean;
}

export interface Wait {
  /** How much longer it is expected to last. 0 when it is over. */
  ms: number;
  cause: Waiting['cause'];
}

export interface WaitOptions {
  /**
   * The longest wait for a rate limit or a loading model, counted from when the request leaves the provider's queue.
   * When the wait would be longer, a `long_wait` comes at once, with `retry_after_ms`. Without it, only the config's limits
   * are waited for, and a refusal is a fault.
   */
  maxWaitMs?: number;
  /** Called when a wait begins, when its end moves, and when it is over. It must not throw. */
  onWait?(wait: Wait): void;
}

export interface ModelRequest extends WaitOptions {
  model: string;
  /** Sent exactly as given. */
  messages: Message[];
  /** Absent for a free-text reply. */
  format?: ReplyFormat;
  /** Never together with `format`: a constrained decoder cannot emit a call. */
  tools?: Tool[];
  options: Omit<CallOptions, 'timeout' | 'attempts' | 'hedge_after' | 'short_lists' | 'max_wait'> & {
    max_tokens: number;
  };
  /** `max_tokens` may be raised, once the model has been seen to spend it on thinking. */
  mayRaiseCap?: boolean;
  /** How many characters of the messages' contents, from the start, other requests share. They are marked for caching. */
  sharedPrefix?: number;
  /** The longest silence, counted from when the request is sent. */
  silenceMs: number;
  /** Aborting closes the request, and `complete` rejects with the signal's reason. */
  signal: AbortSignal;
}

interface Exchange {
  /** The reply outside its reasoning, as far as it came. Empty when there was none. */
  text: string;
  reasoning: string;
  /** Zeros when the request was turned away before any work; nulls when the provider did not say. */
  tokens: Tokens;
  /** How the request differed from what was asked for, such as a dropped parameter or a plainer schema. */
  adjustments: string[];
  /** How long it waited behind the provider's other requests, and for its rate limits. */
  queuedMs?: number;
}

/**
 * `value` is the validated JSON, or the text for a free-text reply. A request with tools always gets `toolCalls`,
 * and both that and the text may be empty.
 */
export type ModelResult = Exchange &
  ({ ok: true; value: unknown; toolCalls?: ToolCall[] } | { ok: false; fault: Fault });

export interface EmbedRequest extends WaitOptions, Pick<ModelRequest, 'model' | 'silenceMs' | 'signal'> {
  texts: string[];
}

/** One vector for each text, in order. After a fault, `tokens` counts the batches that were served. */
export type EmbedResult = { tokens: Tokens } & ({ ok: true; vectors: number[][] } | { ok: false; fault: Fault });

/** What a server says of a model. */
export interface Found {
  digest?: string;
  /** For Ollama, the window that requests get when `context_tokens` is not set. */
  contextTokens?: number;
  limits?: KeyLimits;
}

export type ModelCheck = ({ ok: true } & Found) | { ok: false; fault: Fault };

/** Keeps what is learned about each model, and each provider's queue, so make one per process. */
export interface Models {
  /** One request, plus any that are turned away unserved: for a parameter, a schema, the pace or an old key. */
  complete(provider: Provider, request: ModelRequest): Promise<ModelResult>;
  /** Sends the texts in batches, one after another, through the same queue as `complete`. */
  embed(provider: Provider, request: EmbedRequest): Promise<EmbedResult>;
  /** Looks for a missing key or model without generating anything. */
  check(provider: Provider, model: string): Promise<ModelCheck>;
  /** Makes no request: it is what the config and the provider's answers so far have shown. */
  limits(provider: Provider, model: string): KeyLimits;
  close(): Promise<void>;
}
