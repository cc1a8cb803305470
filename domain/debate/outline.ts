import { z } from 'zod';
import { seatIdSchema, workSchema } from '../config/settings';

const MAX_SEATS = 50;
export const seatListSchema = z.array(seatIdSchema).max(MAX_SEATS);

/** Some calls of one seat, for the estimate. */
export const stepSchema = z.object({
  seat: z.string(),
  calls: z.number().min(0),
  /** How many earlier speeches each call is shown. */
  reads: z.number().min(0),
  /** The usual length of its reply. */
  writes: z.enum(['remark', 'verdict', 'speech', 'report']),
  seesSources: z.boolean().optional(),
  /** Its replies cite the sources, which takes calls of the grounder. */
  cites: z.boolean().optional(),
});
export type Step = z.infer<typeof stepSchema>;

/** What a debate records of a protocol from a file, so that nothing but its workflow needs the code. */
export const outlineSchema = z.object({
  /** As the worker's config names it. */
  file: z.string(),
  /** The SHA-256 of the file, or of the SHA-256s of it and of the files that it imports. */
  hash: z.string(),
  /** The snapshot that holds those files' text. */
  source: z.string().optional(),
  seats: seatListSchema,
  optional_seats: seatListSchema,
  apart: z.object({ seats: seatListSchema, by: z.enum(['model', 'provider']) }).optional(),
  work: z.record(seatIdSchema, workSchema).optional(),
  cites: z.boolean(),
  frames: z.boolean(),
  steps: z.array(stepSchema).max(1000).optional(),
});
export type Outline = z.infer<typeof outlineSchema>;
