import { count } from '../../domain/render/words';
import type { Arm, TurnState } from '../../domain/study/study';

/** How much of an imported study is broken. */
export interface DefectCounts {
  debates: number;
  /** Those in which every turn has text outside its reasoning. */
  debates_with_all_text: number;
  debates_without_winner: number;
  turns: number;
  turns_with_text: number;
  /** Of the turns with text, those that stop in mid-sentence. */
  likely_cut_off: number;
  cut_off_in_reasoning: number;
  only_reasoning: number;
  empty: number;
}

export function countDefects(arms: Arm[]): DefectCounts {
  const debates = arms.flatMap((arm) => (arm.kind === 'imported' ? arm.debates : []));
  const turns = debates.flatMap((debate) => debate.turns);
  const inState = (state: TurnState): number => turns.filter((turn) => turn.state === state).length;
  return {
    debates: debates.length,
    debates_with_all_text: debates.filter((one) => one.turns.length > 0 && one.turns.every(({ text }) => text)).length,
    debates_without_winner: debates.filter(({ has_winner }) => !has_winner).length,
    turns: turns.length,
    turns_with_text: turns.filter(({ text }) => text).length,
    likely_cut_off: inState('likely_cut_off'),
    cut_off_in_reasoning: inState('cut_off_in_reasoning'),
    only_reasoning: inState('only_reasoning'),
    empty: inState('empty'),
  };
}

export function describeDefects(damage: DefectCounts): string {
  return [
    `Of ${count(damage.turns, 'imported turn')}, ${damage.turns_with_text} have text outside their reasoning,`,
    `and ${damage.likely_cut_off} of those seem cut off in mid-sentence.`,
    `${damage.cut_off_in_reasoning} stop inside their reasoning, ${damage.only_reasoning} hold nothing else, and ${damage.empty} are empty.`,
    `Of ${count(damage.debates, 'debate')}, ${damage.debates_with_all_text} have text in every turn,`,
    `and ${damage.debates_without_winner} name no winner.`,
  ].join(' ');
}
