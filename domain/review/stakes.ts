// One line for each review, on what its answer can change. Worked out from the record, with no model.
import type { Settings } from '../config/settings';
import { statementsKey, type Memo } from '../debate/memo';
import type { DebateRecord } from '../debate/record';
import { citationId, type Citation } from '../evidence/citation';
import { seatName } from '../models/seats';
import { DIMENSIONS, mean, settleScores, type Override, type Score } from './score';

/** The stance whose backers have the best mean score. A tie goes to the recommendation. */
function bestArgued({ stances, recommendation }: Memo, scores: Score[], overrides: Override[]): string {
  const worth = (stance: string): number => {
    const backers = stances.filter(({ last }) => last === stance).map(({ seat }) => seat);
    const settled = settleScores(backers, scores, [], overrides);
    return mean(settled.flatMap((score) => DIMENSIONS.flatMap((dimension) => score[dimension] ?? []))) ?? 0;
  };
  return stances.reduce((best, { last }) => (worth(last) > worth(best) ? last : best), recommendation);
}

/** Would either judge's view change the recommendation? */
export function scoresStakes({ scores, settings }: DebateRecord, memo: Memo, overrides: Override[]): string {
  const views = [...new Set(scores.map(({ judge }) => judge))].sort().map((judge) => ({
    judge: seatName(judge, settings),
    best: bestArgued(
      memo,
      scores.filter((score) => score.judge === judge),
      overrides,
    ),
  }));
  const recommended = `“${memo.recommendation}”`;
  if (views.length === 0) return `No judge gave a score, so the recommendation, ${recommended}, rests on none.`;
  if (views.every(({ best }) => best === memo.recommendation)) {
    return views.length > 1
      ? `Neither judge's view would change the recommendation: by the scores of each, ${recommended} is argued best.`
      : `The one judge's view would not change the recommendation: by its scores, ${recommended} is argued best.`;
  }
  const each = views.map(({ judge, best }) => `by ${judge}'s scores “${best}” is argued best`).join(', and ');
  return `The recommendation, ${recommended}, could change: ${each}.`;
}

export function claimsStakes({ memo, ruling }: DebateRecord, failed: Citation[]): string {
  if (!memo && !ruling) return 'The answer may rest on these claims.';
  const backers = memo?.stances.filter(({ last }) => last === memo.recommendation).map(({ seat }) => seat) ?? [];
  const bears = ({ seat, turn }: Citation): boolean =>
    memo
      ? backers.includes(seat) || turn === memo.turn || turn === statementsKey(memo.turn)
      : ruling?.winner === 'tie' || seat === ruling?.winner;
  const count = new Set(failed.filter(bears).map(citationId)).size;
  const result = memo ? `recommendation, “${memo.recommendation}”,` : `ruling, “${ruling?.winner}”,`;
  return count > 0
    ? `The ${result} could change: the case for it rests on ${count} of these claims.`
    : `The ${result} rests on none of these claims, but the case against it does.`;
}

export function rulingStakes({ ruling }: Pick<DebateRecord, 'ruling'>): string {
  if (!ruling) return 'Nothing is ruled yet: approve leaves the ruling to the judge, and override makes it yours.';
  return ruling.winner === 'tie'
    ? 'Neither side has won: the ruling stays a tie unless you name a winner.'
    : `The ruling is for the ${ruling.winner}: approve makes it stand, and naming the other side reverses it.`;
}

export function budgetStakes({ max_cost, max_tokens }: Settings['budget']): string {
  const limits = [max_cost && `$${max_cost}`, max_tokens && `${max_tokens} tokens`].filter(Boolean);
  return `Approve lets the debate spend up to ${limits.join(' and ')} more. Without that it ends short of its plan.`;
}
