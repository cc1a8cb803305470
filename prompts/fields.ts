import { z } from 'zod';

/** No length bound goes on the wire: a constrained decoder would meet it by stopping in mid-word. */
export function words(hint: string): z.ZodString {
  return z.string().trim().min(1).describe(hint);
}

export function list<Item extends z.ZodType>(item: Item, least: number, most: number): z.ZodArray<Item> {
  return z.array(item).min(least).max(most);
}

export const confidence = z.number().min(0).max(1);

export const evidenceItem = z.object({
  claim: words('one fact'),
  source: z.string().describe("the source's name"),
  quote: z.string().describe('its exact words'),
});
