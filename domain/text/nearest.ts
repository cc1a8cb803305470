const MAX_WORD_LENGTH = 100;

/** The candidate that `word` most likely misspells or abbreviates, if any is close. Letter case is ignored. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.slice(0, MAX_WORD_LENGTH).toLowerCase();
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  let best: { candidate: string; cost: number } | undefined;
  for (const candidate of candidates) {
    const known = candidate.slice(0, MAX_WORD_LENGTH).toLowerCase();
    const edits = editsBetween(typed, known);
    const overlaps = Math.min(typed.length, known.length) >= 3 && (known.includes(typed) || typed.includes(known));
    if (edits > allowed && !overlaps) continue;
    if (!best || edits < best.cost) best = { candidate, cost: edits };
  }
  return best?.candidate;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editsBetween(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}
