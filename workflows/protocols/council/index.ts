import { answerAs, chair } from './prompts';
import type { Debate } from '../../turns/debate';
import { rankAnswers, underRoleIds } from './ranking';

/** The members answer alone and at once. Their answers may be ranked, and the chairman writes the final one. */
export async function council(debate: Debate): Promise<void> {
  const { brief } = debate;
  const { roles, chairman_prompt } = debate.settings.council;

  const answers = await debate.askEach(roles, 1, (member) => answerAs(member, brief));
  debate.requireQuorum(answers, 1);

  const rankings = await rankAnswers(debate, 2, answers);
  debate.note({ type: 'ranked', rankings });

  const final = await debate.ask('chairman', 3, chair(brief, underRoleIds(answers), rankings, chairman_prompt));
  debate.note({ type: 'answer', answer: final.content.text });
}
