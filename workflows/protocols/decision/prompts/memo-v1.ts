// The memo of a debate that release 0.1.0 began, which must not change. See `Briefing`.
import { z } from 'zod';
import { stancesOf } from '../../../../domain/debate/brief';
import { levelSchema } from '../../../../domain/debate/memo';
import { shortHash } from '../../../../domain/text/hash';
import { block, briefBlock } from '../../../../prompts/blocks';
import { confidence, evidenceList, list, styleOf, words, type Style } from '../../../../prompts/fields';
import { rules } from '../../../../prompts/sources';
import { structuredTask, type Task, type Wording } from '../../../../prompts/task';
import type { Material, Synthesis } from './memo';
import { argumentBlock, scoresBlock } from './score';

const MEMO: Wording = {
  name: 'memo',
  text: `You write the decision memo after a panel's debate, for an executive with two minutes. Recommend one option and say why in plain words. Give most weight to the arguments that scored best. Use only what the panel said: add no fact of your own. List under evidence each fact that the memo rests on, with its source and quote copied from the argument, and prefer the verified ones.`,
};

export function memoSchemaV1({ stances, ...style }: Style & { stances: string[] }): z.ZodType<Synthesis> {
  return z.object({
    recommendation: z.enum(stances),
    summary: words('the decision and the reasons for it, in three or four sentences'),
    evidence: evidenceList(style, 0, 6),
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
  });
}

export function synthesizeV1({ brief, cases, scores, citations, comment }: Material): Task<Synthesis> {
  const verdicts = citations.filter(({ check, removed }) => check && !removed);
  const material = [
    ...cases.map((argument) => argumentBlock(brief, argument)),
    verdicts.length > 0 &&
      block('citation_checks', verdicts.map(({ verdict, claim }) => `${verdict}: ${claim}`).join('\n')),
    scoresBlock(scores),
    comment && `A human reviewer adds: ${comment}`,
  ];
  return structuredTask(
    { name: 'memo', schema: memoSchemaV1 },
    { stances: stancesOf(brief), ...styleOf(brief) },
    {
      about: shortHash(material).slice(0, 8),
      closing: true,
      compose: (say) => ({
        system: `${say(MEMO)}\n${rules(brief, say)}`,
        user: [briefBlock(brief), ...material, 'Write the memo.'],
      }),
    },
  );
}
