import type { Prepared } from '../../activities/prepare/debate';
import { isTransient, isUnavailable, type Fault } from '../../domain/models/call';
import type { Routing } from '../../domain/debate/record';
import {
  chatModelsOf,
  cheapestFirst,
  classifyBrief,
  fits,
  lineupOf,
  priceRank,
  seatApart,
  tierOf,
  type Classification,
} from '../../domain/models/routing';
import { rulesOf } from '../protocols';
import { modelsOf, providerOf } from '../../domain/models/seats';
import { fixedWorkOf, groupOf, seatsOf } from '../protocols/seats';
import { AUTO, type Settings } from '../../domain/config/settings';
import type { Journal } from '../runtime/journal';

/** A model that only failed for a while is worth another try after this long, as after a wait for review. */
const DOWN_FOR_MS = 30 * 60_000;

/** Which model a seat should try next, given routing, outages, independence and the budget. */
export class Seating {
  /** The kind of work that the brief calls for. */
  classification: Classification;
  private downgradeReason: string | undefined;
  private readonly down = new Map<string, { fault: Fault; at: number }>();
  private readonly rotatedOut = new Set<string>();
  private readonly noted = new Set<string>();

  constructor(
    private readonly journal: Journal,
    private readonly prepared: Prepared,
  ) {
    this.classification = classifyBrief(journal.record.brief);
    for (const [model, fault] of Object.entries(prepared.unavailable)) this.markDown(model, fault);
  }

  get downgraded(): boolean {
    return this.downgradeReason !== undefined;
  }

  isRouted(seat: string): boolean {
    return modelsOf(seat, this.settings).includes(AUTO);
  }

  /** Best first. A model that is down comes last if it may have recovered, and is otherwise left out. */
  candidates(seat: string): string[] {
    const usable = this.usable(seat);
    const { own, isTaken } = this.apart(seat);
    return [
      ...new Set([...own, ...usable.filter((model) => !isTaken(model)), ...usable, ...this.mayHaveRecovered(seat)]),
    ];
  }

  /** The healthy models that may race a stalled one, without costing the seat its independence. */
  alternates(seat: string, stalled: string): string[] {
    const { isTaken } = this.apart(seat);
    return this.candidates(seat).filter(
      (model) => model !== stalled && !this.faultOf(model) && (!isTaken(model) || isTaken(stalled)),
    );
  }

  /** The seat's models that are known to be down, with why. */
  outages(seat: string): [model: string, fault: Fault][] {
    return this.lineup(seat).flatMap((model) => {
      const fault = this.faultOf(model);
      return fault ? [[model, fault] as [string, Fault]] : [];
    });
  }

  /** No money puts the provider's other models last too, though a cheaper one may yet be served. */
  markDown(model: string, fault: Fault): void {
    if (!isUnavailable(fault) && !isTransient(fault)) return;
    this.down.set(model, { fault, at: Date.now() });
    if (fault.kind === 'billing') this.down.set(providerOf(model), { fault, at: Date.now() });
  }

  markUp(model: string): void {
    this.down.delete(model);
  }

  /** The cheapest model of the next tier up, preferring those that fit the seat's work. */
  tierAbove(seat: string, model: string): string | undefined {
    if (!this.isRouted(seat) || this.downgraded) return undefined;
    const { settings } = this;
    const higher = cheapestFirst(this.usable(seat), settings)
      .filter((other) => tierOf(other, settings) > tierOf(model, settings))
      .sort((a, b) => tierOf(a, settings) - tierOf(b, settings));
    return higher.find((other) => fits(other, this.workOf(seat).work, settings)) ?? higher[0];
  }

  /** Takes a model out of a seat. False, and no change, when the seat has no other. */
  rotate(seat: string, model: string): boolean {
    if (!this.usable(seat).some((other) => other !== model)) return false;
    this.rotatedOut.add(`${seat} ${model}`);
    return true;
  }

  canDowngrade(): boolean {
    const { record } = this.journal;
    const seats = seatsOf(rulesOf(record), this.settings, record.brief.sources.length > 0);
    return !this.downgraded && seats.some((seat) => this.cheaper(this.configured(seat)).length > 0);
  }

  downgrade(reason: string): void {
    this.downgradeReason = reason;
  }

  /** Records why a seat has this model, unless it is simply the first on the seat's list. */
  explain(seat: string, round: number, model: string, failure?: string): void {
    const [first = model] = this.lineup(seat);
    const outage = this.faultOf(first);
    const note = (cause: Routing['cause'], reason: string): void => this.note({ seat, round, cause, model, reason });
    if (this.downgradeReason && this.cheaper(this.configured(seat)).includes(model))
      note('downgrade', this.downgradeReason);
    else if (failure) note('fallback', failure);
    else if (model !== first && outage) note('fallback', `${first} is down: ${outage.message}`);
    else if (model !== first) note('independence', `another seat has ${first} or its provider`);
    else if (this.configured(seat)[0] !== model) note('rotation', 'the last judge followed the order of the cases');
    else if (this.isRouted(seat)) {
      const { work, reason } = this.workOf(seat);
      const choice = fits(model, work, this.settings)
        ? 'the cheapest model good at'
        : 'the most capable model, as none is good at';
      note('auto', `${choice} ${work} work: ${reason}`);
    }
  }

  note(routing: Routing): void {
    const key = [routing.seat, routing.round, routing.cause, routing.model].join(' ');
    if (!this.noted.has(key)) this.journal.add({ type: 'routed', routing });
    this.noted.add(key);
  }

  private get settings(): Settings {
    return this.journal.record.settings;
  }

  private workOf(seat: string): Classification {
    return fixedWorkOf(seat, rulesOf(this.journal.record)) ?? this.classification;
  }

  /** The seat's model when its group sits as far apart as it can, and which models the others then rule out. */
  private apart(seat: string): { own: string[]; isTaken(model: string): boolean } {
    const group = groupOf(seat, rulesOf(this.journal.record));
    if (!group) return { own: [], isTaken: () => false };
    const seats = group.seats.filter((member) => this.usable(member).length > 0);
    const seated = seatApart(
      seats.map((member) => this.usable(member)),
      group.identity,
    );
    const taken = seated.filter((_, index) => seats[index] !== seat).map(group.identity);
    const own = seated.filter((_, index) => seats[index] === seat);
    return { own, isTaken: (model) => taken.includes(group.identity(model)) };
  }

  /** Whether the model may see this debate. */
  isCleared(model: string): boolean {
    return !this.journal.record.confidential || this.prepared.trusted.includes(providerOf(model));
  }

  private configured(seat: string): string[] {
    return lineupOf(seat, this.workOf(seat).work, this.settings).filter((model) => this.isCleared(model));
  }

  private cheaper([first]: string[]): string[] {
    const { settings } = this;
    if (!first || !settings.models[first]?.price) return [];
    const models = chatModelsOf(settings).filter((model) => this.isCleared(model));
    return cheapestFirst(models, settings).filter((model) => priceRank(model, settings) < priceRank(first, settings));
  }

  private lineup(seat: string): string[] {
    const configured = this.configured(seat);
    const models = this.downgraded ? [...new Set([...this.cheaper(configured), ...configured])] : configured;
    return models.filter((model) => !this.rotatedOut.has(`${seat} ${model}`));
  }

  private faultOf(model: string): Fault | undefined {
    const outage = this.down.get(model) ?? this.down.get(providerOf(model));
    return outage && Date.now() - outage.at < DOWN_FOR_MS ? outage.fault : undefined;
  }

  private mayHaveRecovered(seat: string): string[] {
    return this.lineup(seat).filter((model) => {
      const fault = this.faultOf(model);
      return !fault || !this.down.has(model) || isTransient(fault);
    });
  }

  private usable(seat: string): string[] {
    const up = this.lineup(seat).filter((model) => !this.faultOf(model));
    return up.length > 0 ? up : this.mayHaveRecovered(seat);
  }
}
