/** A field's or a status's name as words: `waiting_for_review` is "waiting for review". */
export function spaced(name: string): string {
  return name.replaceAll('_', ' ');
}
