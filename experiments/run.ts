import { randomUUID } from 'node:crypto';
import { WorkflowExecutionAlreadyStartedError, WorkflowFailedError } from '@temporalio/client';
import { readRecord } from '../client/debates/read';
import type { Say } from '../client/project';
import type { Stores } from '../client/stores';
import type { Temporal } from '../client/temporal/temporal';
import { workflowRan } from '../client/temporal/history-poll';
import { NoWorkerError } from '../client/temporal/connection';
import { watchWorkflow } from '../client/temporal/watch';
import { ConflictError, InputError, MootError } from '../domain/errors';
import { rootMessage } from '../domain/failure';
import type { Progress, Study } from '../domain/study/study';
import { sourceFromText } from '../sources/snapshot';
import { progressQuery, TASK_QUEUE, type ExperimentInput } from '../workflows/definitions';
import { saveStudy, studyNames } from './store';

const COALESCE_MS = 1000;
const IDENTIFY_TIMEOUT = '5m';

/** No debate's ID has a slash. */
const workflowIdOf = (name: string): string => `experiment/${name}`;

async function digestsOf(
  temporal: Temporal,
  profile: string | undefined,
  { arms, evaluator }: Study,
): Promise<Study['digests']> {
  if (!(await temporal.hasWorker())) throw new NoWorkerError();
  const seated = [...arms.filter((arm) => 'settings' in arm), ...(evaluator ? [evaluator] : [])];
  const args = [{ models: [...new Set(seated.flatMap(({ models }) => models))], profile }];
  const options = { workflowId: `models/${randomUUID()}`, taskQueue: TASK_QUEUE, args };
  return temporal
    .request((client) =>
      client.workflow.execute('identifyModels', { ...options, workflowExecutionTimeout: IDENTIFY_TIMEOUT }),
    )
    .catch((error: unknown) => {
      throw error instanceof WorkflowFailedError ? new InputError(rootMessage(error)) : error;
    });
}

/** A trial that Temporal terminated stays open in the archive until it is read. */
async function closeTerminated(stores: Stores, name: string): Promise<void> {
  const open = await stores.archive.list({ status: 'running' });
  for (const { id } of open.filter((debate) => debate.id.startsWith(`${name}.`))) await readRecord(stores, id);
}

/**
 * Starts whatever the archive lacks of the study. If the same study is running already, it attaches to that.
 * `onLaunch` is called just before Temporal is asked to start it.
 */
export async function startStudy(
  stores: Stores,
  home: string,
  planned: Study,
  { retryFailed = false, onLaunch }: { retryFailed?: boolean; onLaunch?(): void } = {},
): Promise<{ study: Study; attached: boolean }> {
  const { archive, temporal } = stores;
  const profile = await (await temporal.connect()).profile();
  const study = { ...planned, digests: await digestsOf(temporal, profile, planned) };
  const { snapshot } = sourceFromText(study.name, JSON.stringify(study));
  await archive.putSnapshots([snapshot]);
  await closeTerminated(stores, study.name);

  const workflowId = workflowIdOf(study.name);
  const input: ExperimentInput = { study: snapshot.hash, profile, retryFailed };
  const options = { workflowId, taskQueue: TASK_QUEUE, args: [input], memo: { study: snapshot.hash } };
  // `moot experiment cancel` must find the name even if this command ends the moment the workflow starts.
  if (!studyNames(home).includes(study.name)) await saveStudy(archive, home, study);
  onLaunch?.();
  const attached = await temporal
    .request((client) => client.workflow.start('experiment', options))
    .then(
      () => false,
      (error: unknown) => error instanceof WorkflowExecutionAlreadyStartedError || Promise.reject(error),
    );
  if (attached && (await temporal.describe(workflowId))?.memo?.study !== snapshot.hash) {
    throw new ConflictError(
      `Another version of ${study.name} is running. Let it end, or stop it with \`moot experiment cancel ${study.name}\`; finished trials are kept.`,
    );
  }
  await saveStudy(archive, home, study);
  return { study, attached };
}

/** Resolves when the experiment ends. It rides out a worker or server that restarts. */
export async function followStudy(
  temporal: Temporal,
  say: Say,
  name: string,
  onProgress: (progress: Progress) => void = () => undefined,
): Promise<Progress> {
  const id = workflowIdOf(name);
  async function check(closed: boolean): Promise<true | undefined> {
    if (closed) return true;
    onProgress(await temporal.ask(id, (handle) => handle.query(progressQuery)));
    return undefined;
  }
  await watchWorkflow(temporal, say, id, { check, wakesOn: workflowRan, coalesceMs: COALESCE_MS });
  return temporal
    .request((client) => client.workflow.getHandle(id).result())
    .catch((error: unknown) => {
      throw new MootError(`${name} stopped: ${rootMessage(error).replace(/\.?$/, '.')} Run it again to carry on.`);
    });
}

/** Resolves once the trials in flight have closed their requests. */
export async function cancelStudy(temporal: Temporal, name: string): Promise<void> {
  const id = workflowIdOf(name);
  if ((await temporal.describe(id))?.status.name !== 'RUNNING') throw new ConflictError(`${name} is not running.`);
  await temporal.request(async (client) => {
    const handle = client.workflow.getHandle(id);
    await handle.cancel();
    await handle.result().catch((error: unknown) => error instanceof WorkflowFailedError || Promise.reject(error));
  });
}
