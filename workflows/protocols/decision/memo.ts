import type { Citation } from '../../../domain/evidence/citation';
import type { Memo } from '../../../domain/debate/memo';
import { removedClaims, withoutClaims } from '../../../domain/evidence/removal';
import type { Resolution } from '../../../domain/review/review';
import { settleScores, type Override } from '../../../domain/review/score';
import { synthesize } from './prompts/memo';
import type { Argument } from './prompts/score';
import type { Debate } from '../../turns/debate';
import { turnsOf, type Judged } from './scoring';

/** A memo, with the citations of the arguments behind it and its own. */
export interface Draft {
  memo: Memo;
  citations: Citation[];
}

/** Has the synthesizer write a provisional memo. `overrides` are the reviewers' answers that replaced scores. */
export async function draftMemo(debate: Debate, judged: Judged, overrides: Resolution[] = []): Promise<Draft> {
  const argued = await debate.citations.verify(judged.cases.flatMap(turnsOf));
  const cases = withoutClaims(judged.cases, removedClaims(debate.record.citations));
  const replaced: Override[] = overrides.flatMap(({ scores = [] }) => scores);
  const scores = settleScores(
    cases.map(({ seat }) => seat),
    judged.scores,
    judged.disputes,
    replaced,
  );
  const comment = overrides
    .map((override) => override.comment)
    .join(' ')
    .trim();

  const task = synthesize({ brief: debate.brief, cases, scores, citations: argued, comment });
  const turn = await debate.ask('synthesizer', judged.round, task);
  const own = await debate.citations.verify([turn]);

  const { recommendation } = turn.content;
  const written = { provisional: true, turn: turn.key, ...turn.content, scores };
  const stances = cases.map((argument) => ({
    seat: argument.seat,
    first: argument.position.content.stance,
    last: lastWord(argument).stance,
  }));
  const dissent = cases.flatMap((argument) => dissentOf(argument, recommendation));
  const memo = withoutClaims({ ...written, stances, dissent }, removedClaims(debate.record.citations));
  debate.note({ type: 'memo', memo });
  return { memo, citations: [...argued, ...own] };
}

function lastWord({ position, critique }: Argument): { stance: string; position: string } {
  return (critique ?? position).content;
}

/** Taken from the roles' own turns, so the synthesizer cannot drop it. The Challenger's objection always stands. */
function dissentOf(argument: Argument, recommendation: string): Memo['dissent'] {
  const { stance, position } = lastWord(argument);
  const challenge = argument.critique?.content.challenge;
  const view = [stance !== recommendation && position, challenge && `Against the consensus: ${challenge}`]
    .filter(Boolean)
    .join(' — ');
  return view ? [{ seat: argument.seat, stance, view }] : [];
}
