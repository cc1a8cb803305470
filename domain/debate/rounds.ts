/** The round of work that belongs to no round. */
export const OUTSIDE_ROUNDS = 0;
