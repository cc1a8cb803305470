import { setTimeout as sleep } from 'node:timers/promises';
import { ArchiveUnavailableError } from '../../archive/archive';
import { messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import type { Session } from '../session';

type Described = Awaited<ReturnType<Session['describe']>>;

const PAUSE_MS = 500;

export const isModelCall = (activityId?: string | null): activityId is string =>
  Boolean(activityId?.startsWith('call-'));

/** Keeps a command that waits for a debate going through an outage, and says once what it is waiting for. */
export class Trouble {
  private answered = false;
  private troubled = false;
  private stall: string | undefined;

  constructor(private readonly session: Session) {}

  /** The workflow has answered, so the setup is sound and what goes wrong from here on may pass. */
  passed(): void {
    [this.answered, this.troubled] = [true, false];
  }

  /** Pauses after an error that may pass, and throws any other. */
  outlast = async (error: unknown): Promise<undefined> => {
    if (!(await this.mayPass(error))) throw error;
    if (!this.troubled) this.session.say(`Waiting: ${messageOf(error)}`);
    this.troubled = true;
    return sleep(PAUSE_MS, undefined);
  };

  /** The worker retries its housekeeping without end, which would otherwise look like a debate that hangs. */
  tellOfStalls(described: Described): void {
    const stall = described?.raw.pendingActivities?.find(
      ({ activityId, lastFailure }) => lastFailure?.applicationFailureInfo && !isModelCall(activityId),
    )?.lastFailure;
    if (stall?.message && stall.message !== this.stall) this.session.say(`Waiting: ${oneLine(stall.message, 500)}`);
    this.stall = stall?.message ?? this.stall;
  }

  private async mayPass(error: unknown): Promise<boolean> {
    if (error instanceof ArchiveUnavailableError) return true;
    const { hasWorker, isServiceError, NoWorkerError, TemporalAwayError } = await import('../temporal/connection');
    if (error instanceof TemporalAwayError) return true;
    if (!(error instanceof NoWorkerError)) return this.answered && isServiceError(error);
    // The embedded engine's worker is brought back. A user's own Temporal may have a busy one, or none at all.
    return this.answered || !this.session.external || hasWorker(await this.session.temporal()).catch(() => false);
  }
}
