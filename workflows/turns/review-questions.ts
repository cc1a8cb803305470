import type { Citation } from '../../domain/evidence/citation';
import type { Decision } from '../../domain/review/review';
import { shortHash } from '../../domain/text/hash';
import type { Question } from '../runtime/reviews';
import type { Debate } from './debate';

/** No debate goes past this round, however often it is revised. */
const LAST_ROUND = 12;

export function decisionsAfter(debate: Debate, round: number, ...more: Decision[]): Decision[] {
  const mayRevise = round < LAST_ROUND && !debate.concluded;
  return ['approve', ...more, ...(mayRevise ? ['revise' as const] : []), 'conclude', 'reject'];
}

/** What to ask a person about claims that the sources do not bear out, if the config wants them asked. */
export function claimsQuestion(
  debate: Debate,
  round: number,
  citations: Citation[],
): Omit<Question, 'decisions'> | undefined {
  const claims = citations.filter(({ check, verdict, withdrawn }) => check && verdict !== 'verified' && !withdrawn);
  if (debate.settings.grounding.unverified !== 'review' || claims.length === 0) return undefined;
  const question = `${claims.length} of ${citations.length} citations could not be verified. Approve to keep them, marked as unverified.`;
  const matter = shortHash(claims.map(({ claim, source, quote, verdict }) => [claim, source, quote, verdict]));
  return { key: `claims/${round}/${matter}`, reason: 'unverified_claims', question, claims };
}
