import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { BAD_INPUT, rootMessage } from '../../domain/failure';
import type { DebateInput } from '../../domain/debate/input';
import { eventsQuery, WORKFLOW_TYPE } from '../../workflows/definitions';
import { abortable } from '../temporal/abortable';
import type { Session } from '../session';
import { Trouble } from './retry';

export interface Started {
  id: string;
  /** A debate with this ID and brief was there already. */
  attached: boolean;
}

const POLL_MS = 40;
const POLLS_BETWEEN_QUERIES = 25;

/** The workflow ended before the debate began, as when somebody terminated it. */
class NotOpenedError extends MootError {}

/** Starts the workflow, and resolves once the worker has checked the seats and opened the debate. */
export async function launch(
  session: Session,
  id: string,
  input: DebateInput,
  staged?: { type: string; script: unknown },
): Promise<Started> {
  const client = await session.temporal();
  const { profile } = await session.link();
  const args = [{ ...input, profile }, ...(staged ? [staged.script] : [])];
  const start = { workflowType: staged?.type ?? WORKFLOW_TYPE, workflowId: id, args };

  const { explainOutage, hasWorker, NoWorkerError, startWorkflow } = await import('../temporal/connection');
  const { WorkflowExecutionAlreadyStartedError } = await import('@temporalio/client');
  if (session.external && !(await hasWorker(client))) throw new NoWorkerError();
  try {
    await untilOpened(session, id, await startWorkflow(client, start));
    return { id, attached: false };
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError)
      return untilOpened(session, id).then(() => ({ id, attached: true }));
    if (error instanceof InputError || error instanceof NotOpenedError) throw error;
    if (error instanceof NoWorkerError) throw new MootError(`${error.message} This one is ${id}.`);
    // Without the ID the only way on would be a second debate, paid for beside the first.
    const again = input.resume ? 'Run the command again' : `Run the command again with --id ${id}`;
    throw new MootError(
      `${messageOf(explainOutage(error))} The debate may have started. ${again}: it starts only once.`,
    );
  }
}

async function untilOpened(session: Session, id: string, runId?: string): Promise<void> {
  const client = await session.temporal();
  const { WorkflowFailedError } = await import('@temporalio/client');
  const trouble = new Trouble(session);
  const waiting = new AbortController();
  let closed: { error?: unknown } | undefined;

  async function awaitClose(): Promise<void> {
    while (!closed && !waiting.signal.aborted) {
      try {
        await abortable(client, waiting.signal, () => client.workflow.getHandle(id, runId).result());
        closed = {};
      } catch (error) {
        // Any other error is the connection's, and says nothing of the workflow.
        if (error instanceof WorkflowFailedError) closed = { error };
        else await sleep(POLL_MS * POLLS_BETWEEN_QUERIES, undefined, { ref: false });
      }
    }
  }

  async function isOpened(ended: typeof closed, polls: number): Promise<boolean> {
    const head = await session.archive.head(id);
    if (head && (runId === undefined || head.run_id === runId)) return true;
    if (!ended && polls % POLLS_BETWEEN_QUERIES !== 0) return false;
    // Workers elsewhere may keep another archive. An input that was refused outright leaves no query to answer.
    const asked = session.ask(id, (handle) => handle.query(eventsQuery, Number.MAX_SAFE_INTEGER));
    if ((await (ended ? asked.catch(() => undefined) : asked))?.next) return true;
    if (ended) throw refusalOf(ended.error);
    trouble.tellOfStalls(await session.describe(id));
    return false;
  }

  void awaitClose();
  try {
    for (let polls = 1; !(await isOpened(closed, polls).catch(trouble.outlast)); polls++) await sleep(POLL_MS);
  } finally {
    waiting.abort();
  }
}

function refusalOf(error: unknown): Error {
  const { cause } = (error ?? {}) as { cause?: { type?: string } };
  return new (cause?.type === BAD_INPUT ? InputError : NotOpenedError)(rootMessage(error));
}
