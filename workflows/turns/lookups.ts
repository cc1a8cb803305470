import type { Embedder } from '../../activities/embed';
import type { Lookup } from '../../domain/evidence/case-file';
import { mostOf } from '../../domain/models/budget';
import type { ToolCall } from '../../domain/models/call';
import { summarizeFault } from '../../domain/models/notice';
import { EMBEDDER, embeddersOf } from '../../domain/models/seats';
import { isObject } from '../../domain/text/json';
import { oneLine } from '../../domain/text/printable';
import { briefText } from '../../prompts/blocks';
import { lookUpFor, type LookupStep } from '../../prompts/lookups';
import type { Task } from '../../prompts/task';
import { activities } from '../runtime/activities';
import type { Asker } from './ask';
import type { Budget } from './budget';
import type { ModelCalls } from './call';
import { OUTSIDE_ROUNDS } from './citations';
import type { Debate } from './debate';
import { ifAnswered } from './endings';

const MAX_ARGUMENTS = 10_000;

/** Lets a seat call tools before it speaks. Nothing that goes wrong here costs the seat its turn. */
export class Lookups {
  constructor(
    private readonly debate: Debate,
    private readonly parts: { asker: Asker; calls: ModelCalls; budget: Budget; profile: string },
  ) {}

  /** A source has a table, or is not shown whole. */
  get areOffered(): boolean {
    const { plan } = this.debate.caseFile;
    return (
      plan !== undefined && this.debate.settings.reading.lookups > 0 && (plan.mode !== 'whole' || plan.tables !== '')
    );
  }

  /** What the seat looks up for this task. A model without tool calls has the passages that were found for it. */
  async before(seat: string, round: number, task: Task<unknown>): Promise<Lookup[]> {
    const { settings, caseFile } = this.debate;
    const { lookups: most } = settings.reading;
    const steps: LookupStep[] = [];
    const made = (): Lookup[] => steps.flatMap(({ lookups }) => lookups);
    const tried = new Set<string>();
    let model = this.modelFor(seat);
    while (model && !tried.has(model) && made().length < most) {
      const asking = lookUpFor(task, { tables: caseFile.plan?.tables ?? '', most, steps });
      // One model makes all of a turn's calls, since another could not take over its tool calls' IDs and signatures.
      const turn = await ifAnswered(
        this.parts.asker.ask(seat, round, asking, { optional: 'spare', only: (other) => other === model }),
      );
      if (turn?.content.calls.length === 0 || (!turn && steps.length > 0)) break;
      if (turn) {
        const lookups: Lookup[] = [];
        for (const call of turn.content.calls.slice(0, most - made().length)) {
          const earlier = this.debate.record.lookups.filter((lookup) => lookup.turn === turn.key)[lookups.length];
          lookups.push(earlier ?? (await this.run(seat, turn.key, call)));
        }
        steps.push({ ...turn.content, lookups });
      } else tried.add(model);
      model = turn?.model ?? this.modelFor(seat);
    }
    return made();
  }

  /** The model that will speak for the seat, unless it has refused tools before. */
  private modelFor(seat: string): string | undefined {
    const [model] = this.debate.seating.candidates(seat);
    const refused = this.debate.record.calls.some(
      (call) => call.model === model && call.attempts.at(-1)?.fault?.kind === 'no_tools',
    );
    return refused ? undefined : model;
  }

  private async run(seat: string, turn: string, { name, arguments: given }: ToolCall): Promise<Lookup> {
    const { debate } = this;
    const fits = isObject(given) && JSON.stringify(given).length <= MAX_ARGUMENTS;
    const asked = {
      tool: oneLine(name, 100),
      arguments: fits ? given : { unreadable: oneLine(JSON.stringify(given) ?? '', 500) },
    };
    const results = debate.record.lookups.filter(({ unsourced }) => !unsourced).flatMap(({ rows }) => rows);
    const { embedded = [], ...result } = await activities.lookUp({
      ...asked,
      debate: debate.corpus,
      tokens: debate.caseFile.plan?.lookupTokens ?? 0,
      known: name === 'calculate' ? [briefText(debate.brief), ...results].join('\n') : '',
      embedder: name === 'search' ? this.embedder() : undefined,
    });
    for (const { model, attempt } of embedded) {
      const slot = { turn, seat: EMBEDDER, round: OUTSIDE_ROUNDS, kind: 'embedding', closing: false };
      this.parts.calls.record(slot, model, attempt, attempt.fault ? 0 : this.sourceTokens);
      if (attempt.fault)
        debate.warn(
          `The embedder failed, so a search may have gone by words alone: ${summarizeFault(model, attempt.fault)}`,
        );
    }
    const lookup = {
      seat,
      turn,
      ...asked,
      result: `T${debate.record.lookups.length + 1}`,
      at: new Date().toISOString(),
      ...result,
    };
    debate.note({ type: 'lookup', lookup });
    return lookup;
  }

  private get sourceTokens(): number {
    return Math.ceil(this.debate.brief.sources.reduce((sum, { characters }) => sum + characters, 0) / 3);
  }

  private embedder(): Embedder | undefined {
    const { seating, settings, record } = this.debate;
    const { budget, calls, profile } = this.parts;
    const used = (model: string): boolean =>
      record.calls.some((call) => call.seat === EMBEDDER && call.model === model);
    const affordable = (model: string): boolean =>
      used(model) || budget.spareCovers(mostOf(calls.priceOf(model), { input: this.sourceTokens, output: 0 }));
    const models = embeddersOf(settings).filter((model) => seating.isCleared(model) && affordable(model));
    return models.length > 0 ? { profile, models } : undefined;
  }
}
