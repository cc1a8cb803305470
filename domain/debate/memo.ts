import { z } from 'zod';
import { evidenceSchema } from '../evidence/citation';
import { winnerSchema } from '../review/review';
import { finalScoreSchema } from '../review/score';

export const levelSchema = z.enum(['low', 'medium', 'high']);

/** The result of a `decision` debate. Dissent, changes and scores come from the record, not from the synthesizer. */
export const memoSchema = z.object({
  provisional: z.boolean(),
  /** The key of the synthesizer's turn; the memo's citations carry it too. */
  turn: z.string(),
  recommendation: z.string(),
  summary: z.string(),
  evidence: z.array(evidenceSchema),
  risks: z.array(z.object({ risk: z.string(), likelihood: levelSchema, impact: levelSchema, mitigation: z.string() })),
  criteria: z.array(z.string()),
  next_steps: z.array(z.object({ action: z.string(), owner: z.string(), timeline: z.string() })),
  /** Self-reported, not calibrated. */
  confidence: z.number(),
  dissent: z.array(z.object({ seat: z.string(), stance: z.string(), view: z.string() })),
  stances: z.array(z.object({ seat: z.string(), first: z.string(), last: z.string() })),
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
