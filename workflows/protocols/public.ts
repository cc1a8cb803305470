// `moot/protocol`: what a protocol's file may import beside zod. Other programs depend on these names.
// The built-in protocols reach the engine through this file alone.
export { defineProtocol, type Amendment, type ProtocolDefinition, type Result, type Step } from './definition';
export type { Question } from '../runtime/reviews';
export type { Debate } from '../turns/debate';
export { ifAnswered, together } from '../turns/endings';
export { amendsAfter, claimsQuestion, decisionsAfter } from '../turns/review-questions';
export type { Cited, Evidence, PersonOptions, Scored, TurnOptions } from '../turns/speakers';

export type { Settings } from '../../domain/config/settings';
export type { Brief } from '../../domain/debate/brief';
export type { Memo, Ruling } from '../../domain/debate/memo';
export type { DebateRecord, Turn } from '../../domain/debate/record';
export type { Citation } from '../../domain/evidence/citation';
export type { Resolution } from '../../domain/review/review';

export { block, briefBlock, linesOf } from '../../prompts/blocks';
export { replyTask } from '../../prompts/reply-task';
export { dossier, passages } from '../../prompts/sources';
export { structuredTask, textTask, type ReplyType, type Task, type Wording } from '../../prompts/task';

export {
  blocks,
  bullets,
  callout,
  emphasis,
  heading,
  inline,
  modelMarkdown,
  numbered,
  paragraph,
  section,
  strong,
  table,
  type Block,
} from '../../domain/render/document';
export { Receipts } from '../../domain/render/receipts';
export { render as renderAnswer } from './own/render';
