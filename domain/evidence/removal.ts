import type { DebateRecord } from '../debate/record';
import type { Citation } from './citation';
import { literal } from '../text/literal';
import { coverage, stemsOf } from '../text/similarity';
import { isLegacy } from '../debate/procedure';

export const REMOVED = '[unverified claim removed]';

/** In a debate that release 0.1.0 began, a sentence with this much of a claim's words is taken to repeat it. */
const REPEATS = 0.75;

/** The claims that were removed and that no other citation verified. */
function removedClaims(citations: Citation[]): string[] {
  const verified = new Set(citations.filter(({ verdict }) => verdict === 'verified').map(({ claim }) => claim));
  return citations.filter(({ removed, claim }) => removed && !verified.has(claim)).map(({ claim }) => claim);
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+(?=\S)/);
}

function sharesWords(text: string, claims: string[]): boolean {
  return claims.flatMap(sentencesOf).some((claim) => stemsOf(claim).size > 1 && coverage(claim, text) >= REPEATS);
}

/** Only the claim itself goes. A sentence that shares its words may be the one that corrects it. */
function withoutExactly(text: string, claims: string[]): string {
  if (claims.includes(text)) return REMOVED;
  const stands = (claim: string): RegExp =>
    new RegExp(String.raw`(?<=^|[.!?;:,。]\s?|\s(?=(?:and|but|while)\s))${literal(claim)}(?![\p{L}\p{N}])`, 'gu');
  return claims.reduce((rest, claim) => rest.replace(stands(claim), REMOVED), text);
}

function withoutLike(text: string, claims: string[]): string {
  const sentences = sentencesOf(text);
  if (!sentences.some((sentence) => sharesWords(sentence, claims))) return text;
  return sentences.map((sentence) => (sharesWords(sentence, claims) ? REMOVED : sentence)).join(' ');
}

/** Fields that hold a choice, a source's own words, or a claim that has a check of its own. */
const NOT_PROSE = new Set([
  'stance',
  'first',
  'last',
  'recommendation',
  'claim',
  'quote',
  'before',
  'after',
  'under',
  'source',
  'seat',
  'turn',
  'subject',
]);

/** Drops the evidence for the record's removed claims, and blanks each where it stands as a sentence, anywhere in `value`. */
export function withoutRemoved<Value>(value: Value, { citations, procedure }: DebateRecord): Value {
  const claims = removedClaims(citations);
  if (claims.length === 0) return value;
  const clean = (part: unknown): unknown => {
    if (typeof part === 'string') return (isLegacy({ procedure }) ? withoutLike : withoutExactly)(part, claims);
    if (Array.isArray(part)) return part.filter((item) => !claims.includes(item?.claim)).map(clean);
    if (typeof part !== 'object' || part === null) return part;
    return Object.fromEntries(
      Object.entries(part).map(([key, item]) => [key, NOT_PROSE.has(key) ? item : clean(item)]),
    );
  };
  return clean(value) as Value;
}
