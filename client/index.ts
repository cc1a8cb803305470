export { Moot } from './moot';
export { openTrail } from './audit/open-trail';
export { renderAsk } from './render/ask';
export { renderResult } from './render/result';
export { renderTranscript } from './render/transcript';
export { ForbiddenError } from './debates/review';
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
export type { Ask } from '../domain/debate/ask';
export type { Brief, Protocol } from '../domain/debate/brief';
export type { Citation } from '../domain/evidence/citation';
export type { Comparison } from '../domain/debate/comparison';
export type { Conclusion } from '../domain/debate/conclusion';
export type { Amounts, Estimate } from '../workflows/planning/estimate';
export type { DebateEvent } from '../domain/debate/events';
export type { WorkflowInput } from '../workflows/protocols/schemas';
export type { Memo, Ranking, Ruling } from '../domain/debate/memo';
export type { Period } from '../domain/metrics/schema';
export type { DebateRecord, DebateSummary, Outcome, RedFlag, Routing, Status, Turn } from '../domain/debate/record';
export type { Decision, Resolution, Review, ReviewAnswer, ReviewMessage } from '../domain/review/review';
export type { Correction } from '../domain/review/correction';
export type { Score } from '../domain/review/score';
export type { Settings } from '../domain/config/settings';
export type { SourceRef } from '../domain/evidence/source';
export type { Call, Usage } from '../domain/models/usage';
export type { EventPage } from '../workflows/definitions';
export type { Trail } from './audit/open-trail';
export type { Expectations } from './audit/verify';
export type { AskOptions } from './debates/ask';
export type { CancelOptions } from './debates/cancel';
export type { Check, DoctorOptions } from './doctor';
export type { FollowOptions, Retrying, WaitingCall } from './debates/follow';
export type { Format } from './render/file';
export type { ForkRequest } from './debates/fork';
export type { Started } from './debates/launch';
export type { Figures, Metrics, MetricsFilter } from './metrics';
export type { OutcomeInput } from './debates/outcome';
export type { OpenReview } from './debates/read';
export type { BriefRequest, DebateRequest, SeatingOptions, SourceSpec } from './debates/request';
export type { ReviewRequest } from './debates/review';
export type { SessionOptions } from './project';
export type { Passage, SearchOptions, SourceText } from './sources';
