import { OUTSIDE_ROUNDS } from '../../domain/debate/rounds';
import { condition } from '@temporalio/workflow';
import type { z } from 'zod';
import type { Prepared } from '../../activities/prepare/debate';
import type { CorpusKey } from '../../activities/reading/corpora';
import { estimateTokens } from '../../domain/models/call';
import type { EventBody } from '../../domain/debate/events';
import { citesById } from '../../domain/evidence/case-file';
import { draw } from '../../domain/text/hash';
import type { ModelFault } from '../../domain/models/notice';
import type { DebateRecord, Turn } from '../../domain/debate/record';
import { correctionsOf } from '../../domain/review/correction';
import type { Resolution } from '../../domain/review/review';
import { rulesOf } from '../protocols';
import { forAnyWorker } from '../protocols/catalog';
import { fixedWorkOf } from '../protocols/seats';
import type { Settings } from '../../domain/config/settings';
import type { Briefing } from '../../prompts/briefing';
import { withLookups } from '../../prompts/lookups';
import { summarizeRounds } from '../../prompts/recap';
import { classifyWork } from '../../prompts/routing';
import type { Task } from '../../prompts/task';
import { CaseFile } from './reading/case-file';
import { Lookups } from './reading/lookups';
import { Asker, keyOf, type AskOptions } from './ask';
import { Budget } from './budget';
import { ModelCalls } from './call';
import { Citations } from './citations';
import { Concluded, ModelsFailed, SeatUnfilled, together, Unaffordable } from './endings';
import type { Journal } from '../runtime/journal';
import type { Question, Reviews } from '../runtime/reviews';
import { Seating } from './seating';
import { Speakers, type Cited, type PersonOptions, type ReplyOptions, type Scored, type TurnOptions } from './speakers';
import { isLegacy } from '../../domain/debate/procedure';

/** All that a protocol may do. Retries, fallback, budgets and the audit trail happen behind it. */
export class Debate {
  readonly citations: Citations;
  readonly seating: Seating;
  readonly caseFile: CaseFile;
  private readonly lookups: Lookups;
  private readonly budget: Budget;
  private readonly asker: Asker;
  private readonly speakers = new Speakers(this);
  private readonly absences: ModelFault[] = [];
  private routed: Promise<void> | undefined;

  constructor(
    private readonly prepared: Prepared,
    private readonly journal: Journal,
    private readonly reviews: Reviews,
    canConclude: () => boolean,
  ) {
    this.seating = new Seating(journal, prepared);
    this.budget = new Budget(journal, reviews, this.seating, canConclude, prepared.earlier?.approvals);
    const calls = new ModelCalls(journal, this.budget, prepared);
    this.asker = new Asker(journal, this.seating, calls, () => this.caseFile.passageTokens);
    this.caseFile = new CaseFile(this, this.budget, calls.allowances);
    this.lookups = new Lookups(this, { asker: this.asker, calls, budget: this.budget, profile: prepared.profile });
    this.citations = new Citations(journal, this, prepared.doubts);
  }

  get record(): DebateRecord {
    return this.journal.record;
  }

  get brief(): Briefing {
    const { brief, options, started_at, conflicts, gaps, precedent } = this.record;
    if (isLegacy(this.record)) return brief;
    const today = brief.as_of ?? started_at.slice(0, 10);
    const framed = options.length > brief.options.length;
    const { dossier } = this.caseFile;
    return {
      ...brief,
      options,
      situation: {
        today,
        terse: Boolean(this.prepared.terse),
        framed,
        dossier,
        conflicts,
        gaps,
        remarks: precedent.remarks,
        hasTools: this.record.tools.length > 0,
      },
    };
  }

  get numbered(): boolean {
    return citesById(this.record);
  }

  /** Names the sources for an activity. */
  get corpus(): CorpusKey {
    return { id: this.record.id, sources: this.record.brief.sources.length };
  }

  get settings(): Settings {
    return this.record.settings;
  }

  /** A reviewer has ended the argument for want of budget. */
  get concluded(): boolean {
    return this.budget.concluded;
  }

  /** Drawn for a person's spot check, even if the judges agree. */
  get sampled(): boolean {
    return draw(this.record.id, 'sample') < this.settings.review.sample;
  }

  /** A seat's answer in free text. A number in place of the options is the round. */
  say(seat: string, prompt: string, options: TurnOptions | number = {}): Promise<string> {
    return this.speakers.say(seat, prompt, typeof options === 'number' ? { round: options } : options);
  }

  /** A seat's answer in the form of a zod schema. A model whose reply does not fit is told why, and asked again. */
  ask<Reply, const Options extends ReplyOptions>(
    seat: string,
    prompt: string,
    schema: z.ZodType<Reply>,
    options?: Options,
  ): Promise<Cited<Reply, Options>>;
  /** The turn for a task, from a seat that the debate cannot do without. */
  ask<Reply>(seat: string, round: number, task: Task<Reply>, options?: AskOptions): Promise<Turn<Reply>>;
  ask(seat: string, second: string | number, third: unknown, options?: ReplyOptions & AskOptions): Promise<unknown> {
    return typeof second === 'string'
      ? this.speakers.ask(seat, second, third as z.ZodType, options ?? {})
      : this.takeTurn(seat, second, third as Task<unknown>, options);
  }

  /** Asks the seats at once. One that no model can fill is absent, and with fewer than `quorum` replies the debate fails. */
  askAll<Reply, const Options extends ReplyOptions & { quorum?: number }>(
    seats: readonly string[],
    prompt: string | ((seat: string) => string),
    schema: z.ZodType<Reply>,
    options?: Options,
  ): Promise<{ seat: string; reply: Cited<Reply, Options> }[]> {
    const promptFor = typeof prompt === 'string' ? () => prompt : prompt;
    return this.speakers.askAll(seats, promptFor, schema as z.ZodType<Cited<Reply, Options>>, options ?? {});
  }

  /** `judge_a` and `judge_b` score what each of these seats said last. A person settles where they disagree. */
  judge(seats: readonly string[]): Promise<Scored[]> {
    return this.speakers.judge(seats);
  }

  /** Waits for a person, whose words are the `comment`. Undefined if nobody answers. A rejection ends the debate. */
  askPerson(question: string, options: PersonOptions = {}): Promise<Resolution | undefined> {
    return this.speakers.askPerson(question, options);
  }

  private async takeTurn<Reply>(
    seat: string,
    round: number,
    task: Task<Reply>,
    options?: AskOptions,
  ): Promise<Turn<Reply>> {
    if (this.settings.seats.router?.model && this.seating.isRouted(seat) && !fixedWorkOf(seat, rulesOf(this.record))) {
      await (this.routed ??= this.route());
    }
    const looksUp = this.lookups.areOffered(seat, task) && !this.asker.finished(keyOf(seat, round, task));
    const informed = looksUp ? withLookups(task, await this.lookups.before(seat, round, task)) : task;
    return this.asker.ask(seat, round, forAnyWorker(informed), options);
  }

  /** A seat that no model can fill is recorded as absent, and the debate goes on. */
  async tryAsk<Reply>(
    seat: string,
    round: number,
    task: Task<Reply>,
    options?: AskOptions,
  ): Promise<Turn<Reply> | undefined> {
    try {
      return await this.untilConcluded(() => this.ask(seat, round, task, options));
    } catch (error) {
      if (error instanceof Unaffordable) return undefined;
      if (!(error instanceof SeatUnfilled)) throw error;
      if (!options?.only) this.noteAbsent(seat, round, error);
      return undefined;
    }
  }

  noteAbsent(seat: string, round: number, { faults, message }: SeatUnfilled): void {
    this.absences.push(...faults);
    const noted = this.record.absent.some((absent) => absent.seat === seat && absent.round === round);
    if (!noted) this.note({ type: 'absent', seat, round, error: message });
  }

  /** Asks all the speakers at once, and returns the turns of those who answered. */
  async askEach<Speaker extends { id: string }, Reply>(
    speakers: Speaker[],
    round: number,
    taskFor: (speaker: Speaker) => Task<Reply>,
  ): Promise<Turn<Reply>[]> {
    const share = this.shareOfRound(speakers.length);
    const turns = await together(speakers.map((speaker) => this.tryAsk(speaker.id, round, taskFor(speaker), share)));
    return turns.filter((turn) => turn !== undefined);
  }

  shareOfRound(speakers: number): AskOptions {
    const cap = this.settings.budget.max_round_tokens;
    return cap === undefined ? {} : { maxTokens: Math.floor(cap / speakers) };
  }

  /** Undefined when a reviewer concluded the argument before `argue` was done. */
  async untilConcluded<Result>(argue: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await argue();
    } catch (error) {
      if (error instanceof Concluded) return undefined;
      throw error;
    }
  }

  requireQuorum(turns: unknown[], least: number, did = 'answered'): void {
    if (turns.length >= (this.concluded ? 1 : least)) return;
    throw new ModelsFailed(`Only ${turns.length} ${did}, and the debate needs ${least}.`, this.absences);
  }

  /** The rounds as text. Once they grow long, `seat` summarises all but the last. */
  async recap(seat: string, round: number, rounds: string[]): Promise<string> {
    const whole = rounds.join('\n\n');
    if (rounds.length < 2 || estimateTokens(whole) <= this.settings.budget.summarize_after) return whole;
    const summary = await this.tryAsk(seat, round, summarizeRounds(rounds.slice(0, -1).join('\n\n')));
    return summary ? `In summary: ${summary.content.text}\n\n${rounds.at(-1)}` : whole;
  }

  /** Undefined when there is no question, or nobody answered it. */
  async review(question: Question | undefined): Promise<Resolution | undefined> {
    if (!question) return undefined;
    if (!isLegacy(this.record)) await this.caseFile.measure();
    const answer = await this.reviews.ask(question);
    this.citations.correct(correctionsOf(answer ?? null));
    if (this.caseFile.isStale) await this.caseFile.update();
    else if (correctionsOf(answer ?? null).length > 0) await this.caseFile.strike(this.record.findings);
    return answer;
  }

  /** Resolves once `done` holds, or to false after `timeoutMs`. */
  async waitUntil(done: () => boolean, timeoutMs?: number): Promise<boolean> {
    return timeoutMs === undefined ? condition(done).then(() => true) : condition(done, timeoutMs);
  }

  note(event: EventBody): void {
    this.journal.add(event);
  }

  warn(warning: string): void {
    this.journal.warn(warning);
  }

  /** Lets the calls in flight end, whatever ended the debate. */
  async windDown({ measure = true } = {}): Promise<void> {
    await this.asker.stop();
    await this.citations.settled().catch(() => undefined);
    if (measure && this.numbered) await this.caseFile.measure();
  }

  private async route(): Promise<void> {
    const turn = await this.tryAsk('router', OUTSIDE_ROUNDS, classifyWork(this.brief));
    if (turn)
      this.seating.classification = { work: turn.content.work, reason: `the router said "${turn.content.reason}"` };
  }
}
