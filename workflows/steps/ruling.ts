import type { Ruling } from '../../domain/memo';
import type { Turn } from '../../domain/record';
import { removedClaims, withoutClaims } from '../../domain/removal';
import type { Resolution, Winner } from '../../domain/review';
import { SIDES } from '../../domain/seats';
import { rule, type Heard, type Verdict } from '../../prompts/ruling';
import type { Case } from '../../prompts/sides';
import type { Debate } from './debate';
import { together } from './endings';
import { hear, raiseFlag } from './exchange';

interface Hearing {
  cases: Turn<Case>[];
  consensus: boolean;
  /** Cases without evidence do not count. */
  strict: boolean;
}

/**
 * The judge rules twice, reading each side first once. If the winner follows the order, the judge is rotated out.
 * With no judge left, neither side has won: the ruling is a tie that says why.
 */
export async function ruleInBothOrders(debate: Debate, { cases, consensus, strict }: Hearing): Promise<Ruling> {
  const round = Math.max(...cases.map((turn) => turn.round));
  if (cases.length === 0)
    throw new Error('The debate was concluded before a round had ended, so there is nothing to rule on.');
  await debate.citations.verify(cases);
  const removed = removedClaims(debate.record.citations);
  const heard: Heard[] = withoutClaims(await hear(debate, cases, strict), removed);
  const kept = heard.map(({ turn }) => turn);

  for (let sitting = 0; ; sitting++) {
    const asked = SIDES.map((first) =>
      debate.ask('judge', round, rule({ brief: debate.brief, cases: heard, first, sitting })),
    );
    const [one, other] = (await together(asked)) as [Turn<Verdict>, Turn<Verdict>];
    const consistent = one.content.winner === other.content.winner;
    const rotated = !consistent && debate.seating.rotate('judge', one.model);
    if (!consistent) {
      const action = rotated ? 'It was rotated out.' : 'The seat has no other model.';
      raiseFlag(
        debate,
        'judge_bias',
        round,
        `The ruling of ${one.model} changed with the order of the cases. ${action}`,
      );
    }
    if (rotated) continue;

    const verdict = consistent ? agreed(one.content, other.content) : split(one.content, other.content);
    const minority_report = consensus && verdict.winner === 'proposer' ? '' : minorityReport(kept, verdict.winner);
    const ruling = { provisional: true, ...verdict, consensus, minority_report, consistent, decided_by: 'judge' };
    debate.note({ type: 'ruling', ruling: withoutClaims(ruling, removed) });
    return debate.record.ruling as Ruling;
  }
}

type Finding = Pick<Ruling, 'winner' | 'confidence' | 'decision' | 'reasons'>;

function agreed(one: Verdict, other: Verdict): Finding {
  return { ...one, confidence: Math.round((one.confidence + other.confidence) * 50) / 100 };
}

function split(one: Verdict, other: Verdict): Finding {
  return {
    winner: 'tie',
    confidence: 0,
    decision: 'Undecided: the ruling changed with the order in which the judge read the cases.',
    reasons: [one, other]
      .map(({ winner, reasons }, index) => `Reading the ${SIDES[index]} first, it ruled "${winner}": ${reasons}`)
      .join('\n\n'),
  };
}

/** The last word of each side that did not win, as that side put it. */
function minorityReport(cases: Turn<Case>[], winner: Winner): string {
  return SIDES.filter((side) => side !== winner)
    .map((side) => `The ${side} holds: ${cases.findLast(({ seat }) => seat === side)?.content.position}`)
    .join('\n\n');
}

export function finalRuling(debate: Debate, ruling: Ruling, cases: Turn<Case>[], answer?: Resolution): void {
  const { winner, reviewer, comment } = answer ?? {};
  const kept = withoutClaims(cases, removedClaims(debate.record.citations));
  const overruled = winner && {
    winner,
    confidence: null,
    decision:
      winner === 'tie'
        ? 'Neither case prevails.'
        : (kept.findLast(({ seat }) => seat === winner)?.content.position ?? ''),
    reasons: `${comment || 'The reviewer gave no reason.'}\n\nThe judge had ruled "${ruling.winner}": ${ruling.reasons}`,
    minority_report: minorityReport(kept, winner),
    decided_by: `reviewer ${reviewer}`,
  };
  debate.note({ type: 'ruling', ruling: { ...ruling, ...overruled, provisional: false } });
}
