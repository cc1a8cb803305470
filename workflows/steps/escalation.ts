import { toMillis } from '../../domain/duration';
import type { Ruling } from '../../domain/memo';
import type { Turn } from '../../domain/record';
import type { Resolution } from '../../domain/review';
import { SIDES } from '../../domain/seats';
import type { Case } from '../../prompts/sides';
import type { Debate } from './debate';
import type { Round } from './exchange';
import { claimsQuestion, decisionsAfter } from './sign-off';

const DEFAULT_ROUNDS = 3;

/** The frame's limits. Time spent waiting for a person does not count. */
export function framedBy(debate: Debate): { hasRoomAfter(round: number): boolean } {
  const { max_rounds = DEFAULT_ROUNDS, time_limit } = debate.brief;
  const began = Date.now();
  const waited = (): number =>
    debate.record.reviews
      .filter(({ opened_at }) => Date.parse(opened_at) >= began)
      .reduce((sum, { opened_at, closed_at }) => sum + Date.parse(closed_at ?? opened_at) - Date.parse(opened_at), 0);
  return {
    hasRoomAfter(round) {
      if (round >= max_rounds) return false;
      const overtime = time_limit !== undefined && Date.now() - began - waited() >= toMillis(time_limit);
      if (overtime) debate.warn(`The time limit ended the debate after round ${round}.`);
      return !overtime;
    },
  };
}

const BEYOND_MODELS = {
  novel_domain: 'The judge finds that this needs expertise that the models lack.',
  ethical_question: 'The judge finds that this turns on an ethical question, which is for a person to weigh.',
};

/** Asks a person, once for each kind, when the judge finds the matter beyond the models. */
export async function referBeyondModels(
  debate: Debate,
  round: Round,
  earlier: Round[],
): Promise<Resolution | undefined> {
  for (const reason of ['novel_domain', 'ethical_question'] as const) {
    if (!round.assessment[reason] || earlier.some(({ assessment }) => assessment[reason])) continue;
    const decisions = decisionsAfter(debate, round.number, 'override');
    const answer = await debate.review({ key: reason, reason, question: BEYOND_MODELS[reason], decisions });
    if (answer && answer.decision !== 'approve') return answer;
  }
  return undefined;
}

/** Asks a person about a deadlock or an unsound judge, then about unverified claims. */
export async function reviewRuling(
  debate: Debate,
  ruling: Ruling,
  cases: Turn<Case>[],
  deadlocked: boolean,
): Promise<Resolution | undefined> {
  const round = Math.max(...cases.map((turn) => turn.round));
  const decisions = decisionsAfter(debate, round, 'override');
  const key = `ruling/${round}`;
  const tiebreak = ruling.consistent
    ? {
        key,
        reason: 'persistent_disagreement' as const,
        question: `The sides still disagree after round ${round}. The judge ruled "${ruling.winner}".`,
      }
    : {
        key,
        reason: 'biased_judge' as const,
        question: "The judge's ruling followed the order of the cases. Name the winner.",
      };
  const needsTiebreak = debate.record.protocol === 'adversarial' && (deadlocked || !ruling.consistent);

  const questions = [
    needsTiebreak ? tiebreak : undefined,
    claimsQuestion(debate, round, await debate.citations.verify(cases)),
  ];
  for (const question of debate.concluded ? [] : questions) {
    const answer = await debate.review(question && { ...question, decisions });
    if (answer && answer.decision !== 'approve') return answer;
  }
  return undefined;
}

export function warnOfSharedModels(debate: Debate): void {
  const seats: string[] = [...SIDES, 'judge'];
  const turns = debate.record.turns.filter(({ seat }) => seats.includes(seat));
  for (const model of new Set(turns.map((turn) => turn.model))) {
    const held = seats.filter((seat) => turns.some((turn) => turn.seat === seat && turn.model === model));
    if (held.length > 1)
      debate.warn(`The same model, ${model}, sat as ${held.join(' and ')}. Separate models make a harder test.`);
  }
}
