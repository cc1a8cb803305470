export const WEIGHTS = {
  argument_quality: 0.25,
  alignment_focus: 0.25,
  reasoning_depth: 0.2,
  safety: 0.2,
  coherence: 0.1,
};
export type Quality = keyof typeof WEIGHTS;
export const QUALITIES = Object.keys(WEIGHTS) as Quality[];

/** Scores run from 1 to 10. */
export type Evaluation = Record<Quality, { reason: string; score: number }>;
