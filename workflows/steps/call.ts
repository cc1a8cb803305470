import { ActivityFailure, ApplicationFailure, CancelledFailure, isCancellation } from '@temporalio/workflow';
import type { CallLog, CallRequest } from '../../activities/call-model';
import type { Prepared } from '../../activities/prepare';
import { spendOf } from '../../domain/budget';
import { estimateTokens, type Fault } from '../../domain/call';
import { rootMessage } from '../../domain/failure';
import type { PromptMessage } from '../../domain/prompt';
import { seatName } from '../../domain/seats';
import type { Call } from '../../domain/usage';
import { modelActivity } from './activities';
import type { Budget } from './budget';
import type { Journal } from './journal';

/** Where a call belongs in the debate. */
export interface Slot {
  turn: string;
  seat: string;
  round: number;
  kind: string;
  closing: boolean;
}

export type Request = Omit<CallRequest, 'debate'>;

export type CallOutcome =
  | { outcome: 'answered'; call: string; content: Record<string, unknown> }
  | { outcome: 'failed'; fault: Fault; reasoned: boolean }
  | { outcome: 'reseated' };

/** Providers bill for the chat template and the schema, which the messages do not show. */
const OVERHEAD_TOKENS = 300;

/** Makes one activity of one request to one model, within the budget, and journals it however it ends. */
export class Caller {
  private made: number;

  constructor(
    private readonly journal: Journal,
    private readonly budget: Budget,
    private readonly prepared: Prepared,
  ) {
    this.made = journal.record.calls.length;
  }

  async call(slot: Slot, request: Request, onStart: () => void): Promise<CallOutcome> {
    const price = this.journal.record.settings.models[request.model]?.price ?? null;
    const ceiling = { input: this.inputCeiling(request), output: request.options.max_tokens };
    const most = spendOf(price, ceiling);
    if (!(await this.budget.hold(most, slot.closing))) return { outcome: 'reseated' };
    try {
      onStart();
      return await this.run(slot, request, { price, ceiling });
    } finally {
      this.budget.release(most);
    }
  }

  private async run(slot: Slot, request: Request, cost: Pick<Call, 'price' | 'ceiling'>): Promise<CallOutcome> {
    const { turn, seat, round, kind } = slot;
    const { model, options, messages } = request;
    const { id: debateId, brief, confidential, settings } = this.journal.record;
    const id = `call-${++this.made}`;
    const debate = { id: debateId, profile: this.prepared.profile, confidential, sources: brief.sources.length };
    const file = ({ attempts, replies, passages }: CallLog): void => {
      const call = { id, turn, seat, round, model, attempts, shown: passages.flat(), ...cost };
      this.journal.add({ type: 'call', call, options, replies, prompt: { template: messages, passages } });
    };

    this.journal.add({ type: 'asking', call: id, turn, seat, round, kind, model });
    try {
      const summary = `${seatName(seat, settings)} · round ${round} · ${model}`;
      const { content, ...log } = await modelActivity(id, summary)({ debate, ...request });
      file(log);
      return { outcome: 'answered', call: id, content };
    } catch (error) {
      const log = logOf(error);
      file(log);
      if (isCancellation(error)) throw error;
      const lost: Fault = { kind: 'bad_request', message: rootMessage(error), mend: "See the worker's log." };
      const fault = log.attempts.at(-1)?.fault ?? lost;
      return { outcome: 'failed', fault, reasoned: Boolean(log.replies.at(-1)?.reasoning) };
    }
  }

  private inputCeiling({ messages, passageTokens }: Request): number {
    const parts = messages.flatMap((message: PromptMessage) => message.parts);
    const text = parts.filter((part) => typeof part === 'string');
    const characters = this.journal.record.brief.sources.reduce((sum, source) => sum + source.characters, 0);
    const passages = text.length < parts.length ? Math.min(passageTokens, characters + OVERHEAD_TOKENS) : 0;
    return estimateTokens(text.join('\n\n')) + passages + OVERHEAD_TOKENS;
  }
}

function logOf(error: unknown): CallLog {
  const cause = error instanceof ActivityFailure ? error.cause : undefined;
  const log = cause instanceof ApplicationFailure || cause instanceof CancelledFailure ? cause.details?.[0] : undefined;
  return (log as CallLog | undefined) ?? { attempts: [], replies: [], passages: [] };
}
