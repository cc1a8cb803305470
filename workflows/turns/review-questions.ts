import type { Citation } from '../../domain/evidence/citation';
import { shortHash } from '../../domain/text/hash';
import type { Ruling } from '../../domain/debate/memo';
import type { Turn } from '../../domain/debate/record';
import type { Decision, Resolution } from '../../domain/review/review';
import type { Case } from '../protocols/adversarial/prompts/sides';
import type { Debate } from './debate';
import { draftMemo, type Draft } from '../protocols/decision/memo';
import type { Question } from '../runtime/reviews';
import { scoresQuestion, type Judged } from '../protocols/decision/scoring';

/** No debate goes past this round, however often it is revised. */
const LAST_ROUND = 12;

export function decisionsAfter(debate: Debate, round: number, ...more: Decision[]): Decision[] {
  const mayRevise = round < LAST_ROUND && !debate.concluded;
  return ['approve', ...more, ...(mayRevise ? ['revise' as const] : []), 'conclude', 'reject'];
}

/** What to ask a person about claims that the sources do not bear out, if the config wants them asked. */
function claimsQuestion(debate: Debate, round: number, citations: Citation[]): Omit<Question, 'decisions'> | undefined {
  const claims = citations.filter(({ check, verdict }) => check && verdict !== 'verified');
  if (debate.settings.grounding.unverified !== 'review' || claims.length === 0) return undefined;
  const question = `${claims.length} of ${citations.length} citations could not be verified. Approve to keep them, marked as unverified.`;
  const matter = shortHash(claims.map(({ claim, source, quote, verdict }) => [claim, source, quote, verdict]));
  return { key: `claims/${round}/${matter}`, reason: 'unverified_claims', question, claims };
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
