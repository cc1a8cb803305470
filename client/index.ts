export { Moot } from './moot';
export { renderResult } from './render/result';
export { renderTranscript } from './render/transcript';
export { ForbiddenError } from './review';
export { ConflictError, InputError, MootError, NotFoundError } from '../domain/errors';
export {
  eventsQuery,
  recordQuery,
  reviewSignal,
  submitReviewUpdate,
  TASK_QUEUE,
  WORKFLOW_TYPE,
} from '../workflows/definitions';

export type { ListFilter } from '../archive/archive';
export type { Exported } from '../archive/export';
export type { Problem, Verification } from '../archive/verify/report';
export type { Brief, Protocol } from '../domain/brief';
export type { Citation } from '../domain/citation';
export type { Comparison } from '../domain/comparison';
export type { Conclusion } from '../domain/conclusion';
export type { Amounts, Estimate } from '../domain/estimate';
export type { DebateEvent } from '../domain/events';
export type { WorkflowInput } from '../domain/input';
export type { Memo, Ranking, Ruling } from '../domain/memo';
export type { Period } from '../domain/metrics/schema';
export type { DebateRecord, DebateSummary, Outcome, RedFlag, Routing, Status, Turn } from '../domain/record';
export type { Decision, Resolution, Review, ReviewAnswer, ReviewMessage } from '../domain/review';
export type { Score } from '../domain/score';
export type { Settings } from '../domain/settings';
export type { SourceRef } from '../domain/source';
export type { Call, Usage } from '../domain/usage';
export type { EventPage } from '../workflows/definitions';
export type { Expectations } from './audit-verify';
export type { CancelOptions } from './cancel';
export type { Check, DoctorOptions } from './doctor';
export type { FollowOptions, Retrying } from './follow';
export type { ForkRequest } from './fork';
export type { Started } from './launch';
export type { Figures, Metrics, MetricsFilter } from './metrics';
export type { OutcomeInput } from './outcome';
export type { OpenReview } from './read';
export type { BriefRequest, DebateRequest, SeatingOptions, SourceSpec } from './request';
export type { ReviewRequest } from './review';
export type { SessionOptions } from './session';
