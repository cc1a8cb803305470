import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  workflowInfo,
} from '@temporalio/workflow';
import type { Ask } from '../domain/debate/ask';
import type { Ending } from '../domain/debate/events';
import { BAD_INPUT, failureText } from '../domain/failure';
import { describeProblems } from '../domain/text/problems';
import { askInputSchema, debateInputSchema } from './protocols/schemas';
import { activities } from './runtime/activities';
import { endingOf } from './runtime/conduct';
import { Journal } from './runtime/journal';
import { Reviews } from './runtime/reviews';
import { answer } from './turns/answer';
import { Debate } from './turns/debate';

/** Answers one question about a debate that has ended. It reads that debate from the archive, and adds to its trail. */
export async function ask(rawInput: unknown): Promise<Ask> {
  const { data: input, error: problems } = askInputSchema.safeParse(rawInput);
  if (!input)
    throw ApplicationFailure.nonRetryable(`The ask's input is wrong: ${describeProblems(problems)}`, BAD_INPUT);
  const { id, question, by = null } = input;
  const { runId, startTime } = workflowInfo();
  const journal = new Journal(debateInputSchema.parse({ brief: { question } }));
  const prepared = await CancellationScope.nonCancellable(() =>
    activities.prepareAsk({ runId, at: startTime.toISOString(), input }),
  ).catch((error: unknown) => Promise.reject(error instanceof ActivityFailure ? error.cause : error));
  journal.begin(prepared);
  const running = new Debate(prepared, journal, new Reviews(journal), () => false);

  let ending: Ending = { status: 'completed', error: null };
  try {
    const answered = await answer(running, prepared, question);
    journal.add({ type: 'replied', ask: { id, question, ...answered, by, at: new Date().toISOString() } });
  } catch (error) {
    ending = endingOf(error);
  }
  await CancellationScope.nonCancellable(async () => {
    await running.windDown({ measure: false });
    await journal.finish(ending);
  });

  if (ending.status === 'cancelled') throw new CancelledFailure('The ask was cancelled.');
  if (ending.error)
    throw ApplicationFailure.create({ type: 'AskFailed', ...failureText(ending.error, prepared.encrypted) });
  return journal.record.asks[0] as Ask;
}
