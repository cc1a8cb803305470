import type { Config } from '../../domain/config/config';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { BAD_INPUT, rootMessage } from '../../domain/failure';
import type { DebateInput } from '../../workflows/protocols/schemas';
import type { Provider } from '../../domain/models/provider';
import { WORKFLOW_TYPE } from '../../workflows/definitions';
import type { Say } from '../project';
import type { Stores } from '../stores';
import { watchWorkflow } from '../temporal/watch';
import { NO_EVENTS, workflowEvents } from './read';

export interface Started {
  id: string;
  /** A debate with this ID and brief was there already. */
  attached: boolean;
}

/** Called just before Temporal is asked to start the debate. Until then nothing runs, and from then on it may. */
export type OnLaunch = (id: string) => void;

export interface Launch {
  id: string;
  input: DebateInput;
  /** A provider that this debate has beside the config's. */
  provider?: Provider;
  /** Default: the one that the stores were opened with. */
  config?: Config;
  /** Another workflow type than `debate`, and its second argument. */
  staged?: { type: string; script: unknown };
  onLaunch?: OnLaunch;
  /** Stops the launch or the wait for the opening, but never a request to start that is under way. */
  signal?: AbortSignal;
}

/** The workflow ended before the debate began, as when somebody terminated it. */
class NotOpenedError extends MootError {}

/** Starts the workflow, and resolves once the worker has checked the seats and opened the debate. */
export async function launch(stores: Stores, say: Say, options: Launch): Promise<Started> {
  const { temporal } = stores;
  const { id, input, provider, staged, onLaunch, signal } = options;
  const profile = await (await temporal.connect()).profile(provider, options.config);
  const { NoWorkerError, startWorkflow } = await import('../temporal/connection');
  const { WorkflowExecutionAlreadyStartedError } = await import('@temporalio/client');
  if (!(await temporal.hasWorker())) throw new NoWorkerError();

  signal?.throwIfAborted();
  onLaunch?.(id);
  try {
    const runId = await temporal
      .request((client) =>
        startWorkflow(client, {
          workflowType: staged?.type ?? WORKFLOW_TYPE,
          workflowId: id,
          args: [{ ...input, profile }, ...(staged ? [staged.script] : [])],
        }),
      )
      .catch((error: unknown) =>
        error instanceof WorkflowExecutionAlreadyStartedError ? undefined : Promise.reject(error),
      );
    await untilOpened(stores, say, { id, runId, signal });
    return { id, attached: runId === undefined };
  } catch (error) {
    if (error instanceof InputError || error instanceof NotOpenedError || signal?.aborted) throw error;
    if (error instanceof NoWorkerError) throw new MootError(`${error.message} This one is ${id}.`);
    // Without the ID the only way on would be a second debate, paid for beside the first.
    const again = input.resume ? 'Run the command again' : `Run the command again with --id ${id}`;
    throw new MootError(`${messageOf(error)} The debate may have started. ${again}: it starts only once.`);
  }
}

/** Rejects with the worker's reason if it refuses the debate. With no `runId`, any run's opening will do. */
export async function untilOpened(
  { archive, temporal }: Stores,
  say: Say,
  { id, runId, signal }: { id: string; runId?: string; signal?: AbortSignal },
): Promise<void> {
  async function check(closed: boolean): Promise<true | undefined> {
    const head = await archive.head(id);
    if (head && (runId === undefined || head.run_id === runId)) return true;
    // Workers elsewhere may keep another archive. An input that was refused outright leaves no query to answer.
    const asked = workflowEvents(temporal, id, NO_EVENTS);
    if ((await (closed ? asked.catch(() => undefined) : asked))?.next) return true;
    if (!closed) return undefined;

    const { WorkflowFailedError } = await import('@temporalio/client');
    await temporal
      .request((client) => client.workflow.getHandle(id, runId).result())
      .catch((error: unknown) => Promise.reject(error instanceof WorkflowFailedError ? refusalOf(error) : error));
    // Only a debate that was opened can complete.
    return true;
  }

  await watchWorkflow(temporal, say, id, {
    check,
    // The workflow's first activity opens the debate.
    wakesOn: (event) => Boolean(event.activityTaskCompletedEventAttributes),
    waitFirst: true,
    signal,
  });
}

export function refusalOf(error: Error, Otherwise: typeof MootError = NotOpenedError): Error {
  const { type } = (error.cause ?? {}) as { type?: string };
  return new (type === BAD_INPUT ? InputError : Otherwise)(rootMessage(error));
}
