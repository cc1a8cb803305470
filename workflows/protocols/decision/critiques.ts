import type { Turn } from '../../../domain/debate/record';
import { roundText } from '../../../prompts/evidence';
import type { Critique, Hearing } from './prompts/critique';
import type { Role } from './prompts/roles';
import type { Argument } from './prompts/score';
import type { Task } from '../../../prompts/task';
import type { Debate } from '../public';
import type { Opening } from './opening';

/** The rounds after the opening, in which each role adds a critique to its position. */
export class Critiques {
  /** By round, then in the order of the roles. */
  private readonly rounds: (Turn<Critique> | undefined)[][] = [];

  constructor(
    private readonly debate: Debate,
    private readonly opening: Opening,
  ) {}

  /** Each role's argument, as soon as it is made. An earlier critique stands if the role gives no new one. */
  hold(round: number, taskFor: (role: Role, heard: Hearing) => Task<Critique>): Promise<Argument | undefined>[] {
    const { debate, opening } = this;
    const given: (Turn<Critique> | undefined)[] = [];
    this.rounds.push(given);
    return opening.roles.map(async (role, place) => {
      const heard = await opening.heardBy(role);
      const position = heard.positions.find(({ seat }) => seat === role.id);
      if (!position) return undefined;
      const share = debate.shareOfRound(opening.present.length);
      const own = this.rounds.flatMap((turns) => turns[place] ?? []);
      // A role is told which of its claims failed, so the checks must have ended.
      const citations = debate.numbered ? await debate.citations.verify([...heard.positions, ...own]) : [];
      const turn = await debate.tryAsk(role.id, round, taskFor(role, { ...heard, citations }), share);
      if (turn) debate.citations.withdraw(turn);
      given[place] = turn;
      return { seat: role.id, position, critique: this.rounds.findLast((turns) => turns[place])?.[place] };
    });
  }

  /** What has been said so far, for the prompts of the next round. */
  recap(nextRound: number): Promise<string> {
    const texts = this.rounds.map((turns) =>
      roundText(
        this.debate.brief,
        turns.filter((turn) => turn !== undefined),
      ),
    );
    return this.debate.recap('synthesizer', nextRound, texts);
  }
}
