import { toMillis } from '../../../domain/config/duration';
import type { Brief } from '../../../domain/debate/brief';
import type { Resolution } from '../../../domain/review/review';
import { rulingStakes } from '../../../domain/review/stakes';
import { decisionsAfter, type Debate } from '../public';
import type { Round } from './exchange';

const BEYOND_MODELS = {
  novel_domain: 'The judge finds that this needs expertise that the models lack.',
  ethical_question: 'The judge finds that this turns on an ethical question, which is for a person to weigh.',
};

export const maxRoundsOf = ({ max_rounds = 3 }: Brief): number => max_rounds;

/** The bounds of an adversarial debate: its rounds, its time, and what models may decide alone. */
export class Frame {
  private readonly began = Date.now();
  private readonly referred = new Set<string>();

  constructor(private readonly debate: Debate) {}

  hasRoomAfter(round: number): boolean {
    const { debate } = this;
    if (round >= maxRoundsOf(debate.brief)) return false;
    const { time_limit } = debate.brief;
    const overtime = time_limit !== undefined && Date.now() - this.began - this.waited >= toMillis(time_limit);
    if (overtime) debate.warn(`The time limit ended the debate after round ${round}.`);
    return !overtime;
  }

  /** Asks a person, once for each kind, when the judge finds the matter beyond the models. Undefined: carry on. */
  async refer({ number, assessment }: Round): Promise<Resolution | undefined> {
    for (const reason of ['novel_domain', 'ethical_question'] as const) {
      if (!assessment[reason] || this.referred.has(reason)) continue;
      this.referred.add(reason);
      const answer = await this.debate.review({
        key: reason,
        reason,
        question: BEYOND_MODELS[reason],
        stakes: rulingStakes({ ruling: null }),
        decisions: decisionsAfter(this.debate, number),
      });
      const onlyCorrects = answer?.decision === 'override' && !answer.winner;
      if (answer && answer.decision !== 'approve' && !onlyCorrects) return answer;
    }
    return undefined;
  }

  /** Time spent waiting for a person, which does not count. */
  private get waited(): number {
    return this.debate.record.reviews
      .filter(({ opened_at }) => Date.parse(opened_at) >= this.began)
      .reduce((sum, { opened_at, closed_at }) => sum + Date.parse(closed_at ?? opened_at) - Date.parse(opened_at), 0);
  }
}
