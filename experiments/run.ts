import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { WorkflowExecutionAlreadyStartedError, WorkflowFailedError } from '@temporalio/client';
import { readRecord } from '../client/debates/read';
import type { Session } from '../client/session';
import { hasWorker, NoWorkerError } from '../client/temporal/connection';
import { Trouble } from '../client/debates/retry';
import { ConflictError, InputError, MootError } from '../domain/errors';
import { rootMessage } from '../domain/failure';
import type { Progress, Study } from '../domain/study/study';
import { sourceFromText } from '../sources/snapshot';
import { progressQuery, TASK_QUEUE, type ExperimentInput } from '../workflows/definitions';
import { saveStudy } from './store';

const POLL_MS = 1000;
const IDENTIFY_TIMEOUT = '5m';

/** No debate's ID has a slash. */
const workflowIdOf = (name: string): string => `experiment/${name}`;

async function digestsOf(session: Session, { arms, evaluator }: Study): Promise<Study['digests']> {
  const [client, { profile }] = await Promise.all([session.temporal(), session.link()]);
  if (session.external && !(await hasWorker(client))) throw new NoWorkerError();
  const seated = [...arms.filter((arm) => 'settings' in arm), ...(evaluator ? [evaluator] : [])];
  const args = [{ models: [...new Set(seated.flatMap(({ models }) => models))], profile }];
  const options = { workflowId: `models/${randomUUID()}`, taskQueue: TASK_QUEUE, args };
  return client.workflow
    .execute('identifyModels', { ...options, workflowExecutionTimeout: IDENTIFY_TIMEOUT })
    .catch((error: unknown) => {
      throw error instanceof WorkflowFailedError ? new InputError(rootMessage(error)) : error;
    });
}

/** A trial that Temporal terminated stays open in the archive until it is read. */
async function closeTerminated(session: Session, name: string): Promise<void> {
  const open = await session.archive.list({ status: 'running' });
  for (const { id } of open.filter((debate) => debate.id.startsWith(`${name}.`))) await readRecord(session, id);
}

/** Starts whatever the archive lacks of the study. If the same study is running already, it attaches to that. */
export async function startStudy(
  session: Session,
  planned: Study,
  { retryFailed = false } = {},
): Promise<{ study: Study; attached: boolean }> {
  const study = { ...planned, digests: await digestsOf(session, planned) };
  const [client, { profile }] = await Promise.all([session.temporal(), session.link()]);
  const { snapshot } = sourceFromText(study.name, JSON.stringify(study));
  await session.archive.putSnapshots([snapshot]);
  await closeTerminated(session, study.name);

  const workflowId = workflowIdOf(study.name);
  const input: ExperimentInput = { study: snapshot.hash, profile, retryFailed };
  const attached = await client.workflow
    .start('experiment', { workflowId, taskQueue: TASK_QUEUE, args: [input], memo: { study: snapshot.hash } })
    .then(
      () => false,
      (error: unknown) => error instanceof WorkflowExecutionAlreadyStartedError || Promise.reject(error),
    );
  if (attached && (await session.describe(workflowId))?.memo?.study !== snapshot.hash) {
    throw new ConflictError(
      `Another version of ${study.name} is running. Let it end, or stop it with \`moot experiment cancel ${study.name}\`; finished trials are kept.`,
    );
  }
  await saveStudy(session, study);
  return { study, attached };
}

/** Resolves when the experiment ends. It outlasts a worker or server that restarts. */
export async function followStudy(
  session: Session,
  name: string,
  onProgress: (progress: Progress) => void = () => undefined,
): Promise<Progress> {
  const id = workflowIdOf(name);
  const trouble = new Trouble(session);
  async function hasEnded(): Promise<boolean> {
    const described = await session.describe(id);
    if (described?.status.name !== 'RUNNING' && described?.status.name !== 'CONTINUED_AS_NEW') return true;
    trouble.tellOfStalls(described);
    onProgress(await session.ask(id, (handle) => handle.query(progressQuery)));
    return false;
  }
  // Starting the study has shown that the setup is sound.
  trouble.passed();
  while (!(await hasEnded().catch(trouble.outlast))) await sleep(POLL_MS);
  return (await session.temporal()).workflow
    .getHandle(id)
    .result()
    .catch((error: unknown) => {
      throw new MootError(`${name} stopped: ${rootMessage(error).replace(/\.?$/, '.')} Run it again to carry on.`);
    });
}

/** Resolves once the trials in flight have closed their requests. */
export async function cancelStudy(session: Session, name: string): Promise<void> {
  const id = workflowIdOf(name);
  if ((await session.describe(id))?.status.name !== 'RUNNING') throw new ConflictError(`${name} is not running.`);
  const handle = (await session.temporal()).workflow.getHandle(id);
  await handle.cancel();
  await handle.result().catch((error: unknown) => error instanceof WorkflowFailedError || Promise.reject(error));
}
