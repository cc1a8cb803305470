import type { Ruling } from '../../../domain/debate/memo';
import type { Turn } from '../../../domain/debate/record';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { withoutRemoved } from '../../../domain/evidence/removal';
import type { Resolution, Winner } from '../../../domain/review/review';
import { SIDES } from './seats';
import { rule, type Heard, type Verdict } from './prompts/ruling';
import type { Case } from './prompts/sides';
import type { Task } from '../../../prompts/task';
import { together, type Debate } from '../public';
import { hear, raiseFlag } from './exchange';

export interface Hearing {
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
  await debate.citations.verify(cases);
  const heard: Heard[] = withoutRemoved(await hear(debate, cases, strict), debate.record);
  const couldWin = (side: Winner): boolean =>
    heard.some(({ turn, counts }) => counts && (side === 'tie' || turn.seat === side));

  const found = couldWin('tie') ? await findWinner(debate, heard) : undefined;
  const verdict = found && couldWin(found.winner) ? { ...found, decided_by: 'judge' } : withoutEvidence(found);
  const kept = heard.map(({ turn }) => turn);
  const minority_report = consensus && verdict.winner === 'proposer' ? '' : minorityReport(kept, verdict.winner);
  const ruling = { provisional: true, ...verdict, consensus, minority_report };
  debate.note({ type: 'ruling', ruling: withoutIds(withoutRemoved(ruling, debate.record)) });
  return debate.record.ruling as Ruling;
}

async function findWinner(debate: Debate, cases: Heard[]): Promise<Outcome> {
  const round = Math.max(...cases.map(({ turn }) => turn.round));
  const { edition } = debate.citations;
  for (let sitting = 0; ; sitting++) {
    const tasks = SIDES.map((first) => rule({ brief: debate.brief, cases, first, sitting, edition }));
    const [one, other] = await fromOneModel(debate, round, tasks);
    if (one.content.winner === other.content.winner) return agreed(one.content, other.content);

    const rotated = one.model === other.model && debate.seating.rotate('judge', one.model);
    const judges = [...new Set([one.model, other.model])].join(' and ');
    const action = rotated ? 'It was rotated out.' : 'The seat has no other model.';
    raiseFlag(debate, 'judge_bias', round, `The ruling of ${judges} changed with the order of the cases. ${action}`);
    if (!rotated) return split(one.content, other.content);
  }
}

type BothOrders = [Turn<Verdict>, Turn<Verdict>];

/** A fallback can give each order to another model, which would test neither. One of them then reads the other too. */
async function fromOneModel(debate: Debate, round: number, tasks: Task<Verdict>[]): Promise<BothOrders> {
  const turns = (await together(tasks.map((task) => debate.ask('judge', round, task)))) as BothOrders;
  if (turns[0].model === turns[1].model) return turns;
  for (const [place, task] of tasks.entries()) {
    const { model } = turns[1 - place] as Turn<Verdict>;
    const again = { ...task, about: `${task.about}/again` };
    const turn = await debate.tryAsk('judge', round, again, { only: (other) => other === model });
    if (turn) return turns.with(place, turn) as BothOrders;
  }
  debate.warn('No one model could read the cases in both orders, so the two rulings come from two.');
  return turns;
}

type Outcome = Pick<Ruling, 'winner' | 'confidence' | 'decision' | 'reasons' | 'consistent'>;

/** An argument without evidence does not count, so it cannot win either. */
function withoutEvidence(found: Outcome | undefined): Outcome & { decided_by: string } {
  return {
    winner: 'tie',
    confidence: 0,
    decision: 'Undecided: no case won on evidence from the sources.',
    reasons: found
      ? `The judge ruled for the ${found.winner}, none of whose quotes is in the sources: ${found.reasons}`
      : 'Neither side gave a quote that is in the sources, so the judge had nothing to rule on.',
    consistent: false,
    decided_by: 'nobody',
  };
}

function agreed(one: Verdict, other: Verdict): Outcome {
  return { ...one, consistent: true, confidence: Math.round((one.confidence + other.confidence) * 50) / 100 };
}

function split(one: Verdict, other: Verdict): Outcome {
  return {
    winner: 'tie',
    confidence: 0,
    consistent: false,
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

export function finalRuling(debate: Debate, ruling: Ruling, cases: Turn<Case>[], answer?: Resolution): Ruling {
  const { winner, reviewer, comment } = answer ?? {};
  const kept = withoutIds(withoutRemoved(cases, debate.record));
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
  return { ...ruling, ...overruled, provisional: false };
}
