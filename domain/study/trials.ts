/** The `started_by` of debates that moot runs to test itself. */
export const GATE_STARTER = 'moot gate';
export const EXPERIMENT_STARTER = 'moot experiment';

/** A trial decided nothing for anyone. */
export function isTrial({ started_by }: { started_by: string | null }): boolean {
  return started_by === GATE_STARTER || started_by === EXPERIMENT_STARTER;
}
