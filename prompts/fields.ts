import { z } from 'zod';
import type { Brief } from '../domain/debate/brief';
import type { Evidence } from '../domain/evidence/citation';
import { remembering } from '../domain/remember';

const MAX_LISTED_SOURCES = 40;

/** No length bound goes on the wire: a constrained decoder would meet it by stopping in mid-word. */
export const words = remembering((hint: string): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .refine((text) => /[\p{L}\p{N}]|^$/u.test(text), 'this has no words in it')
    .refine((text) => text.toLowerCase() !== hint.toLowerCase(), 'this repeats the instruction: write your own answer')
    .describe(hint),
);

export function list<Item extends z.ZodType>(item: Item, least: number, most: number): z.ZodArray<Item> {
  return z.array(item).min(least).max(most);
}

export const confidence = z.number().min(0).max(1);

export function sourceNames({ sources }: Brief): string[] {
  return sources.length <= MAX_LISTED_SOURCES ? sources.map(({ name }) => name) : [];
}

/**
 * The names guide a constrained decoder, but any name is accepted: a wrong one is for the citation check to find.
 * The quote comes first so that the claim is drawn from it, and not the other way round.
 */
export const evidenceFrom = remembering((sources: string[]): z.ZodType<Evidence> => {
  if (sources.length === 0) {
    return z.object({
      claim: words('one fact'),
      source: z.string().describe('where it is from'),
      quote: z.string().describe('its exact words, or empty'),
    });
  }
  return z.object({
    source: z.string().meta({ description: "the source's name", enum: [...new Set([...sources, 'none'])] }),
    quote: z.string().describe('one sentence copied from it exactly'),
    claim: words('the fact that the quote shows'),
  });
});
