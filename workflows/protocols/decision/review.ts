import type { Resolution } from '../../../domain/review/review';
import type { Debate } from '../../turns/debate';
import { claimsQuestion, decisionsAfter } from '../../turns/review-questions';
import { draftMemo, type Draft } from './memo';
import { scoresQuestion, type Judged } from './scoring';

/**
 * Puts disputed scores, then unverified claims, before a person. An override has the memo written again.
 * Returns the memo as it then stands, and the reviewer's comment if they want another round.
 */
export async function reviewMemo(debate: Debate, judged: Judged, first: Draft): Promise<Draft & { revise?: string }> {
  const subjects = judged.cases.map(({ seat }) => seat);
  const decisions = decisionsAfter(debate, judged.round, 'override');
  const overrides: Resolution[] = [];
  let draft = first;

  const questions = [() => scoresQuestion(debate, judged), () => claimsQuestion(debate, judged.round, draft.citations)];
  for (const next of debate.concluded ? [] : questions) {
    const question = next();
    const answer = await debate.review(question && { subjects, ...question, decisions });
    if (answer?.decision === 'revise') return { ...draft, revise: answer.comment };
    if (answer?.decision === 'conclude') break;
    if (answer?.decision === 'override') {
      overrides.push(answer);
      draft = await draftMemo(debate, judged, overrides);
    }
  }
  return draft;
}
