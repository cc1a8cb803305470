import { askedSchema, askIdSchema, askWorkflowId, type Ask } from '../../domain/debate/ask';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { ConflictError, MootError } from '../../domain/errors';
import type { Provider } from '../../domain/models/provider';
import { parseInput } from '../../domain/text/problems';
import { externalTemporal } from '../../engine/temporal/target';
import { ASK_WORKFLOW_TYPE } from '../../workflows/definitions';
import type { AskInput } from '../../workflows/protocols/schemas';
import type { Project, Say } from '../project';
import type { Stores } from '../stores';
import { workflowRan } from '../temporal/history-poll';
import { watchWorkflow } from '../temporal/watch';
import type { FollowOptions } from './follow';
import { refusalOf } from './launch';
import { readRecord, workflowEvents } from './read';
import { checkOptions, type SeatingOptions } from './request';
import { chooseSeating, localModelOf } from './seating';

export interface AskOptions extends Omit<SeatingOptions, 'review'>, Omit<FollowOptions, 'from' | 'until'> {
  /** Who asks, for the record. */
  by?: string;
  /** Asking under the same ID again gives the first answer, and calls no model. */
  id?: string;
}

/** The ask began and failed, as when no model answered. */
export class UnansweredError extends MootError {}

const requestSchema = askedSchema.extend({ id: askIdSchema.optional() });
const COALESCE_MS = 300;

/** Resolves to the answer once it is in the trail. Whatever becomes of the caller, the ask goes on. */
export async function askDebate(
  stores: Stores,
  project: Project,
  say: Say,
  debate: string,
  given: string,
  options: AskOptions & { onLaunch?(): void } = {},
): Promise<Ask> {
  const { archive, temporal } = stores;
  const { models, local } = options;
  const asked = parseInput(requestSchema, { question: given, by: options.by, id: options.id }, 'bad ask');
  checkOptions({ models, local });
  const record = await readRecord(stores, debate);
  if (isOpen(record.status)) {
    const next =
      record.status === 'running' ? `\`moot watch ${debate}\` follows it` : `it waits for \`moot review ${debate}\``;
    throw new ConflictError(`${debate} has not ended, so it cannot be asked yet: ${next}.`);
  }

  // So whoever repeats a question that is still being answered joins it. Keyed, since Temporal encrypts no ID.
  const seed = JSON.stringify([debate, asked.question, asked.by, record.asks.length, models, local]);
  const id = asked.id ?? Buffer.from(await archive.authenticate('ask', seed), 'base64url').toString('hex', 0, 8);
  const own = (ask: Ask): Ask => {
    if (ask.question === asked.question) return ask;
    throw new ConflictError('That ID or key belongs to another question. Choose another.');
  };
  const earlier = record.asks.find((ask) => ask.id === id);
  if (earlier) return own(earlier);

  const { provider, ...seating } = await seatingOf(project, say, record, options);
  const profile = await (await temporal.connect()).profile(provider, project.config);
  const { NoWorkerError, startWorkflow } = await import('../temporal/connection');
  const { WorkflowExecutionAlreadyStartedError } = await import('@temporalio/client');
  if (!(await temporal.hasWorker())) throw new NoWorkerError();

  const workflowId = askWorkflowId(debate, id);
  const input: AskInput = { ...asked, ...seating, debate, id, profile };
  options.onLaunch?.();
  await temporal
    .request((client) => startWorkflow(client, { workflowType: ASK_WORKFLOW_TYPE, workflowId, args: [input] }))
    .catch((error: unknown) => (error instanceof WorkflowExecutionAlreadyStartedError ? 0 : Promise.reject(error)));
  return own(await answerOf(stores, say, workflowId, options));
}

/** A debate that was held on this machine alone is asked there too. */
async function seatingOf(
  project: Project,
  say: Say,
  record: DebateRecord,
  { models, local }: AskOptions,
): Promise<Pick<AskInput, 'settings' | 'models'> & { provider?: Provider }> {
  const earlier = record.settings;
  const wasLocal = models?.length || local ? undefined : localModelOf(record);
  if (wasLocal && externalTemporal(project.env)) return { models: Object.keys(earlier.models) };
  if (!wasLocal && !local) return { settings: project.configured ? project.config.settings : undefined, models };

  const rules = { name: ASK_WORKFLOW_TYPE, seats: [] };
  const env = { ...project.env, ...(wasLocal && { MOOT_LOCAL_MODEL: wasLocal }) };
  const seating = await chooseSeating({ ...project, env }, say, rules, { models, local: true }, earlier);
  return { ...seating, models: seating.settings?.seats.default?.model };
}

function answerOf({ temporal }: Stores, say: Say, workflowId: string, options: AskOptions): Promise<Ask> {
  const { onEvent, onRetry, onWait, signal } = options;
  let next = 0;

  async function check(closed: boolean): Promise<Ask | undefined> {
    // An ask that was refused outright leaves no query to answer.
    const page = onEvent && workflowEvents(temporal, workflowId, next);
    for (const event of (await (closed ? page?.catch(() => undefined) : page))?.events ?? []) {
      onEvent?.(event);
      next = event.seq + 1;
    }
    if (!closed) return undefined;
    const { WorkflowFailedError } = await import('@temporalio/client');
    return temporal
      .request((client) => client.workflow.getHandle(workflowId).result() as Promise<Ask>)
      .catch((error: unknown) =>
        Promise.reject(error instanceof WorkflowFailedError ? refusalOf(error, UnansweredError) : error),
      );
  }

  const wakesOn = onEvent && workflowRan;
  return watchWorkflow(temporal, say, workflowId, { check, wakesOn, coalesceMs: COALESCE_MS, onRetry, onWait, signal });
}
