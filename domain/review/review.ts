import { z } from 'zod';
import { citationSchema, type Citation } from '../evidence/citation';
import { nameKey, sameName } from '../text/names';
import { correctionMisfit, correctionSchema, MAX_CORRECTIONS } from './correction';
import { describeProblems } from '../text/problems';
import { DIMENSIONS, disputeSchema, overrideSchema } from './score';
import { sourceInputSchema } from '../evidence/source';

export const decisionSchema = z.enum(['approve', 'override', 'revise', 'conclude', 'reject']);
export type Decision = z.infer<typeof decisionSchema>;

export const winnerSchema = z.enum(['proposer', 'opponent', 'tie']);
export type Winner = z.infer<typeof winnerSchema>;

const NO_NAME = 'say who is reviewing';

/** The body of the `review` signal and the `submit_review` update. */
export const reviewAnswerSchema = z.strictObject({
  reviewer: z.string(NO_NAME).trim().max(200).refine(nameKey, NO_NAME),
  decision: decisionSchema,
  comment: z.string().max(10_000).optional(),
  review_id: z.string().max(100).optional(),
  scores: z.array(overrideSchema).max(50).optional(),
  winner: winnerSchema.optional(),
  /** Citations whose verdict the reviewer changes, with `override` or `revise`. */
  corrections: z.array(correctionSchema).max(MAX_CORRECTIONS).optional(),
  /** New sources for a `revise` round. */
  sources: z.array(sourceInputSchema).max(50).optional(),
  /** The reviewer's ID at their sign-in provider. It counts only with an attestation. */
  account: z.string().max(1000).optional(),
  /** Proof from moot's HTTP server that a named token or a sign-in vouched for the reviewer. */
  attestation: z.string().max(200).optional(),
});
export type ReviewAnswer = z.infer<typeof reviewAnswerSchema>;
/** What a Temporal client sends as the signal `review` or the update `submit_review`. */
export type ReviewMessage = Omit<z.input<typeof reviewAnswerSchema>, 'attestation' | 'account'>;

/** What an attestation vouches for: every word of one answer, to one review of one debate. */
export function attestedText(debate: string, { attestation, ...answer }: ReviewAnswer): string {
  return JSON.stringify([debate, withoutBlanks(answer)]);
}

const resolutionSchema = reviewAnswerSchema
  .omit({ review_id: true, sources: true, attestation: true })
  .extend({ comment: z.string(), at: z.string(), identity: z.enum(['claimed', 'token', 'oidc']) });
export type Resolution = z.infer<typeof resolutionSchema>;

/** The optional fields are absent only in a review that release 0.1.0 opened. */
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
    'sign_off',
    'question',
  ]),
  question: z.string(),
  /** One line on what the answer can change. */
  stakes: z.string().optional(),
  decisions: z.array(decisionSchema),
  /** The arguments whose scores an `override` may replace. With none, an `override` names a winner. */
  subjects: z.array(z.string()),
  disputes: z.array(disputeSchema),
  claims: z.array(citationSchema),
  /** Scores that reviewers set earlier in the debate. They stand unless this answer replaces them. */
  overrides: z.array(overrideSchema.extend({ reviewer: z.string() })).optional(),
  /** How many different people must approve: more than one only for a sign-off. */
  approvals_needed: z.int().optional(),
  /** Of a sign-off. They count only if it ends in `approve`. */
  approvals: z.array(resolutionSchema).optional(),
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

/** Who signed the result off. Empty until all of them have. */
export function signatoriesOf({ reviews }: { reviews: Review[] }): Resolution[] {
  const last = reviews.at(-1);
  return last?.reason === 'sign_off' && last.resolution?.decision === 'approve' ? (last.approvals ?? []) : [];
}

/** A sentence to follow a sign-off's question. Empty while nobody has approved. */
export function approvedSoFar({ approvals = [], approvals_needed }: Review): string {
  const names = approvals.map(({ reviewer }) => reviewer).join(', ');
  return names && ` Approved so far by ${names} (${approvals.length} of ${approvals_needed}).`;
}

/** Who decided what, for someone whose answer came too late. Empty if the review that they meant had no answer. */
export function describeAnswered(reviews: Review[], id: string | undefined): string {
  const review =
    id === undefined ? reviews.findLast(({ state }) => state !== 'open') : reviews.find((one) => one.id === id);
  if (!review?.resolution) return '';
  const { decision, reviewer, at } = review.resolution;
  const all = decision === 'approve' && review.approvals?.map((approval) => approval.reviewer).join(' and ');
  return `${all || reviewer} answered ${review.id} with "${decision}" at ${at.slice(0, 16).replace('T', ' ')} UTC`;
}

export interface Refusal {
  /** `conflict`: the answer is well formed, but the review that it is for is not open. */
  kind: 'malformed' | 'conflict' | 'forbidden';
  reason: string;
}

interface ReviewState {
  reviews: Review[];
  /** Those that a reviewer may correct. */
  citations: Citation[];
  /** Who may not review this debate. */
  barred?: string;
}

/** The one rule for whether an answer counts, whether it comes as a signal, an update or over HTTP. */
export function checkAnswer(
  body: unknown,
  { reviews, citations, barred }: ReviewState,
): { answer: ReviewAnswer } | Refusal {
  const parsed = reviewAnswerSchema.safeParse(withoutBlanks(body));
  if (!parsed.success) return { kind: 'malformed', reason: describeProblems(parsed.error) };
  const answer = parsed.data;
  if (answer.account && !answer.attestation) return { kind: 'malformed', reason: 'only a sign-in can give an account' };
  const late = (why: string): Refusal => ({
    kind: 'conflict',
    reason: [describeAnswered(reviews, answer.review_id), why].filter(Boolean).join(', and '),
  });

  const open = openReviewOf({ reviews });
  if (!open) return late('no review is open');
  if (answer.review_id === undefined && open !== reviews[0])
    return late(`this is not the debate's first review, so give review_id "${open.id}"`);
  if (answer.review_id !== undefined && answer.review_id !== open.id)
    return late(`the open review is "${open.id}", not "${answer.review_id}"`);
  if (sameName(barred, answer.reviewer)) {
    return { kind: 'forbidden', reason: `${answer.reviewer} started this debate, so someone else must review it` };
  }
  const earlier = open.approvals?.find(
    ({ reviewer, account }) => sameName(reviewer, answer.reviewer) || (account && account === answer.account),
  );
  if (earlier && answer.decision === 'approve')
    return {
      kind: 'conflict',
      reason: `${earlier.reviewer} has approved already, and the sign-off needs someone else`,
    };
  const misfit = findMisfit(answer, open) || correctionMisfit(answer.corrections ?? [], citations);
  return misfit ? { kind: 'malformed', reason: misfit } : { answer };
}

/** Other languages send null, or an empty string, for a field that was not set. */
function withoutBlanks(body: unknown): unknown {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) return body;
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null && value !== ''));
}

function findMisfit(answer: ReviewAnswer, open: Review): string {
  const { decision, comment, scores = [], winner, sources = [], corrections = [] } = answer;
  if (!open.decisions.includes(decision)) return `this review takes ${open.decisions.join(', ')}, not ${decision}`;
  if (decision !== 'revise' && sources.length > 0) return 'sources go only with revise';
  if (decision === 'revise' && !comment?.trim()) return 'revise needs a comment that says what to argue about';
  if (decision !== 'override' && decision !== 'revise' && corrections.length > 0)
    return 'corrections go only with override or revise';
  if (decision !== 'override') return scores.length > 0 || winner ? 'scores and winner go only with override' : '';
  if (open.subjects.length === 0)
    return winner || corrections.length > 0
      ? ''
      : 'override needs a winner (proposer, opponent or tie), or a corrected citation';

  if (scores.length === 0 && corrections.length === 0)
    return 'override needs scores, such as [{"subject":"optimist","grounding":3}], or a corrected citation';
  const stranger = scores.find((score) => !open.subjects.includes(score.subject));
  if (stranger) return `no argument by "${stranger.subject}" was judged; choose from ${open.subjects.join(', ')}`;
  const blank = scores.find((score) => DIMENSIONS.every((dimension) => score[dimension] === undefined));
  return blank ? `the scores for ${blank.subject} set none of ${DIMENSIONS.join(', ')}` : '';
}
