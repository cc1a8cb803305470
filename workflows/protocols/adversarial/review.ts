import type { Ruling } from '../../../domain/debate/memo';
import type { Resolution } from '../../../domain/review/review';
import { rulingStakes } from '../../../domain/review/stakes';
import { amendsAfter, claimsQuestion, decisionsAfter, type Debate, type Question, type Result } from '../public';
import { finalRuling, ruleInBothOrders, type Hearing } from './ruling';

/** How the argument between two sides ended. `answer` is that of a person who ended it. */
export interface Close {
  why: 'agreed' | 'circular' | 'deadlocked' | 'stopped' | 'corrected';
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
    key: `${reason}/${round}/${winner}${debate.citations.edition}`,
    reason,
    question,
    stakes: rulingStakes(debate.record),
  });
  const ruled = `The judge ruled "${winner}".`;
  if (decided_by === 'nobody') return ask('no_evidence', 'No case won on evidence from the sources. Name the winner.');
  if (!consistent) return ask('biased_judge', "The judge's ruling followed the order of the cases. Name the winner.");
  if (why === 'corrected') return undefined;
  if (why === 'deadlocked')
    return ask('persistent_disagreement', `The sides still disagree after round ${round}. ${ruled}`);
  return debate.sampled ? ask('sampled', `${ruled} This debate was drawn for a spot check.`) : undefined;
}

/**
 * Puts the judge's ruling, then unverified claims, before a person. With no `close`, as in a duel, only the claims.
 * After a corrected citation the judge rules again, unless a person has named the winner.
 */
export async function reviewedRuling(
  debate: Debate,
  { hearing, first, close }: { hearing: Hearing; first: Ruling; close?: Close },
  revise: (comment: string) => Promise<Result>,
): Promise<Result> {
  const round = Math.max(...hearing.cases.map((turn) => turn.round));
  const decisions = decisionsAfter(debate, round);
  const ask = (question?: Omit<Question, 'decisions'>): Promise<Resolution | undefined> =>
    debate.review(question && !debate.concluded ? { ...question, decisions } : undefined);
  let ruling = first;
  let named: Resolution | undefined;

  /** Resolves to the result if the answer ends the reviews of this ruling. */
  async function heed(answer: Resolution | undefined): Promise<Result | undefined> {
    if (answer?.decision === 'conclude') return finished();
    if (answer?.decision === 'revise') {
      if (named) debate.warn(`${named.reviewer} had ruled "${named.winner}", before round ${round + 1} was asked for.`);
      return revise(answer.comment);
    }
    if (answer?.winner) named = answer;
    else if (answer?.decision === 'override' && !named) {
      ruling = await ruleInBothOrders(debate, hearing);
      return heed(await ask(close && rulingQuestion(debate, round, ruling, { why: 'corrected' })));
    }
    return undefined;
  }

  function finished(): Result {
    const final = finalRuling(debate, ruling, hearing.cases, named);
    return {
      ruling: final,
      amend: {
        question: { decisions: amendsAfter(debate, round), stakes: rulingStakes({ ruling: final }) },
        apply: async (answer) => (await heed(answer)) ?? finished(),
      },
    };
  }

  return (
    (await heed(close?.answer ?? (await ask(close && rulingQuestion(debate, round, ruling, close))))) ??
    (await heed(await ask(claimsQuestion(debate, round, await debate.citations.verify(hearing.cases))))) ??
    finished()
  );
}
