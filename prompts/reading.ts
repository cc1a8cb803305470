import { z } from 'zod';
import type { Gap } from '../domain/evidence/case-file';
import type { Claim } from '../domain/evidence/citation';
import type { Excerpt } from '../domain/models/prompt';
import { shortHash } from '../domain/text/hash';
import { briefBlock } from './blocks';
import { subjectOf, type Briefing } from './briefing';
import { citing, list, words } from './fields';
import { dossier, passages, rules } from './sources';
import { structuredTask, type ReplyType, type Task, type Wording } from './task';

/** The brief stands in history once for each part, so the reader gets only the start of a long one. */
const MAX_BRIEF_FIELD = 1500;

export const READING: Wording = {
  name: 'reading',
  text: `You read one part of the documents for a panel that must answer the brief. The panel will not see this part: it gets only the sentences that you cite.
List what a careful analyst would take from it, in this order:
- the dangers, each with its size: a right to cancel or leave, a claim or liability, a dependence on one party, a deadline, a caveat in a note;
- anything that amends, replaces or contradicts something else;
- the gains, and the key figures and terms, so that they can be compared with other documents.
Name who and what each fact is about. A sentence's ID stands before it, on the same line. Leave out what is routine, and what the brief says already. If nothing here bears on the brief, the list is empty.`,
};

/** A small model that is asked for everything of note copies out sentences in their order. One narrow question works better. */
export const SHORT_READING: Wording = {
  name: 'short_reading',
  text: 'Which sentences of this source are the worst news for the one who must decide? Look for a right to end or leave, a loss, a liability, a failure, a dispute or an unusual term. Give the worst first.',
};

export const CROSS_CHECK: Wording = {
  name: 'cross_check',
  text: `Before the panel meets, check the documents against each other, as a careful analyst would.
A conflict is a statement that another place corrects or denies, most often in another document: different figures for the same thing and period, a claim that the records contradict, or a term that a later document replaces. Look hardest at what the interested party claims. Give each side with its own sentences. Figures for different years or things are no conflict. If there is none, the list is empty.
A gap is something that you would need before deciding and that is not there, above all a document that is mentioned but missing.`,
};

export const IMPORTANCE = ['minor', 'notable', 'decisive'] as const;

const findings = z.object({
  findings: z
    .array(citing.extend({ importance: z.enum(IMPORTANCE).optional() }))
    .max(200)
    .meta({ maxItems: 12, shortMax: 6 }),
});
export type Findings = z.infer<typeof findings>;

const badNews = citing.extend({
  claim: words('the bad news, with its names and figures'),
  calculation: citing.shape.calculation.meta({ unasked: true }),
});
const shortFindings = z.object({ findings: z.array(badNews).max(200).meta({ maxItems: 3, shortMax: 3 }) });

export const findingsReply: ReplyType<'short' | null, Findings> = {
  name: 'findings',
  schema: (length) => (length === 'short' ? shortFindings : findings),
};

/** What the turn holds in place of the reader's reply. */
export interface StoredReply {
  /** The hash of the snapshot that has the reply. */
  stored: string;
  ranges: string;
}

/** `isShort` is for a reader that is seated with `short_lists`. */
export function readPart(brief: Briefing, part: Excerpt, isShort: boolean): Task<StoredReply> {
  const { question, background } = brief;
  const abridged = {
    ...brief,
    question: question.slice(0, MAX_BRIEF_FIELD),
    background: background?.slice(0, MAX_BRIEF_FIELD),
  };
  const task = structuredTask(findingsReply, isShort ? 'short' : null, {
    about: shortHash(part.ranges),
    stored: true,
    compose: (say) => ({
      system: rules(brief, say),
      user: [briefBlock(abridged), part, say(isShort ? SHORT_READING : READING)],
    }),
  });
  return { ...task, answer: undefined };
}

export interface CrossCheck {
  conflicts: { about: string; sides: Claim[] }[];
  gaps: Gap[];
}

const crossCheck = z.object({
  conflicts: list(z.object({ about: words('what they disagree on'), sides: list(citing, 2, 3) }), 0, 8).meta({
    shortMax: 3,
  }),
  gaps: list(z.object({ question: words('what to ask for'), why: words('why it matters') }), 0, 6).meta({
    shortMax: 3,
  }),
});

export const crossCheckReply: ReplyType<null, CrossCheck> = { name: 'cross_check', schema: () => crossCheck };

/** `someParts` counts the parts of a reading that is not complete, so that a retry which reads more compares again. */
export function checkDocuments(brief: Briefing, someParts?: number): Task<CrossCheck> {
  // The reader does not get a client's pinned facts. They come with any passages.
  const pinned = brief.sources.some((source) => source.pinned) && passages(brief, subjectOf(brief), 0.1);
  return structuredTask(crossCheckReply, null, {
    about: `${brief.sources.length}${brief.situation?.dossier?.whole ? '/whole' : ''}${someParts ? `/${someParts}` : ''}`,
    maxTokens: 2500,
    compose: (say) => ({
      system: rules(brief, say),
      user: [dossier(brief), briefBlock(brief), pinned, say(CROSS_CHECK)],
    }),
  });
}
