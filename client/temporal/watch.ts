import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowExecutionDescription } from '@temporalio/client';
import { messageOf } from '../../domain/errors';
import type { Waiting } from '../../domain/models/wait';
import { oneLine } from '../../domain/text/printable';
import type { Say } from '../project';
import { HistoryPoll, type AlarmOptions } from './history-poll';
import { isTransient } from './retry';
import type { Temporal } from './temporal';

/** A call that Temporal is trying again. It is no event: the call's own event will hold every attempt. */
export interface Retrying {
  call: string;
  attempt: number;
  fault: string;
}

/** A call that is held back for a rate limit or a loading model. It is reported again while that lasts. */
export interface WaitingCall extends Waiting {
  call: string;
}

interface Watch<Result> extends AlarmOptions {
  /** Gives the result, or undefined to go on waiting. `closed`: the workflow has ended, or Temporal has lost it. */
  check(closed: boolean): Promise<Result | undefined>;
  /** Makes no check until there is a reason for one. */
  waitFirst?: boolean;
  onRetry?(retrying: Retrying): void;
  onWait?(waiting: WaitingCall): void;
}

type Pending = NonNullable<WorkflowExecutionDescription['raw']['pendingActivities']>;

/** History does not show an activity's retries or a worker's absence, so those are looked for this often. */
const PROBE_MS = { retries: 1500, otherwise: 5000 };
const RETRY_MS = 500;

/** Checks on a workflow whenever its history gives cause, until there is a result. It retries transient errors. */
export async function watchWorkflow<Result>(
  temporal: Temporal,
  say: Say,
  id: string,
  watch: Watch<Result>,
): Promise<Result> {
  const watcher = new Watcher(temporal, say, id, watch);
  for (let waitFirst = watch.waitFirst ?? false; ; waitFirst = false) {
    try {
      return await watcher.run(waitFirst);
    } catch (error) {
      await watcher.pauseAfter(error);
    }
  }
}

class Watcher<Result> {
  /** A check has gone through, so the setup is sound. */
  private answered = false;
  /** The user knows of the present outage, and of this stalled activity. */
  private told: { outage?: boolean; stall?: string } = {};

  constructor(
    private readonly temporal: Temporal,
    private readonly say: Say,
    private readonly id: string,
    private readonly watch: Watch<Result>,
  ) {}

  /** Watches until there is a result or an error. */
  async run(waitFirst: boolean): Promise<Result> {
    const { temporal, id, watch } = this;
    const history = new HistoryPoll(temporal, id, watch);
    let [closed, active, probedAt] = [false, true, Date.now()];
    try {
      for (let due = !waitFirst; ; due = true) {
        watch.signal?.throwIfAborted();
        const result = due ? await watch.check(closed) : undefined;
        if (result !== undefined) return result;
        this.answered ||= due;

        const probeMs: number = (watch.onRetry || watch.onWait) && active ? PROBE_MS.retries : PROBE_MS.otherwise;
        const cause = await history.wait(probedAt + probeMs - Date.now());
        active ||= cause === 'event';
        if (cause === 'event' && Date.now() < probedAt + probeMs) continue;

        const described = await temporal.describe(id);
        const pending = described?.raw.pendingActivities ?? [];
        closed = described?.status.name !== 'RUNNING' && described?.status.name !== 'CONTINUED_AS_NEW';
        [active, probedAt] = [pending.length > 0, Date.now()];
        this.told.outage = false;
        this.report(pending);
        if (watch.onWait) await this.reportWaits(pending);
      }
    } finally {
      history.stop();
    }
  }

  /** Throws an error that is not transient. Of the others it tells the user once an outage. */
  async pauseAfter(error: unknown): Promise<void> {
    this.watch.signal?.throwIfAborted();
    const transient = await isTransient(this.temporal, error, this.answered);
    this.temporal.ended.throwIfAborted();
    if (!transient) throw error;
    if (!this.told.outage) this.say(`Waiting: ${messageOf(error)}`);
    this.told.outage = true;
    await sleep(RETRY_MS);
  }

  private async reportWaits(pending: Pending): Promise<void> {
    const { payloadCodecs, payloadConverter } = await this.temporal.request(
      async ({ options }) => options.loadedDataConverter,
    );
    for (const { activityId, heartbeatDetails } of pending) {
      const given = heartbeatDetails?.payloads ?? [];
      const [payload] = (await payloadCodecs[0]?.decode(given)) ?? given;
      const waiting = payload && payloadConverter.fromPayload<{ waiting?: Waiting } | undefined>(payload)?.waiting;
      if (waiting && activityId) this.watch.onWait?.({ call: activityId, ...waiting });
    }
  }

  private report(pending: Pending): void {
    let stall: string | null | undefined;
    for (const { activityId, attempt, lastFailure } of pending) {
      const failure = lastFailure?.applicationFailureInfo;
      if (!failure) continue;
      // Any activity but a model's call is retried without end, which would look like a debate that hangs.
      if (!activityId?.startsWith('call-')) stall ??= lastFailure.message;
      else if (failure.type && attempt) this.watch.onRetry?.({ call: activityId, attempt, fault: failure.type });
    }
    if (!stall || stall === this.told.stall) return;
    this.told.stall = stall;
    this.say(`Waiting: ${oneLine(stall, 500)}`);
  }
}
