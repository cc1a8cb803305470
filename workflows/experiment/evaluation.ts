import { QUALITIES } from '../../domain/study/rubric';
import { evaluate } from '../../prompts/evaluation';
import { conduct } from '../runtime/conduct';

/** Scores one trial's work on the rubric. */
export async function evaluation(input: unknown, { work }: { work: string }): Promise<void> {
  await conduct(input, async (debate) => {
    const { content } = await debate.ask('evaluator', 1, evaluate(debate.brief, work));
    const lines = QUALITIES.map((name) => `- ${name}: ${content[name].score} of 10. ${content[name].reason}`);
    debate.note({ type: 'answer', answer: lines.join('\n') });
  });
}
