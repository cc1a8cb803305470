import { z } from 'zod';
import { configFileSchema } from '../workflows/protocols/schemas';
import { seatIdSchema, type CallOptions, type SeatSettings } from '../domain/config/settings';
import { settingsSchema } from '../workflows/protocols/schemas';
import type { Report } from './yaml/problems';

const member = z.strictObject({
  provider: z
    .string()
    .regex(/^[\w.-]{1,64}$/, 'expected the name of a provider, such as openai')
    .describe('A well-known provider, or one under `providers`.'),
  model: z
    .string()
    .regex(/^\S{1,230}$/, "expected a model's name, with no spaces")
    .describe("The model's name at that provider."),
  system_prompt: z.string().min(1).max(20_000).optional().describe('Sent exactly as written.'),
  ...settingsSchema.shape.defaults.unwrap().shape,
});
type Member = z.infer<typeof member>;

/** moot.yaml, with the keys of the council-debates format beside its own. */
export const anyConfigSchema = configFileSchema.extend({
  roles: z
    .array(
      z.strictObject({
        id: seatIdSchema.describe("The role's seat."),
        name: z.string().trim().min(1).max(100).optional().describe('Shown in place of the ID.'),
        ...member.shape,
      }),
    )
    .min(1)
    .max(20)
    .optional()
    .describe('council-debates format: the members of a council. Selects the `council` protocol.'),
  ranking: member.optional().describe('council-debates format: the `ranker` seat.'),
  chairman: member.optional().describe('council-debates format: the `chairman` seat.'),
  output: z
    .strictObject({
      format: z.enum(['markdown']).optional().describe('For JSON, use `--json`.'),
      include_role_responses: z.boolean().optional().describe('Sets `council.include_role_responses`.'),
      include_ranking: z.boolean().optional().describe('Sets `council.include_ranking`.'),
    })
    .optional()
    .describe('council-debates format: what is printed beside the answer.'),
});

type ConfigFile = z.infer<typeof configFileSchema>;

/** What council-debates sends when a config does not say. */
const COUNCIL_DEFAULTS: CallOptions = { temperature: 0.7, max_tokens: 1200 };

/** Restates the council-debates keys as moot's own. */
export function withoutCouncilKeys(written: z.infer<typeof anyConfigSchema>, report: Report): ConfigFile {
  const { roles, ranking, chairman, output: { format, ...included } = {}, ...file } = written;
  if (roles && file.council.roles.length > 0) report(['roles'], 'council.roles is set too: keep one of the two');

  const seats = { ...file.seats };
  const seat = (id: string, { provider, model, system_prompt, ...options }: Member): void => {
    const beside: SeatSettings | undefined = file.seats[id];
    seats[id] = { model: [`${provider}/${model}`], ...options, ...beside };
  };
  for (const { id, name, ...role } of roles ?? []) seat(id, role);
  if (ranking) seat('ranker', ranking);
  if (chairman) seat('chairman', chairman);

  const council = { ...file.council, ...included };
  if (ranking?.system_prompt) council.ranker_prompt = ranking.system_prompt;
  if (chairman?.system_prompt) council.chairman_prompt = chairman.system_prompt;
  if (!roles) return { ...file, seats, council };

  council.roles = roles.map(({ id, name, system_prompt }) => ({
    id,
    ...(name && { name }),
    ...(system_prompt && { system_prompt }),
  }));
  return { protocol: 'council', ...file, seats, council, defaults: { ...COUNCIL_DEFAULTS, ...file.defaults } };
}
