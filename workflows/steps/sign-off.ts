import type { Citation } from '../../domain/citation';
import type { Decision, Resolution } from '../../domain/review';
import type { Debate } from './debate';
import { draftMemo, type Draft } from './memo';
import type { Question } from './reviews';
import { scoresQuestion, type Judged } from './scoring';

/** No debate goes past this round, however often it is revised. */
const LAST_ROUND = 12;

export function decisionsAfter(debate: Debate, round: number, ...more: Decision[]): Decision[] {
  const mayRevise = round < LAST_ROUND && !debate.concluded;
  return ['approve', ...more, ...(mayRevise ? ['revise' as const] : []), 'conclude', 'reject'];
}

/** What to ask a person about claims that the sources do not bear out, if the config wants them asked. */
export function claimsQuestion(
  debate: Debate,
  round: number,
  citations: Citation[],
): Omit<Question, 'decisions'> | undefined {
  const claims = citations.filter(({ check, verdict }) => check && verdict !== 'verified');
  if (debate.settings.grounding.unverified !== 'review' || claims.length === 0) return undefined;
  const question = `${claims.length} of ${citations.length} citations could not be verified. Approve to keep them, marked as unverified.`;
  return { key: `claims/${round}`, reason: 'unverified_claims', question, claims };
}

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
