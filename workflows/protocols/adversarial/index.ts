import { defineProtocol, type Debate, type Result } from '../public';
import { holdRound, isCircular, raiseFlag, warnOfSharedModels, type Round } from './exchange';
import { Frame, maxRoundsOf } from './frame';
import { ASSESSMENT, assessmentReply, JUDGE, RULING, rulingReply } from './prompts/ruling';
import { caseReply, FRESH_CHALLENGE, NO_ATTACKS, OPPONENT, PROPOSER, type Floor } from './prompts/sides';
import { render } from './render';
import { reviewedRuling, type Close } from './review';
import { ruleInBothOrders } from './ruling';
import { estimateRounds, SEATS } from './seats';

/** How a round ends: the argument closes, or goes on with a new focus. */
type Next = Close | { focus: Floor['focus'] };

/** The proposer and the opponent argue; the judge sets each next question, then rules. A person breaks a deadlock. */
async function run(debate: Debate): Promise<Result> {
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

  async function decide(focus: Floor['focus']): Promise<Result> {
    const close = await argueToClose(focus);
    const hearing = { cases: rounds.flatMap((round) => round.cases), consensus: close.why === 'agreed', strict: true };
    const first = await ruleInBothOrders(debate, hearing);
    warnOfSharedModels(debate);
    return reviewedRuling(debate, { hearing, first, close }, decide);
  }
  return decide(undefined);
}

export default defineProtocol({
  name: 'adversarial',
  description: 'two sides argue in rounds, a judge rules',
  seats: SEATS,
  apart: { seats: SEATS, by: 'model' },
  work: { proposer: 'creative', opponent: 'critical', judge: 'evaluative' },
  cites: true,
  wordings: [PROPOSER, OPPONENT, FRESH_CHALLENGE, NO_ATTACKS, JUDGE, ASSESSMENT, RULING],
  replies: [caseReply, assessmentReply, rulingReply],
  estimate: (brief) =>
    estimateRounds(maxRoundsOf(brief), (reads) => [{ seat: 'judge', calls: 1, reads, writes: 'verdict' }]),
  // A round counts once the judge has found no personal attack in it.
  canConclude: ({ turns }) => turns.some(({ content }) => content.personal_attack_by === 'nobody'),
  run,
  render,
});
