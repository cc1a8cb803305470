import { OUTSIDE_ROUNDS } from '../../../domain/debate/rounds';
import type { Embedder } from '../../../activities/reading/embed';
import type { LookupResult } from '../../../activities/reading/look-up';
import type { Listing } from '../../../activities/reading/tools';
import { isGranted, type ToolGrant } from '../../../domain/config/tools';
import type { Lookup } from '../../../domain/evidence/case-file';
import { mostOf } from '../../../domain/models/budget';
import type { Tool, ToolCall } from '../../../domain/models/call';
import { summarizeFault } from '../../../domain/models/notice';
import { EMBEDDER, embeddersOf, seatName } from '../../../domain/models/seats';
import { isObject } from '../../../domain/text/json';
import { oneLine } from '../../../domain/text/printable';
import { briefText } from '../../../prompts/blocks';
import { isRoomy } from '../../../prompts/briefing';
import { lookUpFor, TOOLS, type LookupStep, type ToolName } from '../../../prompts/lookups';
import type { Task } from '../../../prompts/task';
import { activities } from '../../runtime/activities';
import type { Asker } from '../ask';
import type { Budget } from '../budget';
import type { ModelCalls } from '../call';
import type { Debate } from '../debate';
import { ifAnswered } from '../endings';

const MAX_ARGUMENTS = 10_000;

/** What one seat may call for one task, and the most that a result may take. */
interface Offer {
  tools: (ToolName | Tool)[];
  grants: ToolGrant[];
  tokens: number;
}

/** Lets a seat call tools before it speaks. Nothing that goes wrong here costs the seat its turn. */
export class Lookups {
  private listing: Promise<Listing> | undefined;

  constructor(
    private readonly debate: Debate,
    private readonly parts: { asker: Asker; calls: ModelCalls; budget: Budget; profile: string },
  ) {}

  areOffered(seat: string, task: Task<unknown>): boolean {
    return this.ownTools(task).length + this.grants(seat, task).length > 0 && this.debate.settings.reading.lookups > 0;
  }

  /** What the seat looks up for this task. A model without tool calls has the passages that were found for it. */
  async before(seat: string, round: number, task: Task<unknown>): Promise<Lookup[]> {
    const { settings, caseFile } = this.debate;
    const { lookups: most } = settings.reading;
    const steps: LookupStep[] = [];
    const made = (): Lookup[] => steps.flatMap(({ lookups }) => lookups);
    const tried = new Set<string>();
    let model = this.modelFor(seat);
    const offer = await this.offerTo(seat, task);
    if (offer.tools.length === 0) return [];
    while (model && !tried.has(model) && made().length < most) {
      const asking = lookUpFor(task, {
        tools: offer.tools,
        tables: task.looksUp ? (caseFile.plan?.tables ?? '') : '',
        most,
        steps,
        terse: !isRoomy(this.debate.brief),
      });
      // One model makes all of a turn's calls, since another could not take over its tool calls' IDs and signatures.
      const turn = await ifAnswered(
        this.parts.asker.ask(seat, round, asking, { optional: 'spare', only: (other) => other === model }),
      );
      if (turn?.content.calls.length === 0 || (!turn && steps.length > 0)) break;
      if (turn) {
        const lookups: Lookup[] = [];
        for (const call of turn.content.calls.slice(0, most - made().length)) {
          const earlier = this.debate.record.lookups.filter((lookup) => lookup.turn === turn.key)[lookups.length];
          lookups.push(earlier ?? (await this.run(seat, turn.key, call, offer)));
        }
        steps.push({ ...turn.content, lookups });
      } else tried.add(model);
      model = turn?.model ?? this.modelFor(seat);
    }
    if (offer.grants.length > 0 && !this.debate.record.lookup_turns.some((turn) => turn.seat === seat))
      this.debate.warn(
        `${seatName(seat, settings)} went without its tools: its model made no tool calls, or the budget had no room.`,
      );
    return made();
  }

  /** moot's own are for speakers, when a source has a table or is not shown whole, or beside other tools. */
  private ownTools({ looksUp }: Task<unknown>, besideOthers = false): ToolName[] {
    const { plan } = this.debate.caseFile;
    if (!looksUp || !(besideOthers || (plan && (plan.mode !== 'whole' || plan.tables)))) return [];
    const lacking = [...(plan ? [] : ['search', 'read']), ...(plan?.tables ? [] : ['query_tables'])];
    return (Object.keys(TOOLS) as ToolName[]).filter((name) => !lacking.includes(name));
  }

  private grants(seat: string, { looksUp = false }: Task<unknown>): ToolGrant[] {
    return this.debate.record.tools.filter((grant) => isGranted(grant, seat, looksUp));
  }

  private async offerTo(seat: string, task: Task<unknown>): Promise<Offer> {
    const allowed = this.grants(seat, task);
    const listing = allowed.length > 0 ? await (this.listing ??= this.list()) : undefined;
    const listed = listing?.tools.filter(({ name }) => allowed.some((grant) => grant.name === name)) ?? [];
    return {
      tools: [...this.ownTools(task, listed.length > 0), ...listed],
      grants: allowed.filter(({ name }) => listed.some((tool) => tool.name === name)),
      tokens: (this.debate.caseFile.plan ?? listing)?.lookupTokens ?? 0,
    };
  }

  /** Asks the servers, once, how their tools are called. */
  private async list(): Promise<Listing> {
    const { id, confidential, tools: grants } = this.debate.record;
    const listing = await activities.listTools({ id, profile: this.parts.profile, confidential, grants });
    this.parts.budget.spare ??= listing.spare;
    this.debate.note({ type: 'tools_listed', tools: listing.tools });
    for (const warning of listing.warnings) this.debate.warn(warning);
    return listing;
  }

  /** The model that will speak for the seat, unless it has refused tools before. */
  private modelFor(seat: string): string | undefined {
    const [model] = this.debate.seating.candidates(seat);
    const refused = this.debate.record.calls.some(
      (call) => call.model === model && call.attempts.at(-1)?.fault?.kind === 'no_tools',
    );
    return refused ? undefined : model;
  }

  private async run(seat: string, turn: string, { name, arguments: given }: ToolCall, offer: Offer): Promise<Lookup> {
    const { debate } = this;
    const fits = isObject(given) && JSON.stringify(given).length <= MAX_ARGUMENTS;
    const asked = {
      tool: oneLine(name, 100),
      arguments: fits ? given : { unreadable: oneLine(JSON.stringify(given) ?? '', 500) },
    };
    const grant = offer.grants.find((one) => one.name === name);
    const names = offer.tools.map((tool) => (typeof tool === 'string' ? tool : tool.name));
    let result: LookupResult;
    if (!names.includes(name)) result = { rows: [], note: `Error: There is no such tool. Use ${names.join(', ')}.` };
    else if (!grant) result = await this.runOwn(turn, name as ToolName, asked.arguments, offer.tokens);
    else if (fits) result = await this.runGranted(grant, given, offer.tokens);
    else result = { rows: [], note: `Error: ${name} takes a JSON object of up to ${MAX_ARGUMENTS} characters.` };
    const lookup = {
      seat,
      turn,
      ...asked,
      ...(grant && { server: grant.server }),
      result: `T${debate.record.lookups.length + 1}`,
      at: new Date().toISOString(),
      ...result,
    };
    debate.note({ type: 'lookup', lookup });
    return lookup;
  }

  private async runGranted(grant: ToolGrant, given: Record<string, unknown>, tokens: number): Promise<LookupResult> {
    const { confidential } = this.debate.record;
    const request = { profile: this.parts.profile, confidential, grant, arguments: given, tokens };
    const { warning, ...result } = await activities.callTool(request);
    if (warning) this.debate.warn(`A lookup with ${grant.name} failed. ${warning}`);
    return result;
  }

  private async runOwn(turn: string, tool: ToolName, given: unknown, tokens: number): Promise<LookupResult> {
    const { debate } = this;
    const results = debate.record.lookups.filter(({ unsourced }) => !unsourced).flatMap(({ rows }) => rows);
    const { embedded = [], ...result } = await activities.lookUp({
      tool,
      arguments: given,
      debate: debate.corpus,
      tokens,
      known: tool === 'calculate' ? [briefText(debate.brief), ...results].join('\n') : '',
      embedder: tool === 'search' ? this.embedder() : undefined,
    });
    for (const { model, attempt } of embedded) {
      const slot = { turn, seat: EMBEDDER, round: OUTSIDE_ROUNDS, kind: 'embedding', closing: false };
      this.parts.calls.record(slot, model, attempt, attempt.fault ? 0 : this.sourceTokens);
      if (attempt.fault)
        debate.warn(
          `The embedder failed, so a search may have gone by words alone: ${summarizeFault(model, attempt.fault)}`,
        );
    }
    return result;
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
