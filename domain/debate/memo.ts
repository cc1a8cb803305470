import { z } from 'zod';
import { gapSchema } from '../evidence/case-file';
import { evidenceSchema } from '../evidence/citation';
import { winnerSchema } from '../review/review';
import { finalScoreSchema } from '../review/score';

export const levelSchema = z.enum(['low', 'medium', 'high']);

export const metSchema = z.enum(['yes', 'no', 'unknown']);

/**
 * The result of a `decision` debate. Dissent, changes and scores come from the record, not from the synthesizer.
 * The optional lists are absent only in a debate that release 0.1.0 began.
 */
export const memoSchema = z.object({
  provisional: z.boolean(),
  /** The key of the synthesizer's turn; the memo's citations carry it too. */
  turn: z.string(),
  recommendation: z.string(),
  summary: z.string(),
  evidence: z.array(evidenceSchema),
  risks: z.array(z.object({ risk: z.string(), likelihood: levelSchema, impact: levelSchema, mitigation: z.string() })),
  /** The conditions for going ahead. */
  criteria: z.array(z.string()),
  options: z.array(z.object({ option: z.string(), for: z.string(), against: z.string() })).optional(),
  constraints: z.array(z.object({ constraint: z.string(), met: metSchema, why: z.string() })).optional(),
  open_questions: z.array(gapSchema).optional(),
  /** What would change the recommendation. */
  would_change: z.array(z.string()).optional(),
  /** The memo's own sentences that need a receipt, with their figures. Each that cites something is among the citations. */
  statements: z.array(z.object({ text: z.string(), figures: z.array(z.string()) })).optional(),
  next_steps: z.array(z.object({ action: z.string(), owner: z.string(), timeline: z.string() })),
  /** Self-reported, not calibrated. */
  confidence: z.number(),
  dissent: z.array(z.object({ seat: z.string(), stance: z.string(), view: z.string() })),
  stances: z.array(
    z.object({ seat: z.string(), first: z.string(), last: z.string(), moved_by: z.string().optional() }),
  ),
  scores: z.array(finalScoreSchema),
});
export type Memo = z.infer<typeof memoSchema>;

/** The result of an `adversarial` debate or a `duel`. */
export const rulingSchema = z.object({
  provisional: z.boolean(),
  winner: winnerSchema,
  /** The judge's own estimate. Null when a reviewer named the winner. */
  confidence: z.number().nullable(),
  decision: z.string(),
  reasons: z.string(),
  consensus: z.boolean(),
  /** The losing side's case in its own words. Empty with consensus. */
  minority_report: z.string(),
  /** Whether the judge named the same winner with the two cases in either order. */
  consistent: z.boolean(),
  /** `judge`, `reviewer NAME`, or `nobody` when no case that could win had evidence in the sources. */
  decided_by: z.string(),
});
export type Ruling = z.infer<typeof rulingSchema>;

/** A council's answers in order, best first. */
export const rankingSchema = z.object({
  rank: z.int(),
  role_id: z.string(),
  /** 0 to 10: the ranker's score, or the share of Borda points from the peers. */
  score: z.number(),
  strengths: z.array(z.string()),
  weaknesses: z.array(z.string()),
  reasoning: z.string(),
});
export type Ranking = z.infer<typeof rankingSchema>;

/** What stands in the `turn` of the citations that a memo's own sentences make. */
export const statementsKey = (turn: string): string => `${turn}/statements`;
