import { z } from 'zod';
import { durationSchema } from '../config/duration';
import { MAX_SOURCES, sourceInputSchema, sourceRefSchema } from '../evidence/source';
import { spaced } from '../text/spaced';

/** The name of a protocol in the registry. */
export type Protocol = string;
export const DEFAULT_PROTOCOL: Protocol = 'decision';

/** Opens a line of a follow-up's background. */
export const EARLIER_QUESTION = 'An earlier debate asked: ';

const NO_QUESTION = 'the question is empty: say what is to be decided';

/** YAML reads `2026` and `true` as a number and a boolean; in a brief they are words. */
const phrase = z
  .union([z.string(), z.number(), z.boolean()], 'expected text')
  .transform(String)
  .pipe(z.string().trim().min(1, 'this is empty').max(1000));

export const clientNameSchema = phrase.pipe(z.string().max(100));

export const briefFields = z.strictObject({
  question: z
    .string(NO_QUESTION)
    .trim()
    .min(1, NO_QUESTION)
    .max(50_000, 'the question is over 50,000 characters: pass long material as a source')
    .describe('What is to be decided.'),
  options: z
    .array(phrase)
    .max(20)
    .refine((options) => new Set(options).size === options.length, 'an option is listed twice')
    .refine((options) => options.length !== 1, 'give two options or more, or none')
    .default([])
    .describe('Two or more. With none, the framer proposes some, or finds that the answer is yes or no.'),
  constraints: z
    .union(
      [z.array(phrase).max(50), z.record(z.string().max(100), phrase).refine((map) => Object.keys(map).length <= 50)],
      'expected a list of up to 50 phrases, or up to 50 pairs such as "budget: $10M"',
    )
    .default([])
    .describe('What any answer has to respect.'),
  client: clientNameSchema.optional().describe('Whom the debate is for.'),
  /** A follow-up carries the earlier conclusion here. */
  background: z.string().trim().max(20_000).optional().describe('What every seat should know beside the question.'),
  recall: z
    .boolean()
    .optional()
    .describe("Adds the same client's related past decisions, and their outcomes, as sources."),
  as_of: z.iso
    .date('expected a date such as 2026-03-31')
    .optional()
    .describe('The date that the panel takes for today. Default: the day on which the debate starts.'),
  language: phrase
    .pipe(z.string().max(40))
    .optional()
    .describe("The language of the result, by name or tag, such as German or de. Default: the question's."),
  success_criteria: z.array(phrase).max(20).optional().describe('Adversarial: what a good ruling achieves.'),
  max_rounds: z.int().min(1).max(10).optional().describe('Adversarial: the most rounds. Duel: their number.'),
  time_limit: durationSchema.optional().describe('Adversarial: the time allowed for argument.'),
});

/** A brief as a workflow is given it. */
export const briefInputSchema = briefFields.extend({
  sources: z.array(sourceInputSchema).max(MAX_SOURCES).default([]),
});
export type BriefInput = z.infer<typeof briefInputSchema>;

/** A brief once every source is in the archive. */
export const briefSchema = briefFields.extend({ sources: z.array(sourceRefSchema) });
export type Brief = z.infer<typeof briefSchema>;

export function stancesOf(brief: Pick<Brief, 'options'>): string[] {
  return brief.options.length > 0 ? brief.options : ['for', 'against', 'conditional'];
}

export function constraintsOf({ constraints }: Pick<Brief, 'constraints'>): string[] {
  return Array.isArray(constraints)
    ? constraints
    : Object.entries(constraints).map(([name, value]) => `${spaced(name)}: ${value}`);
}

/** The brief's own words, line by line. A figure in them needs no receipt. */
export function linesOfBrief(brief: Brief): string[] {
  return [brief.question, ...brief.options, ...constraintsOf(brief), brief.background ?? ''].flatMap((text) =>
    text.split('\n'),
  );
}

type Constraints = Brief['constraints'];

/** A named constraint replaces the one of that name, in a list too. */
export function withConstraints(written: Constraints, changed: Record<string, string | number | boolean>): Constraints {
  const named = Object.fromEntries(Object.entries(changed).map(([name, value]) => [name, String(value)]));
  const names = Object.keys(named).map((name) => name.toLowerCase());
  if (!Array.isArray(written) || written.length === 0) {
    const others = Object.entries(written).filter(([name]) => name in named || !names.includes(name.toLowerCase()));
    return { ...Object.fromEntries(others), ...named };
  }
  return [
    ...written.filter((line) => !names.some((name) => line.toLowerCase().startsWith(`${name}:`))),
    ...Object.entries(named).map(([name, value]) => `${name}: ${value}`),
  ];
}
