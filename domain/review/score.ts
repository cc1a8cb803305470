import { z } from 'zod';
import type { Settings } from '../config/settings';

export const DIMENSIONS = ['grounding', 'risk_disclosure', 'actionability'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

const point = z.int().min(1).max(5);
export const pointsSchema = z.object({ grounding: point, risk_disclosure: point, actionability: point });

export const scoreSchema = pointsSchema.extend({
  judge: z.string(),
  subject: z.string(),
  round: z.int(),
  reasons: z.string(),
  model: z.string(),
});
export type Score = z.infer<typeof scoreSchema>;

export const overrideSchema = z.object({ subject: z.string().max(100), ...pointsSchema.partial().shape });
export type Override = z.infer<typeof overrideSchema>;

/** An argument that the judges left unsettled: too far apart, or not scored by both. */
export const disputeSchema = z.object({
  subject: z.string(),
  dimensions: z.array(z.enum(DIMENSIONS)),
  scores: z.array(scoreSchema),
});
export type Dispute = z.infer<typeof disputeSchema>;

/** Null is a dimension that nobody scored. */
export const finalScoreSchema = z.object({
  subject: z.string(),
  grounding: z.number().nullable(),
  risk_disclosure: z.number().nullable(),
  actionability: z.number().nullable(),
  disputed: z.array(z.enum(DIMENSIONS)),
  overridden: z.array(z.enum(DIMENSIONS)),
});
export type FinalScore = z.infer<typeof finalScoreSchema>;

export function findDisputes(subjects: string[], scores: Score[], widestGap: number): Dispute[] {
  return subjects.flatMap((subject) => {
    const given = scores.filter((score) => score.subject === subject);
    const dimensions = DIMENSIONS.filter((dimension) => {
      const points = given.map((score) => score[dimension]);
      return points.length < 2 || Math.max(...points) - Math.min(...points) > widestGap;
    });
    return dimensions.length > 0 ? [{ subject, dimensions, scores: given }] : [];
  });
}

export function mean(values: number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
}

/** The reviewer's score where there is one, and the judges' mean elsewhere. */
export function settleScores(
  subjects: string[],
  scores: Score[],
  disputes: Dispute[],
  overrides: Override[] = [],
): FinalScore[] {
  return subjects.map((subject) => {
    const override = (dimension: Dimension): number | undefined =>
      overrides.findLast((entry) => entry.subject === subject && entry[dimension] !== undefined)?.[dimension];
    const settle = (dimension: Dimension): number | null =>
      override(dimension) ?? mean(scores.filter((score) => score.subject === subject).map((score) => score[dimension]));
    return {
      subject,
      grounding: settle('grounding'),
      risk_disclosure: settle('risk_disclosure'),
      actionability: settle('actionability'),
      disputed: disputes.find((dispute) => dispute.subject === subject)?.dimensions ?? [],
      overridden: DIMENSIONS.filter((dimension) => override(dimension) !== undefined),
    };
  });
}

/** What needs a person. The lone judge of a quick debate has nobody to disagree with. */
export function disputesUnder({ depth, review }: Settings, subjects: string[], scores: Score[]): Dispute[] {
  return depth === 'quick' ? [] : findDisputes(subjects, scores, review.gap);
}

/** Whose argument a turn of kind `score` is about. Its key is `ROUND/JUDGE/score/SUBJECT`, and may go on. */
export function subjectOfScore({ key }: { key: string }): string {
  return key.split('/')[3] ?? '';
}
