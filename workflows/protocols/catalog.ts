import type { z } from 'zod';
import { PROTOCOLS } from '.';
import type { Settings } from '../../domain/config/settings';
import { shortHash, stableHash } from '../../domain/text/hash';
import { ANSWERING, answerReply } from '../../prompts/answering';
import { BASELINE, sampleReply } from '../../prompts/baseline';
import { EVALUATOR, evaluationReply } from '../../prompts/evaluation';
import { comparisonReply, DISAGREEMENT, GROUNDING, groundingReply } from '../../prompts/grounding';
import { LOOKING_UP } from '../../prompts/lookups';
import { CROSS_CHECK, crossCheckReply, findingsReply, READING, SHORT_READING } from '../../prompts/reading';
import { CITING, EVIDENCE_RULES } from '../../prompts/sources';
import { RECAP } from '../../prompts/recap';
import { sendingSchema } from '../../prompts/reply-task';
import { ROUTING, routingReply } from '../../prompts/routing';
import { ONE_CALL, SOLO } from '../../prompts/solo';
import type { ReplySpec, ReplyType, Task, Wording } from '../../prompts/task';
import { setupOf } from './setup';

/** Everything that `prompts_dir` can replace. */
export const WORDINGS: Wording[] = [
  ...new Set(PROTOCOLS.flatMap(({ wordings = [] }) => wordings)),
  ...[EVIDENCE_RULES, CITING, READING, SHORT_READING, CROSS_CHECK, LOOKING_UP, GROUNDING, DISAGREEMENT, ROUTING, RECAP],
  ...[ANSWERING, BASELINE, SOLO, ONE_CALL, EVALUATOR],
];

const REPLY_TYPES: ReplyType<unknown, unknown>[] = [
  ...PROTOCOLS.flatMap(({ replies = [] }) => replies),
  ...[findingsReply, crossCheckReply, comparisonReply, groundingReply, routingReply],
  ...[answerReply, sampleReply, evaluationReply],
];

export function schemaOf({ name, params }: ReplySpec): z.ZodType {
  const type = REPLY_TYPES.find((candidate) => candidate.name === name);
  if (!type) throw new Error(`This worker knows no reply called "${name}": it is older than the debate's workflow.`);
  return type.schema(params);
}

/** Workers know only the replies above by name, so any other takes its schema along. */
export function forAnyWorker<Reply>(task: Task<Reply>): Task<Reply> {
  const { replyType } = task;
  return replyType && !REPLY_TYPES.includes(replyType) ? sendingSchema(task, replyType) : task;
}

/** A hash of each thing that the release gate guards, by name. It is the same whichever protocol runs. */
export function fingerprintParts(settings: Settings): Record<string, string> {
  const wording = WORDINGS.map(({ name, text }) => [`prompts.${name}`, settings.prompts[name] ?? text] as const);
  const parts = [...wording, ...Object.entries(setupOf(settings))].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(parts.map(([name, value]) => [name, stableHash(value)]));
}

/** Changes whenever the wording in force, the routing, the seated models or the rules of scoring do. */
export function fingerprintOf(settings: Settings): string {
  return shortHash(fingerprintParts(settings));
}
