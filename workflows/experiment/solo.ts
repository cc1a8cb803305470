import type { Citation } from '../../domain/evidence/citation';
import { spentOn } from '../../domain/models/budget';
import type { Call } from '../../domain/models/usage';
import { SOLO, withNotes } from '../../prompts/solo';
import { holdDebate } from '../debate';
import { draftMemo } from '../protocols/decision/memo';
import { takePosition } from '../protocols/decision/prompts/position';
import type { Role } from '../protocols/decision/prompts/roles';
import type { Argument } from '../protocols/decision/prompts/score';
import type { Debate } from '../turns/debate';
import { claimsQuestion } from '../turns/review-questions';

const SEAT = 'solo';
/** All its passes must still fit the window when it writes the memo. */
const MAX_PASSES = 15;
const MAX_IDLE_PASSES = 2;

/** One model with no debate: it takes positions for as long as `budget` tokens allow, then writes the memo from them. */
export async function solo(input: unknown, { budget }: { budget: number }): Promise<void> {
  await holdDebate(input, async (debate) => {
    const cases = await study(debate, budget);
    const round = cases.length;
    const { memo, citations } = await draftMemo(debate, { round, cases, scores: [], disputes: [] });
    const question = claimsQuestion(debate, round, citations);
    await debate.review(question && { ...question, decisions: ['approve', 'reject'] });
    // Nobody judged it, and an earlier pass is no dissenter.
    return { memo: { ...memo, provisional: false, scores: [], stances: memo.stances.slice(-1), dissent: [] } };
  });
}

/** The budget is in tokens that a provider counted, so a cancelled request is not charged. */
function tokensOf(calls: Call[]): number {
  return spentOn(calls.filter(({ attempts }) => attempts.at(-1)?.fault?.kind !== 'cancelled')).tokens;
}

async function study(debate: Debate, budget: number): Promise<Argument[]> {
  const cases: Argument[] = [];
  const notes: Citation[] = [];
  const known = new Set<string>();
  for (let pass = 1, idle = 0; ; pass++) {
    // Where seats are shown only passages, each pass searches for what the last one meant to do next.
    const interests = cases.at(-1)?.position.content.next_step ?? '';
    const role: Role = {
      id: SEAT,
      name: 'Solo',
      charge: SOLO,
      duty: 'own',
      seeks: 'those that should decide the brief',
      interests,
    };
    const position = await debate.ask(SEAT, pass, withNotes(takePosition({ brief: debate.brief, role }), notes));
    const citations = await debate.citations.verify([position]);
    cases.push({ seat: SEAT, position });
    notes.push(...citations);

    const before = known.size;
    for (const { verdict, claim } of citations) if (verdict === 'verified') known.add(claim);
    idle = known.size > before ? 0 : idle + 1;

    // A resumed trial has paid for its later passes already.
    const { turns, calls } = debate.record;
    if (turns.some(({ seat, round }) => seat === SEAT && round > pass)) continue;
    const perPass = tokensOf(calls.filter(({ seat }) => seat === SEAT || seat === 'grounder')) / pass;
    // There must be enough for one more pass, and as much again for the memo.
    if (tokensOf(calls) + 2 * perPass > budget || idle === MAX_IDLE_PASSES) return cases;
    if (pass === MAX_PASSES) {
      debate.warn(`The solo model stopped short of its budget, at ${MAX_PASSES} passes.`);
      return cases;
    }
  }
}
