import { OUTSIDE_ROUNDS } from '../../../domain/debate/rounds';
import { ifAnswered, type Debate } from '../public';
import { frameQuestion } from './prompts/frame';

/** Gives an open question real options. One of yes or no keeps the stances for, against and conditional. */
export async function frame(debate: Debate): Promise<void> {
  if (debate.record.options.length > 0) return;
  // A retry may have positions that were taken without options, after the framer gave no answer.
  const { turns } = debate.record;
  const tooLate = turns.some(({ kind }) => kind === 'position') && !turns.some(({ kind }) => kind === 'framing');
  const turn = tooLate
    ? undefined
    : await ifAnswered(debate.ask('framer', OUTSIDE_ROUNDS, frameQuestion(debate.brief)));
  if (!turn)
    return debate.warn(
      'The framer gave no answer, so the question was debated as one of yes or no. If it is not, give options.',
    );

  const { open, options, no_decision } = turn.content;
  if (open && options.length > 1) debate.note({ type: 'framed', options });
  if (no_decision)
    debate.warn(
      'The framer found no decision in this question. If there is none, the council protocol suits it better, or moot ask if it is about an earlier debate.',
    );
}
