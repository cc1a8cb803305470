// `moot/protocol`: what a protocol's file may import beside zod. Other programs depend on these names.
export { defineProtocol, type ProtocolDefinition, type Result, type Step } from './definition';
export type { Debate } from '../turns/debate';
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
export { textTask, type Task, type Wording } from '../../prompts/task';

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
