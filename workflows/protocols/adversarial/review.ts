import type { Ruling } from '../../../domain/debate/memo';
import type { Turn } from '../../../domain/debate/record';
import type { Resolution } from '../../../domain/review/review';
import type { Question } from '../../runtime/reviews';
import type { Debate } from '../../turns/debate';
import { claimsQuestion, decisionsAfter } from '../../turns/review-questions';
import type { Case } from './prompts/sides';

/** How the argument between two sides ended. `answer` is that of a person who ended it. */
export interface Close {
  why: 'agreed' | 'circular' | 'deadlocked' | 'stopped';
  answer?: Resolution;
}

/** What to ask a person about an adversarial debate's ruling, if anything. */
function rulingQuestion(
  debate: Debate,
  round: number,
  { winner, consistent, decided_by }: Ruling,
  { why }: Close,
): Omit<Question, 'decisions'> | undefined {
  const ask = (reason: Question['reason'], question: string): Omit<Question, 'decisions'> => ({
    key: `${reason}/${round}/${winner}`,
    reason,
    question,
  });
  const ruled = `The judge ruled "${winner}".`;
  if (decided_by === 'nobody') return ask('no_evidence', 'No case won on evidence from the sources. Name the winner.');
  if (!consistent) return ask('biased_judge', "The judge's ruling followed the order of the cases. Name the winner.");
  if (why === 'deadlocked')
    return ask('persistent_disagreement', `The sides still disagree after round ${round}. ${ruled}`);
  return debate.sampled ? ask('sampled', `${ruled} This debate was drawn for a spot check.`) : undefined;
}

/**
 * Puts the ruling, then unverified claims, before a person. With no `close`, as in a duel, only the claims.
 * Returns the answer that changes something, if any does.
 */
export async function reviewRuling(
  debate: Debate,
  ruling: Ruling,
  cases: Turn<Case>[],
  close?: Close,
): Promise<Resolution | undefined> {
  const round = Math.max(...cases.map((turn) => turn.round));
  const decisions = decisionsAfter(debate, round, 'override');
  const ask = async (question?: Omit<Question, 'decisions'>): Promise<Resolution | undefined> => {
    const answer = await debate.review(question && !debate.concluded ? { ...question, decisions } : undefined);
    return answer?.decision === 'approve' ? undefined : answer;
  };

  const first = close?.answer ?? (await ask(close && rulingQuestion(debate, round, ruling, close)));
  if (first && first.decision !== 'override') return first;
  const second = await ask(claimsQuestion(debate, round, await debate.citations.verify(cases)));
  return second && second.decision !== 'conclude' ? second : first;
}
