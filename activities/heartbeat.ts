import { Context } from '@temporalio/activity';

/** Each one is a write to Temporal's database. */
const EVERY_MS = 2000;

/** On a timer, since a model may be silent for minutes. A heartbeat is also how a cancellation arrives. */
export async function whileHeartbeating<Result>(work: () => Promise<Result>, details?: unknown): Promise<Result> {
  const context = Context.current();
  const timer = setInterval(() => context.heartbeat(details), EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
