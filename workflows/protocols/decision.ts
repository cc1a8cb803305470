import type { Turn } from '../../domain/record';
import { roundText } from '../../prompts/blocks';
import { critique, type Critique, type Revision } from '../../prompts/critique';
import { takePosition } from '../../prompts/position';
import { rolesOf, type Role } from '../../prompts/roles';
import type { Argument } from '../../prompts/score';
import type { Debate } from '../steps/debate';
import { draftMemo } from '../steps/memo';
import { Opening, warnOfUnheard } from '../steps/opening';
import { judgeArguments } from '../steps/scoring';
import { reviewMemo } from '../steps/sign-off';

/** The roles take positions blind, then critique one another. Two judges score them, and a person settles disputes. */
export async function decision(debate: Debate): Promise<void> {
  const roles = rolesOf(debate.settings);
  const opening = new Opening(debate, roles, (role) => takePosition({ brief: debate.brief, role }));
  const rounds: Turn<Critique>[][] = [];

  /** A role's position with its critique of the others. An earlier round's critique stands if it gives no new one. */
  async function argue(role: Role, round: number, revision?: Revision): Promise<Argument | undefined> {
    const heard = await opening.heardBy(role);
    const position = heard.positions.find(({ seat }) => seat === role.id);
    if (!position) return undefined;
    const task = critique({ brief: debate.brief, role, ...heard, revision });
    const turn = await debate.tryAsk(role.id, round, task, debate.shareOfRound(opening.present.length));
    return { seat: role.id, position, critique: turn ?? rounds.flat().findLast(({ seat }) => seat === role.id) };
  }

  for (let round = 2, revision: Revision | undefined; ; round++) {
    const arguing = roles.map((role) => argue(role, round, revision));
    const judged = await judgeArguments(debate, round, arguing);
    rounds.push(judged.cases.flatMap(({ critique }) => (critique?.round === round ? critique : [])));
    warnOfUnheard(debate, judged.cases);

    const { memo, revise } = await reviewMemo(debate, judged, await draftMemo(debate, judged));
    if (revise === undefined) return debate.note({ type: 'memo', memo: { ...memo, provisional: false } });

    const earlier = await debate.recap('synthesizer', round + 1, rounds.map(roundText));
    revision = { comment: revise, scores: memo.scores, earlier };
  }
}
