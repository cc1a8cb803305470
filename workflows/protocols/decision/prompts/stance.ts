import { z } from 'zod';

const ANOTHER = 'another option';

export interface Stances {
  stances: string[];
  /** The options are the framer's, so a role may name one of its own. */
  framed?: boolean;
}

export function stanceFields({ stances, framed }: Stances): z.ZodRawShape {
  if (!framed) return { stance: z.enum(stances) };
  return {
    stance: z
      .string()
      .trim()
      .min(1)
      .max(300)
      .meta({ enum: [...stances, ANOTHER], minLength: undefined, maxLength: undefined }),
    own_option: z
      .string()
      .trim()
      .max(300)
      .optional()
      .meta({
        description: `if your stance is "${ANOTHER}", its name in a few words, or else empty`,
        maxLength: undefined,
      }),
  };
}

/** A role's own option becomes its stance, and a listed one takes its listed spelling. */
export function withOwnStance<Reply extends { stance: string }>(
  schema: z.ZodType,
  { stances, framed }: Stances,
): z.ZodType<Reply> {
  const reply = schema as z.ZodType<Reply & { own_option?: string }>;
  if (!framed) return reply;
  return reply
    .refine(({ stance, own_option }) => stance !== ANOTHER || own_option, 'name your option under own_option')
    .overwrite(({ own_option, ...rest }) => {
      const named = (rest.stance === ANOTHER && own_option) || rest.stance;
      return {
        ...rest,
        stance: stances.find((stance) => stance.toLowerCase() === named.toLowerCase()) ?? named,
      } as Reply;
    });
}
