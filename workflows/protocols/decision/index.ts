import { critique, type Revision } from './prompts/critique';
import { takePosition } from './prompts/position';
import { rolesOf } from './prompts/roles';
import { Critiques } from './critiques';
import type { Debate } from '../../turns/debate';
import { draftMemo } from './memo';
import { Opening, warnOfUnheard } from './opening';
import { judgeArguments } from './scoring';
import { reviewMemo } from '../../turns/review-questions';

/** The roles take positions blind, then critique one another. Two judges score them, and a person settles disputes. */
export async function decision(debate: Debate): Promise<void> {
  const roles = rolesOf(debate.settings);
  const opening = Opening.begin(debate, roles, (role) => takePosition({ brief: debate.brief, role }));
  const critiques = new Critiques(debate, opening);
  let revision: Revision | undefined;

  for (let round = 2; ; round++) {
    const arguing = critiques.hold(round, (role, heard) => critique({ brief: debate.brief, role, ...heard, revision }));
    const judged = await judgeArguments(debate, round, arguing);
    warnOfUnheard(debate, judged.cases);

    const draft = await draftMemo(debate, judged);
    const { memo, revise } = await reviewMemo(debate, judged, draft);
    if (revise === undefined) return debate.note({ type: 'memo', memo: { ...memo, provisional: false } });

    revision = { comment: revise, scores: memo.scores, earlier: await critiques.recap(round + 1) };
  }
}
