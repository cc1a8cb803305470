import type { Citation } from './citation';
import { coverage, stemsOf } from '../text/similarity';

export const REMOVED = '[unverified claim removed]';

/** A sentence with this much of a claim's words is taken to repeat it. */
const REPEATS = 0.75;

/** The claims that were removed and that no other citation verified. */
export function removedClaims(citations: Citation[]): string[] {
  const verified = new Set(citations.filter(({ verdict }) => verdict === 'verified').map(({ claim }) => claim));
  return citations.filter(({ removed, claim }) => removed && !verified.has(claim)).map(({ claim }) => claim);
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+(?=\S)/);
}

function repeatsAny(text: string, claims: string[]): boolean {
  return claims.flatMap(sentencesOf).some((claim) => stemsOf(claim).size > 1 && coverage(claim, text) >= REPEATS);
}

/** Fields that hold a choice, a source's own words, or a claim that has a check of its own. */
const NOT_PROSE = new Set([
  'stance',
  'first',
  'last',
  'recommendation',
  'claim',
  'quote',
  'source',
  'seat',
  'turn',
  'subject',
]);

/** Drops the evidence for removed claims, and blanks each sentence that repeats one, anywhere in `value`. */
export function withoutClaims<Value>(value: Value, claims: string[]): Value {
  if (claims.length === 0) return value;
  const clean = (part: unknown): unknown => {
    if (typeof part === 'string') {
      const sentences = sentencesOf(part);
      if (!sentences.some((sentence) => repeatsAny(sentence, claims))) return part;
      return sentences.map((sentence) => (repeatsAny(sentence, claims) ? REMOVED : sentence)).join(' ');
    }
    if (Array.isArray(part)) return part.filter((item) => !claims.includes(item?.claim)).map(clean);
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(
      Object.entries(part).map(([key, item]) => [key, NOT_PROSE.has(key) ? item : clean(item)]),
    );
  };
  return clean(value) as Value;
}
