import type { z } from 'zod';
import { shortHash, stableHash } from '../../domain/text/hash';
import type { Settings } from '../../domain/config/settings';
import { setupOf } from '../../domain/config/setup';
import { BASELINE, sampleReply } from '../../prompts/baseline';
import { EVIDENCE_RULES } from '../../prompts/blocks';
import { CHAIRMAN, RANKER, rankingReply } from './council/prompts';
import { CHALLENGE, CRITIQUE, critiqueReply, PRESS_HARDER } from './decision/prompts/critique';
import { EVALUATOR, evaluationReply } from '../../prompts/evaluation';
import { GROUNDING, groundingReply } from '../../prompts/grounding';
import { MEMO, memoReply } from './decision/prompts/memo';
import { PANEL, POSITION, positionReply } from './decision/prompts/position';
import { RECAP } from '../../prompts/recap';
import { CHARGES } from './decision/prompts/roles';
import { ROUTING, routingReply } from '../../prompts/routing';
import { ASSESSMENT, assessmentReply, JUDGE, RULING, rulingReply } from './adversarial/prompts/ruling';
import { RUBRIC, scoreReply } from './decision/prompts/score';
import { caseReply, FRESH_CHALLENGE, NO_ATTACKS, OPPONENT, PROPOSER } from './adversarial/prompts/sides';
import type { ReplySpec, ReplyType, Wording } from '../../prompts/task';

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
