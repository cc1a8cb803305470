import type { Resolution } from '../../domain/review';
import { FRESH_CHALLENGE, type Floor } from '../../prompts/sides';
import type { Debate } from '../steps/debate';
import { framedBy, referBeyondModels, reviewRuling, warnOfSharedModels } from '../steps/escalation';
import { holdRound, isCircular, raiseFlag, type Round } from '../steps/exchange';
import { finalRuling, ruleInBothOrders } from '../steps/ruling';

/** Why the argument stopped, or the answer of the person who stopped it. */
type End = 'agreed' | 'circular' | 'deadlocked' | Resolution;

/** The proposer and the opponent argue; the judge sets each next question, then rules. A person breaks a deadlock. */
export async function adversarial(debate: Debate): Promise<void> {
  const frame = framedBy(debate);
  const rounds: Round[] = [];

  async function argue(focus: Floor['focus']): Promise<End> {
    const earlier = [...rounds];
    const round = await holdRound(debate, earlier, focus);
    const { number, assessment } = round;
    rounds.push(round);

    const referral = await referBeyondModels(debate, round, earlier);
    if (referral) return referral.decision === 'revise' ? argue(referral.comment) : referral;
    if (assessment.sides_agree && number === 1) {
      const challenged = frame.hasRoomAfter(number);
      raiseFlag(
        debate,
        'quick_agreement',
        number,
        challenged ? 'A fresh challenge was set.' : 'The frame left no round to test it.',
      );
      if (challenged) return argue(FRESH_CHALLENGE);
    }
    if (assessment.sides_agree) return 'agreed';
    if (isCircular(round, earlier)) {
      raiseFlag(debate, 'circular', number, 'Nothing new was said, so the debate was ended.');
      return 'circular';
    }
    return frame.hasRoomAfter(number) ? argue(assessment.next_question) : 'deadlocked';
  }

  for (let focus: string | undefined; ;) {
    const end = await debate.untilConcluded(() => argue(focus));
    const cases = rounds.flatMap((round) => round.cases);
    const ruling = await ruleInBothOrders(debate, { cases, consensus: end === 'agreed', strict: true });
    warnOfSharedModels(debate);

    const answer = typeof end === 'string' ? await reviewRuling(debate, ruling, cases, end === 'deadlocked') : end;
    if (answer?.decision !== 'revise') return finalRuling(debate, ruling, cases, answer);
    focus = answer.comment;
  }
}
