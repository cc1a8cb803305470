import { z } from 'zod';
import { AUTO, instructionsSchema, roleNameSchema, seatIdSchema, type Settings } from '../../../domain/config/settings';
import { stableHash } from '../../../domain/text/hash';

/** With fewer, a member would have only one other answer to rank. */
export const MIN_COUNCIL_SIZE = 3;

export const councilSettingsSchema = z
  .strictObject({
    roles: z
      .array(
        z.strictObject({
          id: seatIdSchema.describe("The member's seat."),
          name: roleNameSchema.optional().describe('Shown in place of the ID.'),
          system_prompt: instructionsSchema.optional().describe('Sent exactly as written.'),
        }),
      )
      .max(20)
      .default([])
      .describe('The members. With none, each model given with -m is one.'),
    peer_ranking: z.boolean().default(false).describe("Members rank each other's anonymous answers."),
    ranker_prompt: instructionsSchema.optional().describe("The ranker's system prompt."),
    chairman_prompt: instructionsSchema.optional().describe("The chairman's system prompt."),
    include_role_responses: z.boolean().default(true).describe("Print each member's answer."),
    include_ranking: z.boolean().default(true).describe('Print the ranking.'),
  })
  .prefault({});

declare module '../../../domain/config/settings' {
  interface ProtocolSettings {
    council: z.infer<typeof councilSettingsSchema>;
  }
}

/** With no roles of its own, a council is the default models, one member each. */
export function withCouncil(settings: Settings): Settings {
  const models = (settings.seats.default?.model ?? []).flatMap((id) =>
    id === AUTO ? Object.keys(settings.models) : id,
  );
  if (settings.council.roles.length > 0 || models.length === 0) return settings;
  const members = models.length > 1 ? models : Array.from({ length: MIN_COUNCIL_SIZE }, () => models).flat();
  const seats = Object.fromEntries(members.map((model, index) => [`member_${index + 1}`, { model: [model] }]));
  const roles = Object.keys(seats).map((id) => ({ id }));
  return { ...settings, seats: { ...settings.seats, ...seats }, council: { ...settings.council, roles } };
}

/** What shapes a council's answer. Members that moot made from the default models count as none. */
export function guardedSettings(settings: Settings): Record<string, unknown> {
  const { roles, peer_ranking, ranker_prompt, chairman_prompt } = settings.council;
  const made = withCouncil({ ...settings, council: { ...settings.council, roles: [] } });
  return {
    roles: stableHash(made) === stableHash(settings) ? [] : roles,
    peer_ranking,
    ranker_prompt,
    chairman_prompt,
  };
}
