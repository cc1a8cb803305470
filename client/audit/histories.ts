import { setTimeout } from 'node:timers/promises';
import { isGrpcServiceError, type Client } from '@temporalio/client';
import type { Histories } from '../../archive/retention';
import { askWorkflowId } from '../../domain/debate/ask';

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

/** The IDs of the workflows of a debate's asks. One that was refused is not in the trail, and has its question too. */
async function asksOf(client: Client, id: string, known: string[]): Promise<Set<string>> {
  const workflowIds = new Set(known.map((ask) => askWorkflowId(id, ask)));
  const prefix = askWorkflowId(id, '');
  await client.withDeadline(Date.now() + REQUEST_MS, async () => {
    const query = `WorkflowId STARTS_WITH ${JSON.stringify(prefix)}`;
    // The query may ignore case.
    for await (const { workflowId } of client.workflow.list({ query }))
      if (workflowId.startsWith(prefix)) workflowIds.add(workflowId);
  });
  return workflowIds;
}

/** Deletes every run of the debates, and waits for it. Returns the debates of which Temporal still has a run. */
export async function deleteHistories(
  client: Client,
  debates: Histories[],
  say: (text: string) => void,
): Promise<string[]> {
  const {
    workflowService: service,
    options: { namespace },
  } = client;
  // To Temporal a namespace that is not there is "not found" too, and that must not pass for a deleted run.
  await client.withDeadline(Date.now() + REQUEST_MS, () => service.describeNamespace({ namespace }));
  let runs: Run[] = [];
  const debateOf = new Map<string, string>();
  for (const { id, run_ids, asks } of debates) {
    const all = await runsOf(client, id, run_ids);
    for (const ask of await asksOf(client, id, asks)) all.push(...(await runsOf(client, ask, [])));
    for (const workflowExecution of all) {
      debateOf.set(workflowExecution.workflowId, id);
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
  return [...new Set(runs.map(({ workflowId }) => debateOf.get(workflowId) as string))];
}
