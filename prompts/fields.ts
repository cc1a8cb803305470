import { z } from 'zod';
import { MAX_CITES, type Claim } from '../domain/evidence/citation';
import { remembering } from '../domain/remember';
import { isNumbered, isRoomy, type Briefing } from './briefing';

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

/** What shapes the fields that replies share. It travels in a reply's parameters. */
export interface Style {
  /** The sources' names, for evidence by quote. */
  sources: string[];
  numbered?: boolean;
  roomy?: boolean;
  /** Only tools' results can be cited, and a seat may have seen none. */
  unsourced?: boolean;
}

export function styleOf(brief: Briefing): Style {
  if (brief.situation)
    return {
      sources: [],
      numbered: isNumbered(brief),
      roomy: isRoomy(brief),
      ...(isNumbered(brief) && brief.sources.length === 0 && { unsourced: true }),
    };
  return { sources: brief.sources.length <= MAX_LISTED_SOURCES ? brief.sources.map(({ name }) => name) : [] };
}

/** Models are asked for IDs. A source and a quote are accepted too, and a wrong ID is for the citation check to find. */
export const citing = z.object({
  claim: words('one fact, with its figures'),
  cites: z
    .array(z.string().meta({ sentenceId: true }))
    .max(MAX_CITES)
    .optional()
    .meta({ minItems: 1, shortMax: 3, description: 'a list of the IDs of the sentences that show it' }),
  calculation: z.string().optional().describe('the arithmetic if you worked its figure out, or else empty'),
  source: z.string().optional().meta({ unasked: true }),
  quote: z.string().optional().meta({ unasked: true }),
});

const citingIfShown = citing.extend({
  cites: citing.shape.cites.meta({
    minItems: 0,
    shortMax: 3,
    description: 'a list of the IDs of the rows that show it, or an empty list',
  }),
});

/** The names guide a constrained decoder, but any name is accepted. */
const quoting = remembering((sources: string[]): z.ZodType<Claim> => {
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

/** With nothing to quote, a model that is asked for a quote makes one up. A weak one makes up the source too. */
const unchecked = remembering((roomy: boolean): z.ZodType<Claim> =>
  z.object({
    claim: words('one fact'),
    source: z.string().meta(roomy ? { description: 'what it rests on' } : { enum: ['the brief', 'general knowledge'] }),
    quote: z.string().default('').meta({ unasked: true }),
  }),
);

export function evidenceList(
  { sources, numbered, roomy, unsourced }: Style,
  least: number,
  most: number,
): z.ZodType<Claim[]> {
  if (numbered) return list(unsourced ? citingIfShown : citing, least, roomy ? most + 2 : most).meta({ shortMax: 3 });
  // Only procedure 1 has no `roomy`.
  return list(roomy === undefined ? quoting(sources) : unchecked(roomy), least, most);
}

/** For a seat that has had its claims checked. */
export const withdrawn = z
  .array(z.string())
  .max(12)
  .optional()
  .describe('a list of your own earlier claims that you now take back, each in its words; usually empty');
