import { condition } from '@temporalio/workflow';
import type { Fault } from '../../domain/models/call';
import { summarizeFault } from '../../domain/models/notice';
import { citesById } from '../../domain/evidence/case-file';
import { shortHash } from '../../domain/text/hash';
import type { Turn } from '../../domain/debate/record';
import { isChosen, isDossier, partsOf } from '../../domain/models/prompt';
import { optionsOf, seatName } from '../../domain/models/seats';
import type { Task } from '../../prompts/task';
import type { ModelCalls, CallOutcome, Request, Slot, StartHedge } from './call';
import type { Optional } from './budget';
import { Concluded, SeatUnfilled, Unaffordable } from './endings';
import type { Journal } from '../runtime/journal';
import { askAgain, MAX_REGENERATIONS } from './regeneration';
import type { Seating } from './seating';

export interface AskOptions {
  /** The turn's share of the round's cap on output. */
  maxTokens?: number;
  /** Only a model that passes this test is asked, and nobody is absent when none answers. */
  only?(model: string): boolean;
  /** The debate can do without the turn, so a budget with no room for it gives `Unaffordable`, and stops nothing. */
  optional?: Optional;
}

type Prompt = Pick<Request, 'messages' | 'reply' | 'tools' | 'stored'> &
  Pick<Task<unknown>, 'maxTokens'> & { version: string };
type Answer = Pick<Turn, 'model' | 'call' | 'content'>;

export function keyOf(seat: string, round: number, { kind, about }: Task<unknown>): string {
  return [round, seat, kind, about].filter((part) => part !== undefined).join('/');
}

/** Gets one valid turn from a seat: regenerates a broken reply, hedges a stalled one, falls back, and escalates once. */
export class Asker {
  private readonly asked = new Map<string, Promise<Turn>>();
  /** The room that a model turned out to need for its thinking, so that no later turn pays to find out again. */
  private readonly room = new Map<string, number>();
  private inFlight = 0;
  private stopped = false;

  constructor(
    private readonly journal: Journal,
    private readonly seating: Seating,
    private readonly calls: ModelCalls,
    /** The most that a seat is shown in passages, beside the dossier. */
    private readonly passageTokens: () => number,
  ) {}

  /** A turn that was already given, in this run or before a retry, is never asked for again. */
  ask<Reply>(seat: string, round: number, task: Task<Reply>, options: AskOptions = {}): Promise<Turn<Reply>> {
    const turn = keyOf(seat, round, task);
    const finished = this.finished(turn);
    const { kind, closing = false, read } = task;
    const slot = { turn, seat, round, kind, closing, read, optional: options.optional };
    const pending = this.asked.get(turn) ?? (finished ? Promise.resolve(finished) : this.takeTurn(slot, task, options));
    this.asked.set(turn, pending);
    return pending as Promise<Turn<Reply>>;
  }

  finished(key: string): Turn | undefined {
    const { turns, lookup_turns } = this.journal.record;
    return turns.find((turn) => turn.key === key) ?? lookup_turns.find((turn) => turn.key === key);
  }

  /** Starts no more calls, and waits for those that are already being paid for. */
  async stop(): Promise<void> {
    this.stopped = true;
    await condition(() => this.inFlight === 0 && this.calls.idle);
  }

  private async takeTurn(slot: Slot, task: Task<unknown>, options: AskOptions): Promise<Turn> {
    const wording: string[] = [];
    const messages = task.compose(({ name, text }) => {
      wording.push(this.journal.record.settings.prompts[name] ?? text);
      return wording.at(-1) as string;
    });
    const { reply, tools, stored, maxTokens } = task;
    const prompt = {
      messages,
      reply,
      tools,
      stored,
      maxTokens,
      version: `${task.kind}@${shortHash(wording).slice(0, 8)}`,
    };

    this.inFlight += 1;
    let answer: Answer | undefined;
    try {
      answer = await this.firstAnswer(slot, prompt, options);
      answer = (await this.escalate(slot, prompt, options, answer)) ?? answer;
      return this.turnOf(slot, prompt, answer);
    } finally {
      // Also when the debate ends during the escalation: the first answer is paid for.
      if (answer) this.journal.add({ type: tools ? 'lookup_turn' : 'turn', turn: this.turnOf(slot, prompt, answer) });
      // The same turn may be wanted later, and not as an option.
      else if (options.optional) this.asked.delete(slot.turn);
      this.inFlight -= 1;
    }
  }

  private turnOf({ turn: key, seat, round, kind }: Slot, prompt: Prompt, answer: Answer): Turn {
    // On a replay after an upgrade, only the call knows which wording was sent.
    const prompt_version =
      this.journal.record.calls.find(({ id }) => id === answer.call)?.versions?.prompt ?? prompt.version;
    return { key, seat, round, kind, prompt_version, ...answer };
  }

  private async firstAnswer(slot: Slot, prompt: Prompt, options: AskOptions): Promise<Answer> {
    const failures = new Map<string, Fault>();
    /** The models that would have kept the turn waiting, and when each has room. */
    const deferred = new Map<string, number>();
    const untried = (model: string): boolean => !failures.has(model) && (options.only?.(model) ?? true);
    const alternatesOf = (model: string): string[] =>
      this.seating.alternates(slot.seat, model).filter((other) => untried(other) && !deferred.has(other));
    let last: string | undefined;
    for (;;) {
      const [soonest] = [...deferred].filter(([model]) => untried(model)).sort(([, a], [, b]) => a - b)[0] ?? [];
      const model = soonest ? (alternatesOf(soonest)[0] ?? soonest) : this.seating.candidates(slot.seat).find(untried);
      if (!model) throw this.unfilled(slot.seat, failures);

      const reason = deferred.has(model) ? undefined : last;
      const explain = (): void => {
        if (!options.only) this.seating.explain(slot.seat, slot.round, model, reason);
      };
      const startHedge: StartHedge = async (stalled) => {
        const other = this.seating.alternates(slot.seat, model).find(untried);
        return other ? this.hedge(slot, this.requestFor(slot, prompt, options, other), model, stalled) : undefined;
      };
      const mayDefer = !deferred.has(model) && (soonest !== undefined || alternatesOf(model).length > 0);
      const request = { ...this.requestFor(slot, prompt, options, model), mayDefer };
      const result = await this.askModel(slot, request, options, explain, startHedge);
      if (result.outcome === 'answered') return { model: result.model, call: result.call, content: result.content };
      if (result.outcome === 'unaffordable') throw new Unaffordable();
      if (result.outcome !== 'failed') continue;
      last = summarizeFault(model, result.fault);
      if (result.fault.kind === 'deferred') deferred.set(model, Date.now() + (result.fault.retry_after_ms ?? 0));
      else failures.set(model, result.fault);
    }
  }

  private async escalate(slot: Slot, prompt: Prompt, options: AskOptions, answer: Answer): Promise<Answer | undefined> {
    const { confidence } = answer.content;
    const threshold = this.journal.record.settings.routing.escalate_below;
    const model =
      typeof confidence === 'number' && confidence < threshold && this.seating.tierAbove(slot.seat, answer.model);
    if (!model || options.only?.(model) === false) return undefined;

    const reason = `${answer.model} gave confidence ${confidence}, under ${threshold}`;
    const explain = (): void =>
      this.seating.note({ seat: slot.seat, round: slot.round, cause: 'escalation', model, reason });
    const result = await this.askModel(slot, this.requestFor(slot, prompt, options, model), options, explain);
    if (result.outcome === 'failed')
      this.journal.warn(`An unsure turn could not go up a tier: ${summarizeFault(model, result.fault)}`);
    return result.outcome === 'answered' ? { model, call: result.call, content: result.content } : undefined;
  }

  private async hedge(slot: Slot, request: Request, slow: string, stalled: string): Promise<CallOutcome | undefined> {
    if (this.stopped) return undefined;
    const { model } = request;
    const reason = `${slow} had not answered within hedge_after`;
    const explain = (): void =>
      this.seating.note({ seat: slot.seat, round: slot.round, cause: 'hedge', model, reason });
    const result = await this.calls.hedge(slot, request, explain, stalled);
    if (result?.outcome === 'failed') this.seating.markDown(model, result.fault);
    return result;
  }

  private requestFor(
    { seat }: Slot,
    { maxTokens: usual, ...prompt }: Prompt,
    { maxTokens = Infinity }: AskOptions,
    model: string,
  ): Request {
    const { settings } = this.journal.record;
    const options = optionsOf(seat, model, settings, usual ? { max_tokens: usual } : {});
    const max_tokens = Math.min(Math.max(options.max_tokens, this.room.get(model) ?? 0), maxTokens);
    const chosen = partsOf(prompt.messages).filter(isChosen);
    const passageTokens = (chosen.find(isDossier)?.tokens ?? 0) + (chosen.every(isDossier) ? 0 : this.passageTokens());
    const numbered = citesById(this.journal.record) || undefined;
    return {
      model,
      ...prompt,
      options: { ...options, max_tokens },
      passageTokens,
      numbered,
      firmCap: maxTokens < Infinity,
    };
  }

  private async askModel(
    slot: Slot,
    first: Request,
    ask: AskOptions,
    onStart: () => void,
    startHedge?: StartHedge,
  ): Promise<CallOutcome> {
    const { model } = first;
    let request = first;
    let thinksLong = false;
    for (let regenerations = 0; ; regenerations++) {
      if (this.stopped) throw new Concluded();
      const result = await this.calls.call(slot, request, onStart, startHedge);
      if (result.outcome === 'answered' && result.model === model) {
        this.seating.markUp(model);
        if (thinksLong) this.room.set(model, request.options.max_tokens);
      }
      if (result.outcome !== 'failed') return result;

      this.seating.markDown(model, result.fault);
      thinksLong ||= result.fault.kind === 'thought_too_long';
      const again = askAgain(request, first, { ...result, regenerations, maxTokens: ask.maxTokens });
      if (!again || regenerations === MAX_REGENERATIONS) return result;
      request = again;
    }
  }

  private unfilled(seat: string, failures: Map<string, Fault>): SeatUnfilled {
    const faults = [...this.seating.outages(seat), ...failures];
    const what = `No model could fill the seat ${seatName(seat, this.journal.record.settings)} (${seat}).`;
    return new SeatUnfilled(faults.length > 0 ? what : `${what} Name one under seats.${seat}.`, faults);
  }
}
