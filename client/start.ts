import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Brief, Protocol } from '../domain/brief';
import { ConflictError, InputError, messageOf, MootError } from '../domain/errors';
import { rootMessage } from '../domain/failure';
import type { DebateInput } from '../domain/input';
import type { Settings } from '../domain/settings';
import { EXPERIMENT_STARTER } from '../domain/trials';
import { eventsQuery, TASK_QUEUE, WORKFLOW_TYPE } from '../workflows/definitions';
import { readRecord } from './read';
import { checkOptions, readRequest, type DebateRequest, type SeatingOptions } from './request';
import { settingsFor } from './seating';
import type { Session } from './session';
import { Trouble } from './trouble';

export interface Started {
  id: string;
  /** A debate with this ID and brief was there already. */
  attached: boolean;
}

const POLL_MS = 40;
const POLLS_BETWEEN_QUERIES = 25;

/** Resolves once the worker has checked the seats and opened the debate. */
export async function startDebate(
  session: Session,
  request: DebateRequest,
  parent?: { id: string; settings: Settings },
): Promise<Started> {
  const { brief, protocol, loaded } = await readRequest(session, request);
  const id =
    request.id ?? `${new Date().toISOString().slice(0, 10).replaceAll('-', '')}-${randomBytes(4).toString('hex')}`;
  if (await session.archive.head(id)) return attach(session, id, brief, protocol);

  const settings = await settingsFor(session, protocol ?? 'decision', request, parent?.settings);
  await session.archive.putSnapshots(loaded.map(({ snapshot }) => snapshot));
  const input = {
    brief,
    protocol,
    settings,
    review: request.review,
    started_by: request.startedBy,
    parent: parent?.id,
  };
  return (await launch(session, id, input)) ? { id, attached: false } : attach(session, id, brief, protocol);
}

/** Carries on a failed or cancelled debate under the config as it is now. No finished turn is asked for again. */
export async function retryDebate(session: Session, id: string, options: SeatingOptions = {}): Promise<Started> {
  checkOptions(options);
  const { status, brief, protocol, settings: earlier, started_by } = await readRecord(session, id);
  // The config's seats would take the place of the arm's, and change what was measured.
  if (started_by === EXPERIMENT_STARTER)
    throw new ConflictError(`${id} is part of an experiment. Run that again with --retry-failed.`);
  if (status !== 'failed' && status !== 'cancelled') {
    throw new ConflictError(
      `${id} is ${status.replaceAll('_', ' ')}. Only a failed or cancelled debate can be retried.`,
    );
  }
  const settings = await settingsFor(session, protocol, options, earlier);
  const review = options.review ?? (earlier.review.mode === 'flag' ? 'flag' : undefined);
  // The record says that it has ended a moment before the workflow closes.
  await (
    await session.temporal()
  ).workflow
    .getHandle(id)
    .result()
    .catch(() => undefined);
  const launched = await launch(session, id, {
    brief: { question: brief.question },
    protocol,
    settings,
    review,
    resume: true,
  });
  return { id, attached: !launched };
}

async function attach(session: Session, id: string, brief: Brief, protocol: Protocol | undefined): Promise<Started> {
  const earlier = await readRecord(session, id);
  const essence = ({ sources, ...rest }: Brief): unknown =>
    JSON.parse(JSON.stringify([rest, sources.filter(({ origin }) => !origin).map(({ hash }) => hash)]));
  if (
    isDeepStrictEqual(essence(earlier.brief), essence(brief)) &&
    (protocol ?? earlier.protocol) === earlier.protocol
  ) {
    return { id, attached: true };
  }
  throw new ConflictError(`The ID ${id} belongs to a debate with another brief or protocol. Choose another ID.`);
}

/** False when a debate of this ID was there already. */
export async function launch(
  session: Session,
  id: string,
  input: DebateInput,
  staged?: { type: string; script: unknown },
): Promise<boolean> {
  const { client, profile } = await session.link();
  const { explainOutage, hasWorker, NoWorkerError } = await import('./temporal');
  const { WorkflowExecutionAlreadyStartedError } = await import('@temporalio/client');
  if (session.external && !(await hasWorker(client))) throw new NoWorkerError();
  try {
    const { firstExecutionRunId } = await client.workflow.start(staged?.type ?? WORKFLOW_TYPE, {
      workflowId: id,
      taskQueue: TASK_QUEUE,
      args: [{ ...input, profile }, ...(staged ? [staged.script] : [])],
      // A debate that was refused at the start left nothing behind, so its ID is free again.
      workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
    });
    await untilOpened(session, id, firstExecutionRunId);
    return true;
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return untilOpened(session, id).then(() => false);
    if (error instanceof InputError) throw error;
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
        await client.withAbortSignal(waiting.signal, () => client.workflow.getHandle(id, runId).result());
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
    if (ended) throw new InputError(rootMessage(ended.error));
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
