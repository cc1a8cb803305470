import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import type { Archive } from '../archive/archive';
import { abortable } from '../client/temporal/abortable';
import { catchUp } from '../client/debates/catch-up';
import { messageOf } from '../domain/errors';
import { WORKFLOW_TYPE } from '../workflows/definitions';
import { endStuck } from './stuck';

const EVERY_MS = 15_000;
/** Temporal's listing lags a little behind its histories. */
const OVERLAP_MS = 60_000;

/** A terminated workflow runs no code, so it cannot archive its own end. The worker does that for it. */
export function sweepTerminated(client: Client, archive: Archive, logger: Logger): { close(): Promise<void> } {
  const closing = new AbortController();
  let since = new Date(0);
  let sweeping: Promise<void> | undefined;

  async function sweep(): Promise<void> {
    const began = Date.now();
    const stopped = "(ExecutionStatus = 'Terminated' OR ExecutionStatus = 'TimedOut')";
    const query = `WorkflowType = '${WORKFLOW_TYPE}' AND ${stopped} AND CloseTime > '${since.toISOString()}'`;
    // One debate that cannot be archived must not hold up those listed after it.
    const failures: unknown[] = [];
    await endStuck(client, archive).catch((error: unknown) => failures.push(error));
    for await (const { workflowId } of client.workflow.list({ query })) {
      await catchUp(client, archive, workflowId).catch((error: unknown) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
    since = new Date(began - OVERLAP_MS);
  }

  function start(): void {
    sweeping ??= abortable(client, closing.signal, sweep)
      .catch((error: unknown) => {
        if (!closing.signal.aborted) logger.warn({ error: messageOf(error) }, 'could not archive terminated debates');
      })
      .finally(() => (sweeping = undefined));
  }

  start();
  const timer = setInterval(start, EVERY_MS);
  return {
    async close() {
      clearInterval(timer);
      closing.abort();
      await sweeping;
    },
  };
}
