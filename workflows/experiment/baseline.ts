import { spentOn } from '../../domain/models/budget';
import { winningSample } from '../../domain/study/vote';
import { answerAlone, type Sample } from '../../prompts/baseline';
import { conduct } from '../runtime/conduct';
import type { Debate } from '../turns/debate';
import { together } from '../turns/endings';

const SEAT = 'baseline';
const MAX_SAMPLES = 200;

/** One model with no debate: once, or as often as `budget` tokens allow, with a vote. */
export async function baseline(input: unknown, { budget = 0 }: { budget?: number }): Promise<void> {
  await conduct(input, async (debate) => {
    // It is shown what a panel is shown, and pays for its reading as a panel does.
    if (debate.caseFile.isStale) await debate.caseFile.update();
    const reading = spentOn(debate.record.calls.filter(({ seat }) => seat !== SEAT)).tokens;
    const samples = await sample(debate, budget - reading);
    const won = winningSample(samples);
    if (!won) return debate.requireQuorum(samples, 1);
    const votes = samples.filter(({ answer }) => answer === won.answer).length;
    debate.note({
      type: 'answer',
      answer: `${won.reasoning}\n\nAnswer: ${won.answer} (${votes} of ${samples.length})`,
    });
  });
}

/** Ends as near to the budget as whole samples can. Broken replies count against it, as they do in a debate. */
async function sample(debate: Debate, budget: number): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (let asked = 0, more = 1; more > 0;) {
    const batch = Array.from({ length: more }, () => debate.tryAsk(SEAT, 1, answerAlone(debate.brief, ++asked)));
    const given = (await together(batch)).filter((turn) => turn !== undefined);
    samples.push(...given.map(({ content }) => content));

    // A resumed trial has the calls of later samples on record already.
    const made = debate.record.calls.filter(
      ({ seat, turn }) => seat === SEAT && Number(turn.split('/').at(-1)) <= asked,
    );
    const spent = spentOn(made).tokens;
    const affordable = spent > 0 ? Math.round((budget - spent) / (spent / asked)) : 0;
    // Half at a time, since the samples so far may have been cheaper than the rest will be.
    more = Math.min(Math.ceil(affordable / 2), MAX_SAMPLES - asked);
    if (more > 0 && given.length === 0 && debate.seating.outages(SEAT).length > 0)
      throw new Error(`The vote stopped short of its budget. ${debate.record.absent[0]?.error}`);
    if (affordable > 0 && more === 0) debate.warn(`The vote stopped short of its budget, at ${MAX_SAMPLES} samples.`);
  }
  return samples;
}
