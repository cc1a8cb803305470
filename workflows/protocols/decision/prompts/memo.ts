import { z } from 'zod';
import { stancesOf, type Brief } from '../../../../domain/debate/brief';
import type { Citation } from '../../../../domain/evidence/citation';
import { shortHash } from '../../../../domain/text/hash';
import { levelSchema, type Memo } from '../../../../domain/debate/memo';
import type { FinalScore } from '../../../../domain/review/score';
import { block, briefBlock, EVIDENCE_RULES } from '../../../../prompts/blocks';
import { confidence, evidenceFrom, list, sourceNames, words } from '../../../../prompts/fields';
import { argumentBlock, scoresBlock, type Argument } from './score';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

type Synthesis = Pick<
  Memo,
  'recommendation' | 'summary' | 'evidence' | 'risks' | 'criteria' | 'next_steps' | 'confidence'
>;

export const MEMO: Wording = {
  name: 'memo',
  text: `You write the decision memo after a panel's debate, for an executive with two minutes. Recommend one option and say why in plain words. Give most weight to the arguments that scored best. Use only what the panel said: add no fact of your own. List under evidence each fact that the memo rests on, with its source and quote copied from the argument, and prefer the verified ones.`,
};

export const memoReply: ReplyType<{ stances: string[]; sources: string[] }, Synthesis> = {
  name: 'memo',
  schema: ({ stances, sources }) =>
    z.object({
      recommendation: z.enum(stances),
      summary: words('the decision and the reasons for it, in three or four sentences'),
      evidence: list(evidenceFrom(sources), 0, 6),
      risks: list(
        z.object({
          risk: words('what could go wrong'),
          likelihood: levelSchema,
          impact: levelSchema,
          mitigation: words('what to do about it'),
        }),
        1,
        6,
      ),
      criteria: list(words('a test that should decide whether to go ahead'), 1, 5),
      next_steps: list(
        z.object({ action: words('what to do'), owner: words('a job title'), timeline: words('by when') }),
        1,
        6,
      ),
      confidence,
    }),
};

interface Input {
  brief: Brief;
  cases: Argument[];
  scores: FinalScore[];
  citations: Citation[];
  /** What a reviewer said when overriding scores. */
  comment?: string;
}

export function synthesize({ brief, cases, scores, citations, comment }: Input): Task<Synthesis> {
  const verdicts = citations.filter(({ check, removed }) => check && !removed);
  const material = [
    ...cases.map(argumentBlock),
    verdicts.length > 0 &&
      block('citation_checks', verdicts.map(({ verdict, claim }) => `${verdict}: ${claim}`).join('\n')),
    scoresBlock(scores),
    comment && `A human reviewer adds: ${comment}`,
  ];
  return structuredTask(
    memoReply,
    { stances: stancesOf(brief), sources: sourceNames(brief) },
    {
      about: shortHash(material).slice(0, 8),
      closing: true,
      compose: (say) => ({
        system: `${say(MEMO)}\n${say(EVIDENCE_RULES)}`,
        user: [briefBlock(brief), ...material, 'Write the memo.'],
      }),
    },
  );
}
