import { z } from 'zod';
import { stancesOf, type Brief } from '../../../../domain/debate/brief';
import type { Evidence } from '../../../../domain/evidence/citation';
import type { Lookup } from '../../../../domain/models/prompt';
import { briefBlock, EVIDENCE_RULES, passages } from '../../../../prompts/blocks';
import { confidence, evidenceFrom, list, sourceNames, words } from '../../../../prompts/fields';
import { DUTIES, type Role } from './roles';
import { structuredTask, type ReplyType, type Say, type Task, type Wording } from '../../../../prompts/task';

/** With the role's own duties beside these. */
export interface Position {
  position: string;
  stance: string;
  evidence: Evidence[];
  assumptions: string[];
  next_step: string;
  confidence: number;
}

export const PANEL: Wording = {
  name: 'panel',
  text: 'You sit on a panel that advises on a hard decision. Each member has a fixed role and argues honestly from it.',
};

export const POSITION: Wording = {
  name: 'position',
  text: 'Give your own opening position on the brief. You have not heard the other members.',
};

export const positionReply: ReplyType<{ duty: Role['duty']; stances: string[]; sources: string[] }, Position> = {
  name: 'position',
  schema: ({ duty, stances, sources }) =>
    z.object({
      ...DUTIES[duty],
      evidence: list(evidenceFrom(sources), 1, 4),
      assumptions: list(words('what you take for granted'), 1, 4),
      stance: z.enum(stances),
      position: words('two or three sentences on why you take that stance'),
      next_step: words('who should do what, by when'),
      confidence,
    }),
};

/** What each of a role's prompts begins with, in every round. */
export function opening(brief: Brief, role: Role, say: Say): { system: string; user: (string | Lookup | undefined)[] } {
  return {
    system: `${say(PANEL)}\n${say(EVIDENCE_RULES)}`,
    user: [briefBlock(brief), passages(brief, `${role.interests} ${brief.question}`, 0.8)],
  };
}

export function takePosition({ brief, role }: { brief: Brief; role: Role }): Task<Position> {
  return structuredTask(
    positionReply,
    { duty: role.duty, stances: stancesOf(brief), sources: sourceNames(brief) },
    {
      compose(say) {
        const { system, user } = opening(brief, role, say);
        return { system, user: [...user, `${say(role.charge)} ${say(POSITION)}`] };
      },
    },
  );
}
