import { ApplicationFailure, CancelledFailure, Context } from '@temporalio/activity';
import { describeFault, isTransient, type Fault, type Message, type Tool } from '../../domain/models/call';
import type { Waiting } from '../../domain/models/wait';
import type { Called } from '../../domain/debate/events';
import { findProvider } from '../../domain/models/find-provider';
import { isExcerpt, partsOf, type PromptMessage } from '../../domain/models/prompt';
import type { SeatOptions } from '../../domain/models/seats';
import { shortHash } from '../../domain/text/hash';
import type { Attempt, Call } from '../../domain/models/usage';
import type { ReplySpec } from '../../prompts/task';
import type { ModelRequest, ModelResult, Wait } from '../../providers/model';
import type { CorpusKey } from '../reading/corpora';
import type { Services } from '../dependencies';
import { whileHeartbeating } from '../heartbeat';
import { toolsNamed } from '../reading/look-up';
import { withSources, type Shown } from './passages';
import { formatOf, idsShownIn } from './reply-format';
import { despiteOutages, storeText, type StoredCall, withStoredTexts } from './stored';
import type { Run } from './templates';
import { requestOptionsOf } from '../../providers/request-options';

export interface CallRequest {
  debate: CorpusKey & { profile: string; confidential: boolean };
  model: string;
  messages: PromptMessage[];
  /** The version of the messages' wording. Absent under procedure 1. */
  version?: string;
  /** Absent for free text. */
  reply?: ReplySpec;
  unconstrained?: boolean;
  tools?: (string | Tool)[];
  /** The replies go to the archive, and only their hash to history. */
  stored?: boolean;
  /** Sources are shown with sentence IDs. */
  numbered?: boolean;
  options: SeatOptions;
  /** The most source text to show. */
  passageTokens: number;
  /** Only one attempt that may be billed has been set aside for. */
  budgeted?: boolean;
  /** The cap is a share of the round's, so no room for thinking may be added to it. */
  firmCap?: boolean;
  /** The seat has another model, so a long wait for this one ends at once, as `deferred`. */
  mayDefer?: boolean;
}

/** History keeps only an activity's last failure, so this rides in heartbeats from one attempt to the next. */
export interface CallLog extends Shown, Pick<Called, 'replies' | 'stored'> {
  attempts: Attempt[];
  versions?: Call['versions'];
  /** A hash of the messages that the activity was given. */
  template?: string;
  /** The key's allowance for this model, as far as the worker now knows it. */
  tokens_per_minute?: number;
}

/** Followers read the wait from here. */
type Heartbeat = CallLog & { waiting?: Waiting };

type Learnt = Shown & Pick<CallLog, 'tokens_per_minute'>;

/** What came of one request. */
export interface Sent {
  result: ModelResult;
  shown: Learnt;
  began: number;
  ms: number;
}

/** Temporal caps a payload at 2 MB. A longer answer is refused, and longer reasoning is kept only this far. */
const MAX_CHARACTERS = 150_000;
const MAX_CHARACTERS_OF_A_BROKEN_STREAM = 4000;
const MAX_BACKOFF_MS = 20_000;
const DEFER_AFTER_MS = 15_000;

/** One request to one model. It fails as retryable while the fault is transient and attempts remain. */
export async function callModel(
  services: Services,
  request: CallRequest,
): Promise<CallLog & { content: Record<string, unknown> }> {
  const context = Context.current();
  services.templates.keep(context.info.workflowExecution as Run, context.info.activityId, request.messages);
  const { waiting, ...log }: Heartbeat = context.info.heartbeatDetails ?? { attempts: [], replies: [], passages: [] };
  // A copy, since a heartbeat is encoded later, and must not count an attempt whose result may yet be lost.
  const heartbeat: Heartbeat = structuredClone(log);
  const onWait = ({ ms, cause }: Wait): void => {
    heartbeat.waiting = ms > 0 ? { cause, until: new Date(Date.now() + ms).toISOString() } : undefined;
  };
  const began = Date.now();
  const shown: Shown = { passages: log.passages, shown: log.shown, whole: log.whole };
  const sent = (result: ModelResult): Sent => ({ result, shown, began, ms: Date.now() - began });
  const sendOnce = (): Promise<Sent> =>
    services.kept.once(log.attempts.length, (signal) => send(services, request, shown, { signal, onWait }).then(sent));

  const { result, ...made } = await whileHeartbeating(sendOnce, heartbeat).catch((error: unknown) => {
    // A worker that shuts down has not cancelled anything: the call runs again elsewhere, and counts as no attempt.
    if (!context.cancellationDetails?.cancelRequested) throw error;
    return sent(turnedAway({ kind: 'cancelled', message: 'The call was cancelled.', mend: '' }, null));
  });

  const fault = result.ok ? null : result.fault;
  const kept = fault && isTransient(fault) ? MAX_CHARACTERS_OF_A_BROKEN_STREAM : MAX_CHARACTERS;
  const { tokens, adjustments, queuedMs: queued_ms } = result;
  Object.assign(log, made.shown);
  log.template = shortHash(request.messages);
  if (request.version) log.versions = { prompt: request.version, passages: request.numbered ? 2 : 1 };
  log.attempts.push({ at: new Date(made.began).toISOString(), ms: made.ms, queued_ms, fault, tokens, adjustments });
  log.replies.push({ text: clipped(result.text, kept), reasoning: clipped(result.reasoning, kept) });
  context.log.info('model call', { model: request.model, ms: made.ms, fault: fault?.kind, tokens });

  const content = result.ok ? contentOf(result, request) : undefined;
  const filed = request.stored ? await storeReplies(services, log, content) : log;
  if (!result.ok) throw failureOf(result.fault, request, { log, filed }, services.archive.encrypted);
  const ranges = partsOf(request.messages).find(isExcerpt)?.ranges;
  return { ...filed, content: filed.stored ? { stored: filed.stored, ranges } : (content ?? {}) };
}

function contentOf(
  { value, toolCalls }: ModelResult & { ok: true },
  { reply, tools }: CallRequest,
): Record<string, unknown> {
  if (reply) return value as Record<string, unknown>;
  return tools ? { text: value, calls: toolCalls ?? [] } : { text: value };
}

async function storeReplies({ archive }: Services, log: CallLog, content: StoredCall['content']): Promise<CallLog> {
  const text = JSON.stringify({ replies: log.replies, content } satisfies StoredCall);
  // A call that is being cancelled has its log stored too, if that does not take long.
  const { cancellationDetails, cancellationSignal } = Context.current();
  const signal = cancellationDetails?.cancelRequested ? AbortSignal.timeout(MAX_BACKOFF_MS) : cancellationSignal;
  const stored = await whileHeartbeating(() => despiteOutages(() => storeText(archive, text), signal), {
    ...log,
    attempts: log.attempts.slice(0, -1),
    replies: log.replies.slice(0, -1),
  });
  return { ...log, replies: [], stored };
}

async function send(
  services: Services,
  request: CallRequest,
  shown: Learnt,
  { signal, onWait }: Pick<ModelRequest, 'signal' | 'onWait'>,
): Promise<ModelResult> {
  const { providers } = (await services.profiles.get(request.debate.profile)).config;
  const found = findProvider(providers, request.model);
  if (!found.ok) return turnedAway(found.fault);
  const { provider, model } = found;
  if (request.debate.confidential && !provider.trusted) {
    const message = `The debate holds confidential context, and ${provider.name} is not trusted.`;
    return turnedAway({ kind: 'untrusted', message, mend: 'Seat a model on a trusted provider.' });
  }

  const template = await despiteOutages(() => withStoredTexts(services.archive, request.messages), signal);
  const { messages, sharedPrefix, ...sources } = await withSources(
    services,
    provider,
    { ...request, messages: template },
    signal,
  );
  Object.assign(shown, sources);
  const { options, silenceMs, maxWaitMs } = requestOptionsOf(request.options);
  const { reply, numbered, unconstrained, tools } = request;
  const format = reply && {
    ...formatOf(reply, request.options.short_lists, numbered ? idsShownIn(messages) : undefined),
    unconstrained,
  };
  const result = await services.models.complete(provider, {
    model,
    messages,
    sharedPrefix,
    format,
    tools: tools && toolsNamed(tools),
    options,
    silenceMs,
    maxWaitMs: Math.min(maxWaitMs, request.mayDefer ? DEFER_AFTER_MS : Infinity),
    mayRaiseCap: !request.budgeted && !request.firmCap,
    signal,
    onWait,
  });
  shown.tokens_per_minute = services.models.limits(provider, model).tokens_per_minute;
  const fault = result.ok ? faultOfText(result.text, messages) : request.mayDefer && deferral(result.fault, maxWaitMs);
  return fault ? { ...result, ok: false, fault } : result;
}

/** A wait that would have been sat out if the seat had no other model. A spent daily quota is not one. */
function deferral(fault: Fault, maxWaitMs: number): Fault | undefined {
  const passes = (fault.retry_after_ms ?? Infinity) <= maxWaitMs && fault.allowance?.per !== 'day';
  return fault.kind === 'long_wait' && passes ? { ...fault, kind: 'deferred' } : undefined;
}

function faultOfText(text: string, messages: Message[]): Fault | undefined {
  if (text.length > MAX_CHARACTERS)
    return {
      kind: 'too_large',
      message: `The reply is over ${MAX_CHARACTERS} characters.`,
      mend: 'Lower max_tokens.',
    };
  // A weak model may copy out its material, and free text has no schema to stop that.
  const [tag] = /^<(?:brief|documents)>/.exec(text.trimStart()) ?? [];
  const echoes = tag && messages.at(-1)?.content.includes(tag);
  return echoes
    ? { kind: 'looping', message: 'The reply repeats the prompt.', mend: 'Seat a stronger model.' }
    : undefined;
}

function turnedAway(fault: Fault, tokens: 0 | null = 0): ModelResult {
  return { ok: false, fault, text: '', reasoning: '', tokens: { input: tokens, output: tokens }, adjustments: [] };
}

function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}\n[${text.length - most} more characters were not kept]` : text;
}

/** `filed` is the log as history is to have it. */
function failureOf(
  fault: Fault,
  { model, options, budgeted }: CallRequest,
  { log, filed }: Record<'log' | 'filed', CallLog>,
  encrypted: boolean,
): Error {
  if (fault.kind === 'cancelled') return new CancelledFailure(fault.message, [filed]);
  // A provider's words can quote the prompt, and Temporal does not encrypt a failure's message.
  const message = encrypted ? `${model}: ${fault.kind}` : describeFault(model, fault);
  const mayBeBilled = log.attempts.at(-1)?.tokens.input !== 0;
  if (!isTransient(fault) || log.attempts.length >= options.attempts || (budgeted && mayBeBilled)) {
    return ApplicationFailure.create({ message, type: fault.kind, nonRetryable: true, details: [filed] });
  }
  Context.current().heartbeat(log);
  const backoff = Math.min(MAX_BACKOFF_MS, 500 * 2 ** log.attempts.length) * (0.5 + Math.random() / 2);
  return ApplicationFailure.create({
    message,
    type: fault.kind,
    nextRetryDelay: Math.ceil(fault.retry_after_ms || backoff),
  });
}
