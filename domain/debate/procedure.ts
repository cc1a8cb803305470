export const PROCEDURE = 2;

/** The debate began under procedure 1, and keeps its prompts and its checker. */
export function isLegacy({ procedure }: { procedure: number }): boolean {
  return procedure === 1;
}
