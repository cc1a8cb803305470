import type { Client } from '@temporalio/client';

const RECHECK_MS = 15_000;
/** A workflow shows in listings a moment after its start. */
const MIN_WAIT_MS = 1000;

/** Measures how long the engine has had no command attached and no workflow open. */
export class IdleClock {
  private busyAt = Date.now();
  private countedAt = 0;

  constructor(private waitMs: number) {}

  reset(waitMs = this.waitMs): void {
    this.waitMs = waitMs;
    this.busyAt = Date.now();
  }

  async hasExpired(inUse: () => boolean, client: Client): Promise<boolean> {
    const isDue = (): boolean => Date.now() - this.busyAt >= Math.max(this.waitMs, MIN_WAIT_MS);
    if (!inUse() && (isDue() || Date.now() - this.countedAt >= Math.min(RECHECK_MS, this.waitMs / 4))) {
      this.countedAt = Date.now();
      const { count } = await client.withDeadline(Date.now() + 3000, () =>
        client.workflow.count("ExecutionStatus = 'Running'"),
      );
      if (count > 0) this.reset();
      if (!inUse()) return isDue();
    }
    if (inUse()) this.reset();
    return false;
  }
}
