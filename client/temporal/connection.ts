import {
  Client,
  Connection,
  isGrpcCancelledError,
  isGrpcDeadlineError,
  isGrpcServiceError,
  ServiceError,
  WorkflowNotFoundError,
  type WorkflowHandle,
} from '@temporalio/client';
import type { Archive } from '../../archive/archive';
import { MootError, NotFoundError } from '../../domain/errors';
import { rootMessage } from '../../domain/failure';
import type { TemporalTarget } from '../../engine/temporal/target';
import { TASK_QUEUE } from '../../workflows/definitions';
import { GRPC_OPTIONS } from './grpc';

const CONNECT_MS = 4000;
const ANSWER_MS = 5000;
/** A worker that is there may be busy, as beside a local model that takes every core. */
const BUSY_ANSWER_MS = 25_000;
const POLLED_WITHIN_MS = 70_000;
const GRPC_AWAY = { cancelled: 1, unavailable: 14 };

export class NoWorkerError extends MootError {
  constructor(
    message = `No worker is answering on the task queue "${TASK_QUEUE}". Start one with \`moot worker\`; open debates wait for it.`,
  ) {
    super(message);
  }
}

/** The server did not answer, or went away in the middle of a request. */
export class TemporalAwayError extends MootError {
  constructor(cause: unknown) {
    super(`Temporal is not answering (${rootMessage(cause)}). Open debates wait for it.`);
  }
}

export function isServiceError(error: unknown): boolean {
  return error instanceof ServiceError || isGrpcServiceError(error);
}

/** Any other error is returned as it is. */
export function explainOutage(error: unknown): unknown {
  for (let cause = error; cause; cause = (cause as { cause?: unknown }).cause) {
    if (isGrpcServiceError(cause) && Object.values(GRPC_AWAY).includes(cause.code)) return new TemporalAwayError(error);
  }
  return error;
}

export async function connectTemporal(target: TemporalTarget, archive: Archive): Promise<Client> {
  const { address, namespace, connectionOptions } = target;
  const options = { address, ...GRPC_OPTIONS, ...connectionOptions, connectTimeout: CONNECT_MS };
  const connection = await Connection.connect(options).catch((error: unknown) => {
    throw new MootError(
      `Cannot reach Temporal at ${address} (${rootMessage(error)}). Check TEMPORAL_ADDRESS, or unset it to use the embedded engine.`,
    );
  });
  return new Client({ connection, namespace, dataConverter: { payloadCodecs: [archive.payloadCodec] } });
}

/** Resolves to the run's ID. */
export async function startWorkflow(
  client: Client,
  { workflowType, workflowId, args }: { workflowType: string; workflowId: string; args: unknown[] },
): Promise<string> {
  const { firstExecutionRunId } = await client.workflow.start(workflowType, {
    workflowId,
    args,
    taskQueue: TASK_QUEUE,
    // A debate that was refused at the start left nothing behind, so its ID is free again.
    workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
  });
  return firstExecutionRunId;
}

/** Whether a worker has asked the queue for work lately. One that has just died still counts. */
export async function hasWorker(client: Client): Promise<boolean> {
  const { namespace } = client.options;
  const { pollers } = await client.workflowService
    .describeTaskQueue({ namespace, taskQueue: { name: TASK_QUEUE }, taskQueueType: 1 })
    .catch((error: unknown) => {
      throw new MootError(`Temporal refused a request for the namespace "${namespace}": ${rootMessage(error)}`);
    });
  return pollers.some(({ lastAccessTime }) => Date.now() - Number(lastAccessTime?.seconds) * 1000 < POLLED_WITHIN_MS);
}

/** A query or an update, which only a worker can answer. Without a deadline it would wait for one for ever. */
export async function askWorker<Result>(
  { client, patient }: { client: Client; patient: boolean },
  id: string,
  request: (handle: WorkflowHandle) => Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + (patient ? BUSY_ANSWER_MS : ANSWER_MS);
  try {
    return await client.withDeadline(deadline, () => request(client.workflow.getHandle(id)));
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) throw new NotFoundError(`Temporal has no open debate called ${id}.`);
    // At the deadline the server cancels the request, and that may arrive before the client's own timer fires.
    const outOfTime = isGrpcDeadlineError(error) || (isGrpcCancelledError(error) && Date.now() >= deadline);
    if (outOfTime || /no poller|deadline exceeded/i.test(rootMessage(error))) throw new NoWorkerError();
    if (/Workflow Task in failed state/.test(rootMessage(error)))
      throw new NoWorkerError(`The worker cannot run the code of ${id}, and keeps trying. Its log says why.`);
    throw explainOutage(error);
  }
}
