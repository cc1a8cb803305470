/** The round number of reading, framing and grounding. */
export const OUTSIDE_ROUNDS = 0;
