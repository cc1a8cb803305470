import type { QueryDefinition, SignalDefinition, UpdateDefinition } from '@temporalio/common';
import type { DebateEvent } from '../domain/debate/events';
import type { DebateRecord, Status } from '../domain/debate/record';
import type { Review, ReviewMessage } from '../domain/review/review';
import type { Progress } from '../domain/study/study';

export const WORKFLOW_TYPE = 'debate';
export const ASK_WORKFLOW_TYPE = 'ask';
export const NEAR_MISSES_WORKFLOW_TYPE = 'nearMisses';
export const TASK_QUEUE = 'moot';

export const SEARCH_ATTRIBUTES = { client: 'MootClient', protocol: 'MootProtocol', status: 'MootStatus' } as const;

export interface EventPage {
  /** As many as fit one payload. */
  events: DebateEvent[];
  /** The `seq` that the next event will have; 0 until the debate has been prepared. */
  next: number;
  /** Events before this `seq` are in the archive. */
  archived: number;
  status: Status;
}

// Plain objects, as `defineQuery` and its kin return, so that a client need not load the workflow library.
export const recordQuery = { type: 'query', name: 'record' } as QueryDefinition<DebateRecord>;
export const eventsQuery = { type: 'query', name: 'events' } as QueryDefinition<EventPage, [from: number]>;
export const reviewSignal = { type: 'signal', name: 'review' } as SignalDefinition<[answer: ReviewMessage]>;
export const submitReviewUpdate = { type: 'update', name: 'submit_review' } as UpdateDefinition<
  Review,
  [answer: ReviewMessage]
>;

export interface ExperimentInput {
  /** The hash of the snapshot that holds the study. */
  study: string;
  profile?: string;
  retryFailed: boolean;
  /** Carried from one run of the workflow to the next. */
  progress?: Progress;
}

export const progressQuery = { type: 'query', name: 'progress' } as QueryDefinition<Progress>;
