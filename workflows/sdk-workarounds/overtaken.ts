import { workflowInfo, type WorkflowInterceptors } from '@temporalio/workflow';
import { TASK_QUEUE } from '../definitions';

/** It has no timeout, so Temporal refuses the task that carries it. The worker then replays the workflow afresh. */
const REFUSED = {
  scheduleActivity: { seq: 2 ** 32 - 1, activityId: 'replay', activityType: 'overtakenByQuery', taskQueue: TASK_QUEUE },
};

/**
 * A query that waited for a worker can come with events that no workflow task has taken up yet. SDK 1.28 applies them
 * at the last task's time and keeps the result, so the workflow would go on in a way that no replay repeats.
 */
export function interceptors(): WorkflowInterceptors {
  let last = { historyLength: 0, historySize: 0, now: 0 };
  return {
    internals: [
      {
        concludeActivation({ commands }, next) {
          const { historyLength, historySize } = workflowInfo();
          const now = Date.now();
          // The size and the time change only when a task starts.
          const overtaken = historyLength > last.historyLength && historySize === last.historySize && now === last.now;
          last = { historyLength, historySize, now };
          return next({ commands: overtaken ? [REFUSED, ...commands] : commands });
        },
      },
    ],
  };
}
