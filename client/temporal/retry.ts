import { ArchiveUnavailableError } from '../../archive/archive';
import type { Temporal } from './temporal';

/**
 * Whether a command that waits for a workflow should retry after this error. Until a worker has `answered` once, a
 * refusal from Temporal or a queue with no worker more likely means a wrong setup than an outage.
 */
export async function isTransient(temporal: Temporal, error: unknown, answered: boolean): Promise<boolean> {
  if (error instanceof ArchiveUnavailableError) return true;
  const { isServiceError, NoWorkerError, TemporalAwayError } = await import('./connection');
  if (error instanceof TemporalAwayError) return true;
  if (error instanceof NoWorkerError) return answered || temporal.hasWorker().catch(() => false);
  return answered && isServiceError(error);
}
