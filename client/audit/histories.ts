import { setTimeout } from 'node:timers/promises';
import { isGrpcServiceError, type Client } from '@temporalio/client';

const GRPC_NOT_FOUND = 5;
const REQUEST_MS = 15_000;
/** Temporal deletes in the background, and is slowest with a workflow that has only just closed. */
const MAX_WAIT_MS = 120_000;
const NOTICE_AFTER_MS = 3000;

interface Run {
  workflowId: string;
  runId: string;
}

/** Undefined when Temporal does not have the run. */
function ifFound<T>(client: Client, request: () => Promise<T>): Promise<T | undefined> {
  return client.withDeadline(Date.now() + REQUEST_MS, request).catch((error: unknown) => {
    if (isGrpcServiceError(error) && Number(error.code) === GRPC_NOT_FOUND) return undefined;
    throw error;
  });
}

/** A run that never reached the archive, such as a refused retry, has the brief in its input all the same. */
async function runsOf(client: Client, workflowId: string, known: string[]): Promise<Run[]> {
  const runIds = new Set(known);
  await client.withDeadline(Date.now() + REQUEST_MS, async () => {
    const query = `WorkflowId = ${JSON.stringify(workflowId)}`;
    for await (const { runId } of client.workflow.list({ query })) runIds.add(runId);
  });
  // Listings lag behind.
  const latest = await ifFound(client, () =>
    client.workflowService.describeWorkflowExecution({
      namespace: client.options.namespace,
      execution: { workflowId },
    }),
  );
  runIds.add(latest?.workflowExecutionInfo?.execution?.runId ?? '').delete('');
  return [...runIds].map((runId) => ({ workflowId, runId }));
}

/** Deletes every run of the debates, and waits for it. Returns the debates of which Temporal still has a run. */
export async function deleteHistories(
  client: Client,
  debates: { id: string; run_ids: string[] }[],
  say: (text: string) => void,
): Promise<string[]> {
  const {
    workflowService: service,
    options: { namespace },
  } = client;
  // To Temporal a namespace that is not there is "not found" too, and that must not pass for a deleted run.
  await client.withDeadline(Date.now() + REQUEST_MS, () => service.describeNamespace({ namespace }));
  let runs: Run[] = [];
  for (const { id, run_ids } of debates) {
    for (const workflowExecution of await runsOf(client, id, run_ids)) {
      const found = await ifFound(client, () => service.deleteWorkflowExecution({ namespace, workflowExecution }));
      if (found) runs.push(workflowExecution);
    }
  }

  const start = Date.now();
  for (let noticed = false; runs.length > 0 && Date.now() - start < MAX_WAIT_MS;) {
    await setTimeout(250);
    const still: Run[] = [];
    for (const execution of runs) {
      if (await ifFound(client, () => service.describeWorkflowExecution({ namespace, execution })))
        still.push(execution);
    }
    runs = still;
    if (!noticed && runs.length > 0 && Date.now() - start > NOTICE_AFTER_MS) {
      noticed = true;
      say('Waiting for Temporal to delete the histories (up to two minutes)…');
    }
  }
  return [...new Set(runs.map(({ workflowId }) => workflowId))];
}
