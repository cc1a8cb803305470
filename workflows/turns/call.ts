import { ActivityFailure, ApplicationFailure, CancelledFailure, isCancellation } from '@temporalio/workflow';
import type { CallLog, CallRequest } from '../../activities/calls/call-model';
import type { Prepared } from '../../activities/prepare/debate';
import { mostOf, type Spend } from '../../domain/models/budget';
import { estimateTokens, isTransient, type Fault } from '../../domain/models/call';
import { toMillis } from '../../domain/config/duration';
import { rootMessage } from '../../domain/failure';
import { isChosen, isDossier, isExcerpt, partsOf } from '../../domain/models/prompt';
import { seatName } from '../../domain/models/seats';
import { shortHash } from '../../domain/text/hash';
import type { Attempt, Call } from '../../domain/models/usage';
import type { Task } from '../../prompts/task';
import { modelActivity } from '../runtime/activities';
import type { Budget, Optional } from './budget';
import { hedged } from './hedge';
import { cutsOf, fitsPayload, LongTexts } from './long-texts';
import type { Journal } from '../runtime/journal';
import { priceOf } from '../../domain/models/price';

/** Where a call belongs in the debate. */
export interface Slot {
  turn: string;
  seat: string;
  round: number;
  kind: string;
  closing: boolean;
  optional?: Optional;
  read?: Task<unknown>['read'];
}

export type Request = Omit<CallRequest, 'debate' | 'budgeted'>;

export type CallOutcome =
  | { outcome: 'answered'; model: string; call: string; content: Record<string, unknown> }
  | { outcome: 'failed'; fault: Fault; reasoned: boolean; attempts: number }
  | { outcome: 'reseated' | 'unaffordable' };

/** Starts a call to race the one with this ID, if there is a model to ask. */
export type StartHedge = (stalled: string) => Promise<CallOutcome | undefined>;

type Terms = Pick<Call, 'id' | 'price' | 'ceiling' | 'hedges'>;

/** Providers bill for the chat template and the schema, which the messages do not show. */
const OVERHEAD_TOKENS = 300;

const TOO_LARGE: CallOutcome = {
  outcome: 'failed',
  fault: { kind: 'too_large', message: 'A part of the prompt is over 1.5 MB.', mend: 'Lower max_tokens.' },
  reasoned: false,
  attempts: 0,
};

/** Makes one activity of one request to one model, within the budget, and journals it however it ends. */
export class ModelCalls {
  /** Tokens a minute, by model. A key's allowance shows only once it has been used. */
  readonly allowances: Record<string, number> = {};
  private readonly texts = new LongTexts();
  private made: number;
  private inFlight = 0;

  constructor(
    private readonly journal: Journal,
    private readonly budget: Budget,
    private readonly prepared: Prepared,
  ) {
    this.made = prepared.earlier?.calls ?? journal.record.calls.length;
  }

  /** No call is in flight, not even one that lost a race and is being cancelled. */
  get idle(): boolean {
    return this.inFlight === 0;
  }

  async call(slot: Slot, request: Request, onStart: () => void, spare?: StartHedge): Promise<CallOutcome> {
    if (!fitsPayload(request.messages, cutsOf(request.messages))) return TOO_LARGE;
    const { most, ...cost } = this.costOf(request);
    const held = await (slot.optional
      ? this.budget.holdOptional(most, slot.optional)
      : this.budget.hold(most, slot.closing));
    if (!held) return { outcome: slot.optional ? 'unaffordable' : 'reseated' };
    onStart();
    const id = this.nextId();
    const run = (): Promise<CallOutcome> => this.run(slot, request, { id, ...cost }, most);
    const { hedge_after } = request.options;
    const racing = spare && hedge_after !== undefined;
    const result = await (racing ? hedged(run, toMillis(hedge_after), () => spare(id)) : run());

    // Under a budget an activity stops at its first billed failure, so that the next attempt is set aside for too.
    const stoppedEarly = this.budget.isLimited && result.outcome === 'failed' && isTransient(result.fault);
    const attempts = stoppedEarly ? request.options.attempts - result.attempts : 0;
    if (attempts <= 0) return result;
    return this.call(slot, { ...request, options: { ...request.options, attempts } }, onStart, spare);
  }

  /** A call to race the stalled one. Undefined when the budget has no room for both. */
  async hedge(slot: Slot, request: Request, onStart: () => void, stalled: string): Promise<CallOutcome | undefined> {
    const { most, ...cost } = this.costOf(request);
    if (!this.budget.holdIfFree(most)) return undefined;
    onStart();
    return this.run(slot, request, { id: this.nextId(), ...cost, hedges: stalled }, most);
  }

  /** Journals a request that an activity made on its own, as a search does of the embedder. */
  record({ turn, seat, round, kind }: Slot, model: string, attempt: Attempt, input: number): void {
    const id = this.nextId();
    const call = {
      id,
      turn,
      seat,
      round,
      model,
      attempts: [attempt],
      shown: [],
      spare: true,
      price: this.priceOf(model),
      ceiling: { input, output: 0 },
    };
    this.journal.add({ type: 'asking', call: id, turn, seat, round, kind, model });
    this.journal.add({
      type: 'call',
      call,
      options: {},
      replies: [{ text: '', reasoning: '' }],
      prompt: { messages: [] },
    });
  }

  priceOf(model: string): Call['price'] {
    return priceOf(model, this.journal.record);
  }

  private nextId(): string {
    return `call-${++this.made}`;
  }

  private costOf(request: Request): Pick<Call, 'price' | 'ceiling'> & { most: Spend } {
    const price = this.priceOf(request.model);
    const ceiling = { input: this.inputCeiling(request), output: request.options.max_tokens };
    return { price, ceiling, most: mostOf(price, ceiling) };
  }

  private async run(slot: Slot, request: Request, { id, ...terms }: Terms, held: Spend): Promise<CallOutcome> {
    const { turn, seat, round, kind } = slot;
    const { model, options } = request;
    let { messages } = request;
    const { id: debateId, brief, confidential, settings } = this.journal.record;
    const debate = { id: debateId, profile: this.prepared.profile, confidential, sources: brief.sources.length };
    const file = ({
      attempts,
      replies,
      stored,
      passages,
      shown = passages.flat(),
      whole,
      versions,
      template,
      tokens_per_minute,
    }: CallLog): void => {
      if (tokens_per_minute) this.allowances[model] = tokens_per_minute;
      const call = {
        id,
        turn,
        seat,
        round,
        model,
        attempts,
        shown,
        whole,
        spare: slot.optional === 'spare' || undefined,
        versions,
        ...terms,
      };
      const prompt = {
        template: messages,
        passages,
        ...(template !== shortHash(messages) && { unconfirmed: true as const }),
      };
      this.journal.add({ type: 'call', call, options, replies, stored, prompt });
    };

    this.inFlight += 1;
    this.journal.add({ type: 'asking', call: id, turn, seat, round, kind, model });
    try {
      const budgeted = this.budget.isLimited;
      const summary = `${seatName(seat, settings)} · round ${round} · ${model}`;
      const cuts = cutsOf(messages);
      if (cuts.length > 0) messages = await this.texts.byReference(messages, cuts);
      const { content, ...log } = await modelActivity(id, summary)({ debate, ...request, messages, budgeted });
      const reply = slot.read?.(content) ?? { content };
      const filed = 'problems' in reply ? asUnreadable(log, reply.problems) : log;
      file(filed);
      return 'problems' in reply
        ? failureOf(filed, reply.problems)
        : { outcome: 'answered', model, call: id, ...reply };
    } catch (error) {
      const log = logOf(error);
      file(log);
      if (isCancellation(error)) throw error;
      return failureOf(log, rootMessage(error));
    } finally {
      this.budget.release(held);
      this.inFlight -= 1;
    }
  }

  private inputCeiling({ messages, passageTokens, tools = [] }: Request): number {
    const parts = partsOf(messages);
    const text = parts.filter((part) => typeof part === 'string');
    const characters = this.journal.record.brief.sources.reduce((sum, source) => sum + source.characters, 0);
    const most = characters + OVERHEAD_TOKENS + (parts.find(isDossier)?.tokens ?? 0);
    const chosen = parts.some(isChosen) ? Math.min(passageTokens, most) : 0;
    const given = parts.filter(isExcerpt).reduce((sum, { tokens }) => sum + tokens, 0);
    const described = tools.flatMap((tool) => (typeof tool === 'string' ? [] : JSON.stringify(tool)));
    return estimateTokens([...text, ...described].join('\n\n')) + chosen + given + OVERHEAD_TOKENS;
  }
}

/** `otherwise` is for a call whose log is lost. */
function failureOf({ attempts, replies }: CallLog, otherwise: string): CallOutcome {
  const fault = attempts.at(-1)?.fault ?? { kind: 'bad_request', message: otherwise, mend: "See the worker's log." };
  return { outcome: 'failed', fault, reasoned: Boolean(replies.at(-1)?.reasoning), attempts: attempts.length };
}

function asUnreadable(log: CallLog, message: string): CallLog {
  const fault: Fault = { kind: 'unreadable', message, mend: 'Seat a stronger model, or ask for a simpler reply.' };
  return { ...log, attempts: log.attempts.with(-1, { ...(log.attempts.at(-1) as Attempt), fault }) };
}

function logOf(error: unknown): CallLog {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  const log = cause instanceof ApplicationFailure || cause instanceof CancelledFailure ? cause.details?.[0] : undefined;
  // Temporal itself cancels a call that is between two attempts, with a note of its own in place of their log.
  if (typeof log === 'string') return cancelledUnseen();
  return (log as CallLog | undefined) ?? { attempts: [], replies: [], passages: [] };
}

function cancelledUnseen(): CallLog {
  const message = 'The call was cancelled while it waited to run. Any attempts before that are not on record.';
  const fault: Fault = { kind: 'cancelled', message, mend: '' };
  const attempt = {
    at: new Date().toISOString(),
    ms: 0,
    fault,
    tokens: { input: null, output: null },
    adjustments: [],
  };
  return { attempts: [attempt], replies: [{ text: '', reasoning: '' }], passages: [] };
}
