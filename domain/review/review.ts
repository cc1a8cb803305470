import { z } from 'zod';
import { citationSchema } from '../evidence/citation';
import { describeProblems } from '../text/problems';
import { DIMENSIONS, disputeSchema, overrideSchema } from './score';
import { sourceInputSchema } from '../evidence/source';

export const decisionSchema = z.enum(['approve', 'override', 'revise', 'conclude', 'reject']);
export type Decision = z.infer<typeof decisionSchema>;

export const winnerSchema = z.enum(['proposer', 'opponent', 'tie']);
export type Winner = z.infer<typeof winnerSchema>;

/** The body of the `review` signal and the `submit_review` update. */
export const reviewAnswerSchema = z.strictObject({
  reviewer: z.string('say who is reviewing').trim().min(1, 'say who is reviewing').max(200),
  decision: decisionSchema,
  comment: z.string().max(10_000).optional(),
  review_id: z.string().max(100).optional(),
  scores: z.array(overrideSchema).max(50).optional(),
  winner: winnerSchema.optional(),
  /** New sources for a `revise` round. */
  sources: z.array(sourceInputSchema).max(50).optional(),
  /** Proof from moot's HTTP server that a named token vouched for the reviewer. */
  attestation: z.string().max(200).optional(),
});
export type ReviewAnswer = z.infer<typeof reviewAnswerSchema>;
/** What a Temporal client sends as the signal `review` or the update `submit_review`. */
export type ReviewMessage = Omit<z.input<typeof reviewAnswerSchema>, 'attestation'>;

/** What an attestation vouches for: every word of one answer, to one review of one debate. */
export function attestedText(debate: string, { attestation, ...answer }: ReviewAnswer): string {
  return JSON.stringify([debate, withoutBlanks(answer)]);
}

const resolutionSchema = reviewAnswerSchema
  .omit({ review_id: true, sources: true, attestation: true })
  .extend({ comment: z.string(), at: z.string(), identity: z.enum(['claimed', 'token']) });
export type Resolution = z.infer<typeof resolutionSchema>;

export const reviewSchema = z.object({
  id: z.string(),
  /** What is under review. A retried debate reuses an earlier answer only if the key, and so the matter, is the same. */
  key: z.string(),
  reason: z.enum([
    'judges_disagree',
    'judge_absent',
    'sampled',
    'unverified_claims',
    'over_budget',
    'persistent_disagreement',
    'biased_judge',
    'no_evidence',
    'novel_domain',
    'ethical_question',
  ]),
  question: z.string(),
  decisions: z.array(decisionSchema),
  /** The arguments whose scores an `override` may replace. With none, an `override` names a winner. */
  subjects: z.array(z.string()),
  disputes: z.array(disputeSchema),
  claims: z.array(citationSchema),
  opened_at: z.string(),
  /**
   * `unreviewed`: flagged without waiting, timed out, or still open when the debate ended.
   * `superseded`: unreviewed until a retry, which asks again whatever still needs asking.
   */
  state: z.enum(['open', 'resolved', 'unreviewed', 'superseded']),
  closed_at: z.string().nullable(),
  resolution: resolutionSchema.nullable(),
});
export type Review = z.infer<typeof reviewSchema>;

export function openReviewOf({ reviews }: { reviews: Review[] }): Review | undefined {
  return reviews.find(({ state }) => state === 'open');
}

export interface Refusal {
  /** `conflict`: the answer is well formed, but the review that it is for is not open. */
  kind: 'malformed' | 'conflict' | 'forbidden';
  reason: string;
}

interface ReviewState {
  reviews: Review[];
  /** Who may not review this debate. */
  barred?: string;
}

/** The one rule for whether an answer counts, whether it comes as a signal, an update or over HTTP. */
export function checkAnswer(body: unknown, { reviews, barred }: ReviewState): { answer: ReviewAnswer } | Refusal {
  const parsed = reviewAnswerSchema.safeParse(withoutBlanks(body));
  if (!parsed.success) return { kind: 'malformed', reason: describeProblems(parsed.error) };
  const answer = parsed.data;

  const open = openReviewOf({ reviews });
  if (!open) return { kind: 'conflict', reason: 'no review is open' };
  if (answer.review_id === undefined && open !== reviews[0]) {
    return { kind: 'conflict', reason: `this is not the debate's first review, so give review_id "${open.id}"` };
  }
  if (answer.review_id !== undefined && answer.review_id !== open.id) {
    return { kind: 'conflict', reason: `the open review is "${open.id}", not "${answer.review_id}"` };
  }
  if (barred?.toLowerCase() === answer.reviewer.toLowerCase()) {
    return { kind: 'forbidden', reason: `${answer.reviewer} started this debate, so someone else must review it` };
  }
  const misfit = findMisfit(answer, open);
  return misfit ? { kind: 'malformed', reason: misfit } : { answer };
}

/** Other languages send null, or an empty string, for a field that was not set. */
function withoutBlanks(body: unknown): unknown {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) return body;
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null && value !== ''));
}

function findMisfit({ decision, comment, scores = [], winner, sources = [] }: ReviewAnswer, open: Review): string {
  if (!open.decisions.includes(decision)) return `this review takes ${open.decisions.join(', ')}, not ${decision}`;
  if (decision !== 'revise' && sources.length > 0) return 'sources go only with revise';
  if (decision === 'revise' && !comment?.trim()) return 'revise needs a comment that says what to argue about';
  if (decision !== 'override') return scores.length > 0 || winner ? 'scores and winner go only with override' : '';
  if (open.subjects.length === 0) return winner ? '' : 'override needs a winner: proposer, opponent or tie';

  if (scores.length === 0) return 'override needs scores, such as [{"subject":"optimist","grounding":3}]';
  const stranger = scores.find((score) => !open.subjects.includes(score.subject));
  if (stranger) return `no argument by "${stranger.subject}" was judged; choose from ${open.subjects.join(', ')}`;
  const blank = scores.find((score) => DIMENSIONS.every((dimension) => score[dimension] === undefined));
  return blank ? `the scores for ${blank.subject} set none of ${DIMENSIONS.join(', ')}` : '';
}
