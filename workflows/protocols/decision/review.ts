import type { Memo } from '../../../domain/debate/memo';
import type { Resolution } from '../../../domain/review/review';
import { scoresStakes } from '../../../domain/review/stakes';
import { amendsAfter, claimsQuestion, decisionsAfter, type Amendment, type Debate, type Result } from '../public';
import { draftMemo, type Draft } from './memo';
import { scoresQuestion, type Judged } from './scoring';

/** Holds one more round on a reviewer's comment. */
type Revise = (comment: string, memo: Memo) => Promise<Result>;

/**
 * Has the memo written, and puts disputed scores, then unverified claims, before a person. An override has it written
 * again. `answers` gathers the overrides of every round, which stand until a reviewer replaces them.
 */
export async function reviewedMemo(
  debate: Debate,
  judged: Judged,
  answers: Resolution[],
  revise: Revise,
): Promise<Result> {
  const subjects = judged.cases.map(({ seat }) => seat);
  let draft: Draft = await draftMemo(debate, judged, answers);

  function standing(): Omit<Amendment['question'], 'decisions'> {
    const overrides = answers.flatMap(({ reviewer, scores = [] }) => scores.map((score) => ({ ...score, reviewer })));
    return { subjects, overrides, stakes: scoresStakes(debate.record, draft.memo, overrides) };
  }

  async function override(answer: Resolution): Promise<void> {
    answers.push(answer);
    draft = await draftMemo(debate, judged, answers);
  }

  function finished(): Result {
    return {
      memo: { ...draft.memo, provisional: false },
      amend: {
        question: { ...standing(), decisions: amendsAfter(debate, judged.round) },
        apply: (answer) =>
          answer.decision === 'revise' ? revise(answer.comment, draft.memo) : override(answer).then(finished),
      },
    };
  }

  const decisions = decisionsAfter(debate, judged.round);
  const questions = [() => scoresQuestion(debate, judged), () => claimsQuestion(debate, judged.round, draft.citations)];
  for (const next of debate.concluded ? [] : questions) {
    const question = next();
    const answer = await debate.review(question && { ...standing(), ...question, decisions });
    if (answer?.decision === 'revise') return revise(answer.comment, draft.memo);
    if (answer?.decision === 'conclude') break;
    if (answer?.decision === 'override') await override(answer);
  }
  return finished();
}
