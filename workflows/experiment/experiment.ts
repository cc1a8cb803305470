import {
  CancellationScope,
  CancelledFailure,
  continueAsNew,
  executeChild,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Job } from '../../activities/study-jobs';
import { rootMessage } from '../../domain/failure';
import type { Progress, Study } from '../../domain/study/study';
import { progressQuery, type ExperimentInput } from '../definitions';
import { activities } from '../runtime/activities';

/** A debate's whole record comes back into this history, so it is begun afresh early. */
const MAX_HISTORY = { events: 500, bytes: 2_000_000 };
const NOT_BEGUN: Progress = { total: 0, done: 0, ran: 0, failed: 0, busy_ms: 0, stage: '', last_error: null };

/**
 * Runs a study in waves. The debates of a wave start together and queue for their provider in turn, so a local server
 * hears all the proposers, then all the opponents, and loads a model once a wave where it would once a debate.
 */
export async function experiment(input: ExperimentInput): Promise<Progress> {
  const { study, profile, retryFailed } = input;
  const progress = { ...(input.progress ?? NOT_BEGUN) };
  setHandler(progressQuery, () => progress);

  async function run({ id, type, input: debate, ...task }: Job): Promise<void> {
    const options = { workflowId: id, parentClosePolicy: 'REQUEST_CANCEL' } as const;
    try {
      await executeChild(type, { ...options, args: [{ ...debate, profile }, ...(type === 'debate' ? [] : [task])] });
    } catch (error) {
      progress.failed += 1;
      progress.last_error = `${id}: ${rootMessage(error)}`;
    }
    progress.done += 1;
  }

  for (;;) {
    const { jobs, next, total, stage } = await activities.nextWave({ study, from: progress.done, retryFailed });
    Object.assign(progress, { total, stage, done: next - jobs.length });
    if (jobs.length === 0) return progress;

    const began = Date.now();
    await Promise.all(jobs.map(run));
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('The experiment was cancelled.');
    progress.ran += jobs.length;
    progress.busy_ms += Date.now() - began;

    const { historyLength, historySize } = workflowInfo();
    if (historyLength > MAX_HISTORY.events || historySize > MAX_HISTORY.bytes)
      await continueAsNew<typeof experiment>({ ...input, progress });
  }
}

/** Only a worker holds the providers, so it is the one to ask which models are there. */
export function identifyModels(request: { models: string[]; profile?: string }): Promise<Study['digests']> {
  return activities.identifyModels(request);
}
