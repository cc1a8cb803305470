import { z } from 'zod';
import { citationId, type Checked } from '../evidence/citation';
import { oneLine } from '../text/printable';

export const MAX_CORRECTIONS = 50;

const NO_REASON = 'say why the verdict is wrong';

export const correctionSchema = z.strictObject({
  citation: z.string().trim().min(1).max(5000).describe("The citation's `id`, or its claim word for word."),
  verdict: z.enum(['verified', 'unsupported']),
  reason: z.string(NO_REASON).trim().min(1, NO_REASON).max(2000),
});
export type Correction = z.infer<typeof correctionSchema>;

export const signedCorrectionSchema = correctionSchema.extend({ reviewer: z.string() });
export type SignedCorrection = z.infer<typeof signedCorrectionSchema>;

export function correctionsOf(answer: { reviewer: string; corrections?: Correction[] } | null): SignedCorrection[] {
  return answer?.corrections?.map((correction) => ({ ...correction, reviewer: answer.reviewer })) ?? [];
}

export function isAbout({ citation: handle }: Correction, citation: Checked): boolean {
  return handle === citation.claim.trim() || handle.toLowerCase() === citationId(citation);
}

/** A receipt shows the source's own words, so not even a person can verify a claim that has none. */
export function corrects(correction: Correction, citation: Checked): boolean {
  return isAbout(correction, citation) && (correction.verdict !== 'verified' || citation.check?.result === 'found');
}

/** With the verdict of the latest correction that is about it, if any is. */
export function withCorrection<One extends Checked>(citation: One, corrections: SignedCorrection[]): One {
  const correction = corrections.findLast((one) => corrects(one, citation));
  if (!correction) return citation;
  const { verdict, reviewer, reason } = correction;
  const { note, removed, ...rest } = citation;
  const why = verdict === 'verified' ? '' : `A reviewer ruled against it: ${reason}`;
  return { ...rest, verdict, reason: why, corrected: { reviewer, reason } } as One;
}

/** Why the corrections cannot be made to these citations. Empty when they can. */
export function correctionMisfit(corrections: Correction[], citations: Checked[]): string {
  for (const correction of corrections) {
    const name = `"${oneLine(correction.citation, 60)}"`;
    const meant = citations.filter((citation) => isAbout(correction, citation));
    if (meant.length === 0) return `no citation has the ID or the claim ${name}`;
    if (meant.every(({ check }) => !check))
      return `${name} has no verdict to correct, since it was made without sources`;
    if (!meant.some((citation) => corrects(correction, citation)))
      return `${name} cites no words that are in the sources, so it cannot be verified: revise, with a source that has them`;
    if (corrections.some((other) => other !== correction && meant.some((citation) => isAbout(other, citation))))
      return `${name} is corrected twice`;
  }
  return '';
}

/** For whoever writes the result again. */
export function describeCorrections(corrections: SignedCorrection[], citations: Checked[]): string[] {
  const standing = citations.flatMap((citation) => {
    const correction = corrections.findLast((one) => corrects(one, citation));
    if (!correction) return [];
    const ruled = correction.verdict === 'verified' ? 'is borne out' : 'is not borne out, so do not rely on it';
    return `The claim "${citation.claim}" ${ruled}: ${correction.reason}`;
  });
  return [...new Set(standing)].sort();
}
