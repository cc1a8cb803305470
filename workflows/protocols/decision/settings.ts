import { z } from 'zod';
import { instructionsSchema, roleNameSchema, seatIdSchema } from '../../../domain/config/settings';

export const decisionSettingsSchema = z
  .strictObject({
    roles: z
      .array(
        z.strictObject({
          id: seatIdSchema.describe("The role's seat."),
          name: roleNameSchema.optional().describe('Shown in place of the ID.'),
          instructions: instructionsSchema.describe('What the role looks for, and how it argues.'),
          replaces: seatIdSchema.optional().describe('A built-in role that leaves the panel.'),
        }),
      )
      .max(10)
      .default([])
      .describe('Roles that join the panel.'),
    stagger: z
      .boolean()
      .optional()
      .describe('Round 2 begins without one role that is far behind the others. Default true.'),
  })
  .prefault({});

declare module '../../../domain/config/settings' {
  interface ProtocolSettings {
    decision: z.infer<typeof decisionSettingsSchema>;
  }
}

export const ROUNDS = { quick: 1, standard: 2, thorough: 3 };
