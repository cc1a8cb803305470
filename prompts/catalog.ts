import type { z } from 'zod';
import { shortHash, stableHash } from '../domain/hash';
import type { Settings } from '../domain/settings';
import { setupOf } from '../domain/setup';
import { BASELINE, sampleReply } from './baseline';
import { EVIDENCE_RULES } from './blocks';
import { CHAIRMAN, RANKER, rankingReply } from './council';
import { CHALLENGE, CRITIQUE, critiqueReply, PRESS_HARDER } from './critique';
import { EVALUATOR, evaluationReply } from './evaluation';
import { GROUNDING, groundingReply } from './grounding';
import { MEMO, memoReply } from './memo';
import { PANEL, POSITION, positionReply } from './position';
import { RECAP } from './recap';
import { CHARGES } from './roles';
import { ROUTING, routingReply } from './routing';
import { ASSESSMENT, assessmentReply, JUDGE, RULING, rulingReply } from './ruling';
import { RUBRIC, scoreReply } from './score';
import { caseReply, FRESH_CHALLENGE, NO_ATTACKS, OPPONENT, PROPOSER } from './sides';
import type { ReplySpec, ReplyType, Wording } from './task';

/** Everything that `prompts_dir` can replace. */
export const WORDINGS: Wording[] = [
  ...[PANEL, EVIDENCE_RULES, ...CHARGES, POSITION, CRITIQUE, CHALLENGE, PRESS_HARDER, RUBRIC, MEMO],
  ...[RANKER, CHAIRMAN],
  ...[PROPOSER, OPPONENT, FRESH_CHALLENGE, NO_ATTACKS, JUDGE, ASSESSMENT, RULING],
  ...[GROUNDING, ROUTING, RECAP],
  ...[BASELINE, EVALUATOR],
];

const REPLY_TYPES: ReplyType<unknown, unknown>[] = [
  ...[positionReply, critiqueReply, scoreReply, memoReply],
  ...[rankingReply, caseReply, assessmentReply, rulingReply],
  ...[groundingReply, routingReply],
  ...[sampleReply, evaluationReply],
];

export function schemaOf({ name, params }: ReplySpec): z.ZodType {
  const type = REPLY_TYPES.find((candidate) => candidate.name === name);
  if (!type) throw new Error(`This worker knows no reply called "${name}": it is older than the debate's workflow.`);
  return type.schema(params);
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
