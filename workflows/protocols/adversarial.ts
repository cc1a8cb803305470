import { FRESH_CHALLENGE, type Floor } from '../../prompts/sides';
import type { Debate } from '../steps/debate';
import { holdRound, isCircular, raiseFlag, warnOfSharedModels, type Round } from '../steps/exchange';
import { Frame } from '../steps/frame';
import { finalRuling, ruleInBothOrders } from '../steps/ruling';
import { reviewRuling, type Close } from '../steps/sign-off';

/** The proposer and the opponent argue; the judge sets each next question, then rules. A person breaks a deadlock. */
export async function adversarial(debate: Debate): Promise<void> {
  const frame = new Frame(debate);
  const rounds: Round[] = [];
  let focus: Floor['focus'];

  /** One round. It either closes the argument, or sets the next round's focus. */
  async function argue(): Promise<Close | undefined> {
    const earlier = [...rounds];
    const round = await holdRound(debate, earlier, focus);
    const { number, assessment } = round;
    rounds.push(round);

    const answer = await frame.refer(round);
    if (answer?.decision === 'revise') return goOn(answer.comment);
    if (answer) return { why: 'stopped', answer };

    if (assessment.sides_agree && number === 1) {
      const room = frame.hasRoomAfter(number);
      const action = room ? 'A fresh challenge was set.' : 'The frame left no round to test it.';
      raiseFlag(debate, 'quick_agreement', number, action);
      if (room) return goOn(FRESH_CHALLENGE);
    }
    if (assessment.sides_agree) return { why: 'agreed' };
    if (isCircular(round, earlier)) {
      raiseFlag(debate, 'circular', number, 'Nothing new was said, so the debate was ended.');
      return { why: 'circular' };
    }
    return frame.hasRoomAfter(number) ? goOn(assessment.next_question) : { why: 'deadlocked' };
  }

  function goOn(next: Floor['focus']): undefined {
    focus = next;
  }

  for (;;) {
    const close = (await debate.untilConcluded(argue)) ?? (debate.concluded ? { why: 'stopped' as const } : undefined);
    if (!close) continue;

    const cases = rounds.flatMap((round) => round.cases);
    const ruling = await ruleInBothOrders(debate, { cases, consensus: close.why === 'agreed', strict: true });
    warnOfSharedModels(debate);
    const answer = await reviewRuling(debate, ruling, cases, close);
    if (answer?.decision !== 'revise') return finalRuling(debate, ruling, cases, answer);
    goOn(answer.comment);
  }
}
