import { z } from 'zod';
import { constraintsOf, stancesOf } from '../../../../domain/debate/brief';
import { levelSchema, metSchema, type Memo } from '../../../../domain/debate/memo';
import { hasFailed, type Citation, type Claim } from '../../../../domain/evidence/citation';
import type { FinalScore } from '../../../../domain/review/score';
import { shortHash } from '../../../../domain/text/hash';
import { block, briefBlock } from '../../../../prompts/blocks';
import { isNumbered, isRoomy, subjectOf, type Briefing } from '../../../../prompts/briefing';
import { citedBlock, claimsBlock, conflictsBlock } from '../../../../prompts/evidence';
import { confidence, evidenceList, list, styleOf, words, type Style } from '../../../../prompts/fields';
import { dossier, passages, rules } from '../../../../prompts/sources';
import {
  composeApart,
  structuredTask,
  withParts,
  type ReplyType,
  type Task,
  type Wording,
} from '../../../../prompts/task';
import { memoSchemaV1 } from './memo-v1';
import { argumentBlock, scoresBlock, type Argument } from './score';

export type Synthesis = Pick<
  Memo,
  | 'recommendation'
  | 'summary'
  | 'risks'
  | 'criteria'
  | 'next_steps'
  | 'confidence'
  | 'options'
  | 'constraints'
  | 'open_questions'
  | 'would_change'
> & { evidence: Claim[] };

/** The options and constraints side by side make a memo longer than a speech. */
const MAX_TOKENS = 3000;
const MAX_FINDINGS = 12;

export const MEMO: Wording = {
  name: 'memo',
  text: `You write the decision memo after a panel's debate, for a board with two minutes to read it. Recommend one option and say why, in plain words and with the figures that decide it. Name the main danger in the summary, with its size. Give most weight to the arguments that scored best and to the facts that were verified. Use only the material below: add no fact of your own, and do not speak of the panel's roles or scores.`,
};

export const MEMO_RECEIPTS: Wording = {
  name: 'memo_receipts',
  text: `In the summary, the risks, the options and the constraints, put the IDs of the sentences behind each figure straight after it, in square brackets. A figure without them is marked for the board as having no receipt. Do not repeat a claim that failed its check. Where the documents disagree, say so.`,
};

export const MEND: Wording = {
  name: 'mend',
  text: 'Write the whole memo again. Mend each of these with the right figures and IDs, or leave it out. Keep the rest as it is.',
};

interface Params extends Style {
  stances: string[];
  /** Absent in a debate that release 0.1.0 began. */
  compare?: { options: string[]; constraints: string[] };
}

/** A model is asked for one item about each name. A reply that lacks some is still a memo, and shows that it lacks them. */
function oneForEach<Item extends z.ZodType>(
  names: string[],
  item: (name: z.ZodString) => Item,
): z.ZodOptional<z.ZodArray<Item>> {
  const count = names.length;
  return z
    .array(item(z.string().meta({ enum: names })))
    .optional()
    .meta({ minItems: count, maxItems: count, unasked: count === 0 || undefined });
}

export const memoReply: ReplyType<Params, Synthesis> = {
  name: 'memo',
  schema({ stances, compare, ...style }) {
    if (!compare) return memoSchemaV1({ stances, ...style });
    const risk = z.object({
      risk: words('what could go wrong, with the figure that shows how large it is'),
      likelihood: levelSchema,
      impact: levelSchema,
      mitigation: words('what to do about it'),
    });
    const step = z.object({
      action: words('what to do'),
      owner: words('a job title in the organisation that decides, such as a director or a head of department'),
      timeline: words('the date by which'),
    });
    const question = z.object({ question: words('what to ask for before signing'), why: words('why it matters') });
    const met = metSchema.describe('"yes" if the recommendation keeps within it, "no" if it breaks it, or "unknown"');
    // Each field is drawn from those before it: the recommendation from the comparison, the summary from the risks.
    return z.object({
      evidence: evidenceList(style, 0, 6),
      options: oneForEach(compare.options, (option) =>
        z.object({ option, for: words('the best reason for it'), against: words('the best reason against it') }),
      ),
      recommendation: z.enum(stances),
      risks: list(risk, 1, 6).meta({ shortMax: 3 }),
      summary: words(
        'three to five sentences, under 100 words in all: the decision, the facts and figures that decide it, and the main danger. Write it as your own advice, and name no member of the panel',
      ),
      criteria: list(words('a condition that must be met before going ahead'), 1, 5).meta({ shortMax: 2 }),
      constraints: oneForEach(compare.constraints, (constraint) =>
        z.object({ constraint, why: words('the facts that show whether the recommendation keeps within it'), met }),
      ),
      open_questions: list(question, 0, 5).meta({ shortMax: 2 }).optional(),
      next_steps: list(step, 1, 6).meta({ shortMax: 2 }),
      would_change: list(words('a finding or event that would change the recommendation'), 1, 4).optional(),
      confidence,
    });
  },
};

export interface Material {
  brief: Briefing;
  cases: Argument[];
  scores: FinalScore[];
  /** Those of the arguments. */
  citations: Citation[];
  /** The reader's, best first. */
  findings: Citation[];
  /** What a reviewer said when overriding scores. */
  comment?: string;
}

export function synthesize({ brief, cases, scores, citations, findings, comment }: Material): Task<Synthesis> {
  const argued = isNumbered(brief) ? citations.filter(({ removed, withdrawn }) => !removed && !withdrawn) : [];
  const found = findings.filter((finding) => !hasFailed(finding)).slice(0, MAX_FINDINGS);
  const held = cases.map(({ position, critique }) => (critique ?? position).content.stance);
  const stances = [...new Set([...stancesOf(brief), ...held])];
  const compare = { options: brief.options.length > 0 ? stances : [], constraints: constraintsOf(brief) };
  const judged = [
    ...cases.map((argument) => argumentBlock(brief, argument)),
    scoresBlock(scores),
    comment && `A human reviewer adds: ${comment}`,
  ];
  const cited = [...argued.filter((citation) => !hasFailed(citation)), ...found, ...argued];

  return structuredTask(
    memoReply,
    { stances, compare, ...styleOf(brief) },
    {
      about: shortHash([judged, argued.map(({ claim, verdict }) => [claim, verdict])]).slice(0, 8),
      closing: true,
      maxTokens: isRoomy(brief) ? MAX_TOKENS : undefined,
      compose: (say) => ({
        system: `${say(MEMO)}\n${rules(brief, say)}`,
        user: [
          briefBlock(brief),
          ...judged,
          claimsBlock('citation_checks', argued),
          claimsBlock('findings_of_the_reader', found),
          conflictsBlock(brief.situation),
          citedBlock(brief, cited),
          `Write the memo.${isNumbered(brief) ? ` ${say(MEMO_RECEIPTS)}` : ''}`,
        ],
      }),
    },
  );
}

/** The same form of memo, straight from the sources, with no debate before it. */
export function synthesizeAlone(brief: Briefing, charge: Wording): Task<Synthesis> {
  const compare = { options: brief.options, constraints: constraintsOf(brief) };
  return structuredTask(
    memoReply,
    { stances: stancesOf(brief), compare, ...styleOf(brief) },
    {
      maxTokens: isRoomy(brief) ? MAX_TOKENS : undefined,
      compose: (say) => ({
        system: rules(brief, say),
        user: [
          dossier(brief),
          briefBlock(brief),
          passages(brief, subjectOf(brief), 1),
          say(charge),
          say(MEMO_RECEIPTS),
        ],
      }),
    },
  );
}

/** The same task again, with the draft and what failed in it. */
export function mend(first: Task<Synthesis>, draft: Synthesis, failures: string[]): Task<Synthesis> {
  return {
    ...first,
    about: `${first.about}/mended`,
    compose(say) {
      const { messages, form } = composeApart(first, say);
      return withParts(messages, [
        block('your_draft', JSON.stringify(draft)),
        block('failed_checks', failures.join('\n')),
        say(MEND),
        ...form,
      ]);
    },
  };
}
