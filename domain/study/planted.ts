import { z } from 'zod';
import { alternativesOf, lackingTerm, plain } from './terms';

export const KINDS = ['buried', 'summed', 'contradicted', 'superseded', 'missing'] as const;
export type Kind = (typeof KINDS)[number];

const MAX_FINDINGS = 200;

/** YAML reads `2029` as a number. */
const text = (most: number): z.ZodType<string> =>
  z
    .union([z.string(), z.number()], 'expected text')
    .transform(String)
    .pipe(z.string().trim().min(1, 'this is empty').max(most));

const terms = z
  .array(
    text(500)
      .refine((term) => alternativesOf(term).every(plain), 'one of its alternatives has no letter or digit: remove it')
      // In [a, 690,000] YAML sees three items, the last of them 000.
      .refine((term) => !/^0+(\s*\||$)|^0\d\d\b/.test(term), 'a comma has cut a figure in two: put its term in quotes'),
  )
  .min(1)
  .max(10);

const plantedSchema = z
  .strictObject({
    id: text(60),
    kind: z.enum(KINDS),
    /** For people. It must pass its own `says`. */
    finding: text(1000),
    says: terms,
    /** Where a claim's receipt must point: a sentence, or for a sum any row of a table. One of them is enough. */
    receipts: z
      .array(z.strictObject({ source: text(500), quote: text(1000).optional() }))
      .max(20)
      .default([]),
    /** What a memo says when it has believed the wrong document. */
    false_claim: terms.optional(),
  })
  .superRefine(({ kind, finding, says, receipts }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    const lacking = lackingTerm(finding, says);
    if (lacking) refuse('says', `the finding itself does not say "${lacking}", so a right memo might not: mend one`);
    if (kind === 'missing' && receipts.length > 0) refuse('receipts', 'what is missing has no receipt: remove them');
    if (kind !== 'missing' && receipts.length === 0) refuse('receipts', 'name the source that shows this finding');
    if (kind !== 'summed' && receipts.some(({ quote }) => !quote || !plain(quote)))
      refuse('receipts', 'give each a quote: a few words of the sentence that shows this finding');
  });

/** Something in a data room that a good memo reports. */
export type Planted = z.infer<typeof plantedSchema>;

export const keySchema = z.strictObject({
  findings: z
    .array(plantedSchema)
    .min(1)
    .max(MAX_FINDINGS)
    .superRefine((findings, context) => {
      const twice = findings.findIndex(({ id }, index) => findings.findIndex((other) => other.id === id) < index);
      if (twice >= 0)
        context.addIssue({ code: 'custom', path: [twice, 'id'], message: 'an earlier finding has this ID' });
    }),
});
