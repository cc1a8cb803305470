import { setTimeout as sleep } from 'node:timers/promises';
import { Context, type Info } from '@temporalio/activity';
import { LRUCache } from 'lru-cache';

/** Whether Temporal may still give this activity to this worker. True also when Temporal cannot be asked. */
type IsAwaited = (activity: Info) => Promise<boolean>;

const KEPT_MS = 60 * 60_000;
const MAX_KEPT = 5000;
const MAX_CHARACTERS = 10_000_000;
const RECHECK_MS = 1000;

interface Running<Result> {
  result: Promise<Result>;
  stop: AbortController;
  /** The latest run of the activity that has waited for it. */
  holder: Context;
}

/**
 * When Temporal is away for longer than the heartbeat timeout, it gives up on an activity and runs it again.
 * The request outlives the run that made it, so the next run on this worker joins it and nothing is paid twice.
 */
export class KeptCalls<Result extends object> {
  private readonly running = new Map<string, Running<Result>>();
  /** A worker is never told whether a result reached history, so every one is kept for a while. */
  private readonly finished = new LRUCache<string, Result>({
    max: MAX_KEPT,
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (result) => JSON.stringify(result).length,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  constructor(private readonly isAwaited: IsAwaited) {}

  /** The current activity's `nth` request, made only if this worker has not made it. Rejects when the run is cancelled. */
  async once(nth: number, request: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const context = Context.current();
    const key = `${context.info.workflowExecution?.runId} ${context.info.activityId} ${nth}`;
    const kept = this.finished.get(key);
    if (kept) return kept;

    const call = this.running.get(key) ?? this.start(key, context, request);
    call.holder = context;
    try {
      return await Promise.race([call.result, context.cancelled]);
    } catch (error) {
      // A terminated workflow and a run that timed out look the same from here.
      if (context.cancellationDetails?.notFound) void this.keepWhileAwaited(key, call, context);
      else this.drop(key, call);
      throw error;
    }
  }

  /** Closes the requests that no run is waiting for. */
  async close(): Promise<void> {
    for (const [key, call] of this.running) this.drop(key, call);
    this.finished.clear();
  }

  private start(key: string, holder: Context, request: (signal: AbortSignal) => Promise<Result>): Running<Result> {
    const stop = new AbortController();
    const call = { result: request(stop.signal), stop, holder };
    this.running.set(key, call);
    call.result.then(
      (result) => {
        if (stop.signal.aborted) return;
        this.finished.set(key, result);
        this.running.delete(key);
      },
      () => this.drop(key, call),
    );
    return call;
  }

  private async keepWhileAwaited(key: string, call: Running<Result>, context: Context): Promise<void> {
    const isOrphan = (): boolean => this.running.get(key) === call && call.holder === context;
    const deadline = Date.now() + KEPT_MS;
    while (isOrphan() && Date.now() < deadline && (await this.isAwaited(context.info))) {
      await sleep(RECHECK_MS, undefined, { ref: false });
    }
    if (isOrphan()) this.drop(key, call);
  }

  private drop(key: string, call: Running<Result>): void {
    if (this.running.get(key) === call) this.running.delete(key);
    call.stop.abort();
  }
}
