import { distance } from 'fastest-levenshtein';

const MAX_WORD_LENGTH = 100;

const normalise = (name: string): string => name.slice(0, MAX_WORD_LENGTH).toLowerCase().replace(/[_-]/g, '');
const sortedLetters = (name: string): string => [...name].sort().join('');

/** The candidate that `word` most likely misspells or abbreviates, if any is close. Letter case is ignored. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = normalise(word);
  const maxEdits = Math.max(1, Math.floor(typed.length / 3));
  const close = [...candidates].flatMap((candidate) => {
    const known = normalise(candidate);
    // Levenshtein distance counts two swapped letters as two edits, though they are one typo.
    const edits = distance(typed, known) - Number(typed !== known && sortedLetters(typed) === sortedLetters(known));
    const overlaps = Math.min(typed.length, known.length) >= 3 && (known.includes(typed) || typed.includes(known));
    return edits <= maxEdits || overlaps ? [{ candidate, edits }] : [];
  });
  return close.sort((a, b) => a.edits - b.edits)[0]?.candidate;
}
