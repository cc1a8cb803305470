import { shortHash } from '../../../domain/text/hash';
import type { Turn } from '../../../domain/debate/record';
import { disputesUnder, findDisputes, type Dispute, type Score } from '../../../domain/review/score';
import { providerOf, seatName } from '../../../domain/models/seats';
import { judgesOf } from './seats';
import { hasFailed } from '../../../domain/models/usage';
import type { Critique } from './prompts/critique';
import type { Position } from './prompts/position';
import { score, type Argument } from './prompts/score';
import type { Task } from '../../../prompts/task';
import { together, type Debate, type Question } from '../public';
import { ROUNDS } from './settings';

/** One round's arguments, as the judges left them. */
export interface Judged {
  round: number;
  cases: Argument[];
  scores: Score[];
  disputes: Dispute[];
}

type Scored = NonNullable<ReturnType<typeof score>['answer']>;

export function turnsOf({ position, critique }: Argument): Turn<Position | Critique>[] {
  return critique ? [position, critique] : [position];
}

/** Each judge scores each argument on its own, as soon as it is made, having seen whether its quotes were found. */
export async function judgeArguments(
  debate: Debate,
  round: number,
  arguing: Promise<Argument | undefined>[],
): Promise<Judged> {
  const judging = arguing.map(async (made) => {
    const argument = await made;
    return argument ? judgeArgument(debate, round, argument) : [];
  });
  const scores = (await together(judging)).flat();
  const cases = (await together(arguing)).filter((argument) => argument !== undefined);
  const subjects = cases.map(({ seat }) => seat);
  debate.note({ type: 'scored', round, subjects, scores });
  return { round, cases, scores, disputes: disputesUnder(debate.settings, subjects, scores) };
}

async function judgeArgument(debate: Debate, round: number, argument: Argument): Promise<Score[]> {
  const citations = await debate.citations.checkQuotes(turnsOf(argument));
  const task = score({ brief: debate.brief, argument, citations });
  const given = (await together(judgesOf(debate.settings).map((judge) => debate.tryAsk(judge, round, task)))).filter(
    (turn) => turn !== undefined,
  );
  const turns = await keepApart(debate, task, given);
  return turns.map(({ seat, model, content }) => ({ judge: seat, subject: argument.seat, round, model, ...content }));
}

/** A fallback can land both judges on one provider. One of them then scores again from another, if it has one. */
async function keepApart(debate: Debate, task: Task<Scored>, turns: Turn<Scored>[]): Promise<Turn<Scored>[]> {
  const [first, second] = turns;
  if (!first || !second || providerOf(first.model) !== providerOf(second.model)) return turns;
  const shared = providerOf(first.model);
  const failedHere = (model: string): boolean =>
    debate.record.calls.some(
      (call) => call.model === model && hasFailed(call) && turns.some(({ key }) => key === call.turn),
    );
  const only = (model: string): boolean => providerOf(model) !== shared && !failedHere(model);

  for (const moved of [second, first]) {
    const { seat, round } = moved;
    const again = await debate.tryAsk(seat, round, { ...task, about: `${task.about}/apart` }, { only });
    if (!again) continue;
    const reason = `the other judge is on ${shared}`;
    debate.seating.note({ seat, round, cause: 'independence', model: again.model, reason });
    return turns.map((turn) => (turn === moved ? again : turn));
  }
  debate.warn(`Both judges ran on the provider ${shared}, so their scores are not independent.`);
  return turns;
}

/** What to ask a person about the scores, if anything. */
export function scoresQuestion(
  debate: Debate,
  { round, cases, scores, disputes }: Judged,
): Omit<Question, 'decisions' | 'stakes'> | undefined {
  const subjects = cases.map(({ seat }) => seat);
  const names = (some: Dispute[]): string => some.map(({ subject }) => seatName(subject, debate.settings)).join(', ');
  const asked = { key: `scores/${round}/${shortHash(scores)}`, subjects, disputes };
  const [apart, lone] = [
    disputes.filter(({ scores }) => scores.length > 1),
    disputes.filter(({ scores }) => scores.length < 2),
  ];
  const question = [
    apart.length > 0 && `The judges are more than ${debate.settings.review.gap} apart on: ${names(apart)}.`,
    lone.length > 0 && `Fewer than two judges scored: ${names(lone)}.`,
  ];
  if (disputes.length > 0) {
    return {
      ...asked,
      reason: apart.length > 0 ? 'judges_disagree' : 'judge_absent',
      question: question.filter(Boolean).join(' '),
    };
  }
  const { depth = 'standard' } = debate.settings;
  if (depth === 'quick' || round > ROUNDS[depth] || !debate.sampled) return undefined;
  // Shown like disputes, so that the reviewer has both judges' scores and reasons.
  const all = findDisputes(subjects, scores, -1);
  return {
    ...asked,
    disputes: all,
    reason: 'sampled',
    question: 'The judges agree. This debate was drawn for a spot check.',
  };
}
