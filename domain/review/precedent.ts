import { z } from 'zod';
import type { DebateRecord } from '../debate/record';
import { citationId } from '../evidence/citation';
import { oneLine } from '../text/printable';
import { corrects, correctionsOf, describeCorrections, signedCorrectionSchema } from './correction';

/** Each goes into every seat's prompt, so only the latest are kept, and cut short. */
const MAX_REMARKS = 10;
const MAX_REMARK = 500;
const MAX_CORRECTIONS = 200;

/** What reviewers ruled in the debates that a fork comes from. Their scores were for other arguments, and stay behind. */
export const precedentSchema = z.object({
  corrections: z.array(signedCorrectionSchema),
  /** Their reasons for an override, a revision or a correction. */
  remarks: z.array(z.string()),
});
export type Precedent = z.infer<typeof precedentSchema>;

export const NO_PRECEDENT: Precedent = { corrections: [], remarks: [] };

export function precedentFrom({ precedent, reviews, citations, findings }: DebateRecord): Precedent {
  const cited = [...citations, ...findings];
  const answers = reviews.flatMap(({ resolution }) =>
    resolution?.decision === 'override' || resolution?.decision === 'revise' ? resolution : [],
  );
  const made = answers.flatMap(correctionsOf);
  // By ID, so that the same claim on other sentences is checked afresh.
  const corrections = made.flatMap((correction) =>
    [...new Set(cited.filter((one) => corrects(correction, one)).map(citationId))].map((citation) => ({
      ...correction,
      citation,
    })),
  );
  const remarks = [...answers.map(({ comment }) => comment.trim()), ...describeCorrections(made, cited)]
    .filter(Boolean)
    .map((remark) => oneLine(remark, MAX_REMARK));
  return {
    corrections: [...precedent.corrections, ...corrections].slice(-MAX_CORRECTIONS),
    remarks: [...new Set([...precedent.remarks, ...remarks])].slice(-MAX_REMARKS),
  };
}
