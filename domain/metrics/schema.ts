import { z } from 'zod';
import { LOW_DIVERSITY } from '../debate/diversity';

export const periodSchema = z.enum(['day', 'week', 'month']);
export type Period = z.infer<typeof periodSchema>;

export const timeZoneSchema = z
  .string()
  .max(100)
  .refine((timeZone) => {
    try {
      return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
    } catch {
      return false;
    }
  }, 'expected a time zone such as Europe/Berlin');

/** Latency is the most allowed, and the others the least. */
export const TARGETS = {
  grounding: 4,
  risk_disclosure: 4,
  actionability: 4,
  diversity: LOW_DIVERSITY,
  latency_seconds: 180,
};
const targetedSchema = z.enum(['grounding', 'risk_disclosure', 'actionability', 'diversity', 'latency_seconds']);
export type Targeted = z.infer<typeof targetedSchema>;

const meanSchema = z.object({
  mean: z.number().nullable().describe('Null when n is 0.'),
  error: z.number().nullable().describe("The mean's standard error. Null when n is under 2."),
  n: z.int().describe('The debates behind the mean.'),
  unknown: z.int().describe('Debates that should have this figure and do not.'),
});
export type Mean = z.infer<typeof meanSchema>;

const amountSchema = meanSchema.extend({ total: z.number().nullable().describe('Over the n debates.') });
export type Amount = z.infer<typeof amountSchema>;

const rateSchema = z.object({
  rate: z.number().nullable().describe('count / n. Null when n is 0.'),
  count: z.int(),
  n: z.int(),
});
export type Rate = z.infer<typeof rateSchema>;

const spendSchema = z.object({ input_tokens: amountSchema, output_tokens: amountSchema, cost_usd: amountSchema });
export type Spend = z.infer<typeof spendSchema>;

const leaningSchema = z.object({
  judge_model: z.string(),
  author_model: z.string(),
  points: meanSchema.describe("Its lead over the other judge on this model's arguments, less its lead on the rest."),
  clear: z.boolean().describe('At least 10 debates, and more than three standard errors from zero.'),
});

const figuresSchema = z.object({
  debates: z.int(),
  by_status: z.record(z.string(), z.int()),
  grounding: meanSchema,
  risk_disclosure: meanSchema,
  actionability: meanSchema,
  diversity: meanSchema,
  latency_seconds: meanSchema.describe('Of completed debates, without waits for a review or a retry.'),
  slow: rateSchema.describe('Completed debates over the latency target.'),
  failed_citations: rateSchema.describe('Of the citations that were checked.'),
  fallback: rateSchema.describe('Ended debates in which a seat fell back on another model.'),
  usage: spendSchema.extend({
    by_seat: z.array(spendSchema.extend({ seat: z.string() })),
    by_round: z.array(spendSchema.extend({ round: z.int() })),
  }),
  reviews: z.object({
    needed: rateSchema.describe('Debates with a review other than a spot check.'),
    by_reason: z.record(z.string(), z.int()),
    unanswered: z.int(),
    overruled: rateSchema.describe('Of those reviews that were answered: override, revise or reject.'),
    sampled_overruled: rateSchema.describe('The same, of spot checks on agreed debates.'),
  }),
  judges: z.object({
    agreement: rateSchema.describe('Arguments on which the two judges were within review.gap.'),
    same_point: rateSchema.describe('Pairs of points that were equal.'),
    kappa: z.number().nullable().describe("Cohen's, with quadratic weights, over the same pairs."),
    consistent_rulings: rateSchema.describe('Rulings that held with the cases in either order.'),
    overruled: rateSchema.describe(
      'Of the debates in which a person could override the judges, those in which one did.',
    ),
    leanings: z.array(leaningSchema),
  }),
  outcomes: z.object({
    good: z.int(),
    mixed: z.int(),
    bad: z.int(),
    brier: meanSchema.describe('The squared gap between confidence and being right. Lower is better.'),
    calibration: z.array(z.object({ from: z.number(), to: z.number(), confidence: meanSchema, right: rateSchema })),
    risks: z.array(z.object({ kind: z.string(), came_true: z.int(), unforeseen: z.int() })),
  }),
  missed: z.array(targetedSchema).describe('The means that miss their targets.'),
});
export type Figures = z.infer<typeof figuresSchema>;

export const metricsSchema = z.object({
  period: periodSchema,
  targets: z.record(targetedSchema, z.number()),
  trials_left_out: z.int().describe('Debates of the gate and of experiments.'),
  totals: figuresSchema,
  by_period: z
    .array(
      figuresSchema.extend({
        start: z.string().describe('Its first day, in UTC or the time zone that was asked for. Weeks begin on Monday.'),
      }),
    )
    .describe('Oldest first. A period with no debate is left out.'),
  by_client: z.array(figuresSchema.extend({ client: z.string().nullable() })).describe('Busiest first.'),
  playbook: z
    .array(z.object({ metric: z.string(), finding: z.string(), checks: z.array(z.string()) }))
    .describe('What to check for each target that the totals miss.'),
});
export type Metrics = z.infer<typeof metricsSchema>;
