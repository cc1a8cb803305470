import type { Info } from '@temporalio/activity';
import { WorkflowNotFoundError, type Client } from '@temporalio/client';

const ANSWER_MS = 3000;
const PENDING = { scheduled: 1, started: 2 };

/** False once the activity is over, is being cancelled, or has gone to another worker. */
export async function isAwaited(client: Client, { workflowExecution, activityId }: Info): Promise<boolean> {
  if (!workflowExecution) return false;
  const handle = client.workflow.getHandle(workflowExecution.workflowId, workflowExecution.runId);
  try {
    const { status, raw } = await client.withDeadline(Date.now() + ANSWER_MS, () => handle.describe());
    const pending = raw.pendingActivities?.find((activity) => activity.activityId === activityId);
    if (status.name !== 'RUNNING' || !pending) return false;
    // A worker and its client both go by the process's ID and the host's name.
    const isOurs = pending.lastWorkerIdentity === client.options.identity;
    return pending.state === PENDING.scheduled || (pending.state === PENDING.started && isOurs);
  } catch (error) {
    return !(error instanceof WorkflowNotFoundError);
  }
}
