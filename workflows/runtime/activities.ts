import { ActivityCancellationType, proxyActivities, type ActivityOptions } from '@temporalio/workflow';
import type { Activities } from '../../activities';

/** Short enough to resume within seconds of a worker's death; long enough to ride out a server's restart. */
const heartbeatTimeout = '8s';

/** Work on the archive is retried for as long as the database is away. */
const onTheArchive: ActivityOptions = {
  startToCloseTimeout: '10m',
  heartbeatTimeout,
  retry: { initialInterval: '500ms', maximumInterval: '5s' },
};

export const activities = proxyActivities<Omit<Activities, 'callModel' | 'archiveEvents'>>(onTheArchive);

/** A repeated write changes nothing and costs nothing, so its worker is given up for dead sooner. */
export const { archiveEvents } = proxyActivities<Activities>({ ...onTheArchive, heartbeatTimeout: '6s' });

/** Runs that end with a dead worker are not a model's attempts, but a call that kills every worker must end too. */
const MAX_RUNS = 50;

/** The activity counts the model's attempts and times its silences, so neither is bounded here. */
export function modelActivity(activityId: string, summary: string): Activities['callModel'] {
  return proxyActivities<Activities>({
    activityId,
    summary,
    startToCloseTimeout: '24h',
    heartbeatTimeout,
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: { initialInterval: '500ms', maximumInterval: '2s', maximumAttempts: MAX_RUNS },
  }).callModel;
}
