import type { Turn } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import type { Hearing } from './prompts/critique';
import type { Position } from './prompts/position';
import type { Role } from './prompts/roles';
import type { Argument } from './prompts/score';
import type { Task } from '../../../prompts/task';
import { together, type Debate } from '../public';
import { measureDiversity } from './diversity';
import { isLegacy } from '../../../domain/debate/procedure';

const QUORUM = 3;
const QUICK_QUORUM = 2;
/** A straggler has taken this many times as long as any other role, and is at least this far behind. */
const STRAGGLES = { times: 2, behindMs: 3000 };

/** What a role has heard when it begins its critique. */
type Heard = Omit<Hearing, 'citations'>;

/** Round 1, in which the roles take their positions blind. Round 2 need not wait for one who is far behind. */
export class Opening {
  /** Rejects when too few roles have answered. */
  private readonly everyone: Promise<Heard>;
  private readonly ended = new Map<string, Turn<Position> | undefined>();
  private readonly headStart: Promise<{ roles: Role[]; heard: Heard } | undefined>;
  private over = false;

  /** Asks every role at once, and does not wait for them. */
  static begin(debate: Debate, roles: Role[], taskFor: (role: Role) => Task<Position>): Opening {
    return new Opening(debate, roles, taskFor);
  }

  private constructor(
    private readonly debate: Debate,
    readonly roles: Role[],
    taskFor: (role: Role) => Task<Position>,
  ) {
    this.everyone = this.hearEveryone(taskFor);
    this.headStart = this.watchForStraggler();
    // Whoever waits for these meets their errors. Until then they must not count as unhandled.
    void Promise.allSettled([this.everyone, this.headStart]);
  }

  /** The roles that have answered, or still may. */
  get present(): Role[] {
    return this.roles.filter(({ id }) => !this.ended.has(id) || this.ended.get(id));
  }

  async heardBy(role: Role): Promise<Heard> {
    const early = this.over ? undefined : await this.headStart;
    return early?.roles.includes(role) ? early.heard : this.everyone;
  }

  /** Each role's position as its whole argument, for a debate with no second round. */
  asArguments(): Promise<Argument | undefined>[] {
    return this.roles.map(async ({ id }) => {
      const position = (await this.everyone).positions.find(({ seat }) => seat === id);
      return position && { seat: id, position };
    });
  }

  private get positions(): Turn<Position>[] {
    return this.roles.flatMap(({ id }) => this.ended.get(id) ?? []);
  }

  private async hearEveryone(taskFor: (role: Role) => Task<Position>): Promise<Heard> {
    const { debate, roles } = this;
    const share = debate.shareOfRound(roles.length);
    await together(
      roles.map(async (role) => this.ended.set(role.id, await debate.tryAsk(role.id, 1, taskFor(role), share))),
    ).finally(() => (this.over = true));
    const { positions } = this;
    debate.requireQuorum(positions, debate.settings.depth === 'quick' ? QUICK_QUORUM : Math.min(QUORUM, roles.length));
    debate.citations.begin(positions);
    return { positions, pressHarder: measureDiversity(debate, positions).low };
  }

  private async watchForStraggler(): Promise<{ roles: Role[]; heard: Heard } | undefined> {
    const { debate, roles } = this;
    if (debate.settings.decision.stagger === false || debate.settings.depth === 'quick') return undefined;
    const began = Date.now();
    await debate.waitUntil(() => this.over || this.ended.size >= roles.length - 1);
    if (this.over || this.positions.length < QUORUM) return undefined;

    const elapsed = Date.now() - began;
    // A retried debate has its finished turns at once, so it goes by how long their calls took.
    const usual = Math.max(elapsed, ...this.positions.map((position) => this.msOf(position)));
    const patience = Math.max(STRAGGLES.behindMs, STRAGGLES.times * usual - elapsed);
    // A role that waits for a person's word on the budget is no straggler.
    if ((await debate.waitUntil(() => this.over, patience)) || debate.record.status !== 'running') return undefined;

    // One role stays to critique the late position: the Challenger, if it is there to do so.
    const ready = roles.filter(({ id }) => this.ended.get(id));
    const stays = ready.find(({ duty }) => duty === 'challenger') ?? ready.at(-1);
    return { roles: ready.filter((role) => role !== stays), heard: { positions: this.positions, pressHarder: false } };
  }

  private msOf({ call }: Turn<Position>): number {
    return this.debate.record.calls.find(({ id }) => id === call)?.attempts.at(-1)?.ms ?? 0;
  }
}

/** A memo on positions that too few have tested would pass for a debate, and be none. */
export function requireCritiques(debate: Debate, cases: Argument[]): void {
  if (isLegacy(debate.record) || debate.concluded) return;
  debate.requireQuorum(
    cases.filter(({ critique }) => critique),
    Math.min(QUORUM, cases.length),
    'gave a critique',
  );
}

/** Says whose critique was written without a position that came late. */
export function warnOfUnheard(debate: Debate, cases: Argument[]): void {
  const name = ({ seat }: Argument): string => seatName(seat, debate.settings);
  for (const late of cases) {
    const critics = cases.filter((other) => other !== late && other.critique);
    const missed = critics.filter(({ critique }) => critique && !(late.seat in critique.content.critiques));
    if (missed.length === 0) continue;
    const outcome = missed.length === critics.length ? ' Nobody critiqued it.' : '';
    debate.warn(
      `${name(late)}'s position came late, so round 2 went on without it for: ${missed.map(name).join(', ')}.${outcome}`,
    );
  }
}
