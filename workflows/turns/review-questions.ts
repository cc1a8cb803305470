import { citationId, type Citation } from '../../domain/evidence/citation';
import type { Decision } from '../../domain/review/review';
import { claimsStakes } from '../../domain/review/stakes';
import { shortHash } from '../../domain/text/hash';
import type { Question } from '../runtime/reviews';
import type { Debate } from './debate';

/** No debate goes past this round, however often it is revised. */
const LAST_ROUND = 12;

/** The decisions that change a result. */
export function amendsAfter(debate: Debate, round: number): Decision[] {
  return round < LAST_ROUND && !debate.concluded ? ['override', 'revise'] : ['override'];
}

export function decisionsAfter(debate: Debate, round: number): Decision[] {
  return ['approve', ...amendsAfter(debate, round), 'conclude', 'reject'];
}

/** What to ask a person about claims that the sources do not bear out, if the config wants them asked. */
export function claimsQuestion(
  debate: Debate,
  round: number,
  citations: Citation[],
): Omit<Question, 'decisions'> | undefined {
  const standing = citations.filter(({ check, withdrawn }) => check && !withdrawn);
  const failed = standing.filter(({ verdict, corrected }) => verdict !== 'verified' && !corrected);
  if (debate.settings.grounding.unverified !== 'review' || failed.length === 0) return undefined;
  const matter = shortHash(failed.map(({ claim, source, quote, verdict }) => [claim, source, quote, verdict]));
  const claims = eachOnce(failed);
  const question = `${claims.length} of ${eachOnce(standing).length} citations could not be verified. Approve to keep them, marked as unverified.`;
  const stakes = claimsStakes(debate.record, failed);
  return { key: `claims/${round}/${matter}`, reason: 'unverified_claims', question, stakes, claims };
}

/** A claim that several turns make on the same sentences is one matter for a person. */
function eachOnce(citations: Citation[]): Citation[] {
  const ids = citations.map(citationId);
  return citations.filter((_, index) => ids.indexOf(ids[index] as string) === index);
}
