import { FRESH_CHALLENGE, type Floor } from './prompts/sides';
import type { Debate } from '../../turns/debate';
import { holdRound, isCircular, raiseFlag, warnOfSharedModels, type Round } from './exchange';
import { Frame } from './frame';
import { finalRuling, ruleInBothOrders } from './ruling';
import { reviewRuling, type Close } from '../../turns/review-questions';

/** How a round ends: the argument closes, or goes on with a new focus. */
type Next = Close | { focus: Floor['focus'] };

/** The proposer and the opponent argue; the judge sets each next question, then rules. A person breaks a deadlock. */
export async function adversarial(debate: Debate): Promise<void> {
  const frame = new Frame(debate);
  const rounds: Round[] = [];

  async function argue(focus: Floor['focus']): Promise<Next> {
    const earlier = [...rounds];
    const round = await holdRound(debate, earlier, focus);
    const { number, assessment } = round;
    rounds.push(round);

    const answer = await frame.refer(round);
    if (answer?.decision === 'revise') return { focus: answer.comment };
    if (answer) return { why: 'stopped', answer };

    if (assessment.sides_agree && number === 1) {
      const room = frame.hasRoomAfter(number);
      const action = room ? 'A fresh challenge was set.' : 'The frame left no round to test it.';
      raiseFlag(debate, 'quick_agreement', number, action);
      if (room) return { focus: FRESH_CHALLENGE };
    }
    if (assessment.sides_agree) return { why: 'agreed' };
    if (isCircular(round, earlier)) {
      raiseFlag(debate, 'circular', number, 'Nothing new was said, so the debate was ended.');
      return { why: 'circular' };
    }
    return frame.hasRoomAfter(number) ? { focus: assessment.next_question } : { why: 'deadlocked' };
  }

  async function argueToClose(focus: Floor['focus']): Promise<Close> {
    const next = await debate.untilConcluded(() => argue(focus));
    if (next && 'why' in next) return next;
    return next && !debate.concluded ? argueToClose(next.focus) : { why: 'stopped' };
  }

  for (let focus: Floor['focus']; ;) {
    const close = await argueToClose(focus);
    const cases = rounds.flatMap((round) => round.cases);
    const ruling = await ruleInBothOrders(debate, { cases, consensus: close.why === 'agreed', strict: true });
    warnOfSharedModels(debate);
    const answer = await reviewRuling(debate, ruling, cases, close);
    if (answer?.decision !== 'revise') return finalRuling(debate, ruling, cases, answer);
    focus = answer.comment;
  }
}
