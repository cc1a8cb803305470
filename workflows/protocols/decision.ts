import type { Turn } from '../../domain/record';
import { roundText } from '../../prompts/blocks';
import { critique, type Critique, type Revision } from '../../prompts/critique';
import { takePosition } from '../../prompts/position';
import { rolesOf } from '../../prompts/roles';
import type { Debate } from '../steps/debate';
import { measureDiversity } from '../steps/diversity';
import { draftMemo } from '../steps/memo';
import { argumentsOf, judgeArguments } from '../steps/scoring';
import { reviewMemo } from '../steps/sign-off';

/** The roles take positions blind, then critique one another. Two judges score them, and a person settles disputes. */
export async function decision(debate: Debate): Promise<void> {
  const roles = rolesOf(debate.settings);
  const positions = await debate.askEach(roles, 1, (role) => takePosition({ brief: debate.brief, role }));
  debate.requireQuorum(positions, Math.min(3, roles.length));
  debate.citations.begin(positions);
  const pressHarder = measureDiversity(debate, positions).low;

  const present = roles.filter((role) => positions.some(({ seat }) => seat === role.id));
  const rounds: Turn<Critique>[][] = [];
  let revision: Revision | undefined;

  for (let round = 2; ; round++) {
    const { brief } = debate;
    rounds.push(
      await debate.askEach(present, round, (role) => critique({ brief, role, positions, pressHarder, revision })),
    );

    const judged = await judgeArguments(debate, round, argumentsOf(positions, rounds.flat()));
    const { memo, revise } = await reviewMemo(debate, judged, await draftMemo(debate, judged));
    if (revise === undefined) return debate.note({ type: 'memo', memo: { ...memo, provisional: false } });

    const earlier = await debate.recap('synthesizer', round + 1, rounds.map(roundText));
    revision = { comment: revise, scores: memo.scores, earlier };
  }
}
