import { z } from 'zod';
import { stancesOf } from '../../../../domain/debate/brief';
import type { Claim } from '../../../../domain/evidence/citation';
import type { Briefing } from '../../../../prompts/briefing';
import { confidence, evidenceList, list, styleOf, words, type Style } from '../../../../prompts/fields';
import { opening } from '../../../../prompts/sources';
import { stanceFields, withOwnStance, type Stances } from './stance';
import { DUTIES, type Role } from './roles';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

/** With the role's own duties beside these. */
export interface Position {
  position: string;
  stance: string;
  evidence: Claim[];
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
  text: 'Give your own opening position on the brief. You have not heard the other members. Your stance is the option that best answers what you have found in your role. It need not be the first, or the one that the question suggests.',
};

export const positionReply: ReplyType<Style & Stances & { duty: Role['duty'] }, Position> = {
  name: 'position',
  schema: (params) =>
    withOwnStance(
      z.object({
        ...DUTIES[params.duty],
        evidence: evidenceList(params, 1, 4),
        assumptions: list(words('what you take for granted'), 1, 4),
        ...stanceFields(params),
        position: words(
          params.roomy
            ? 'your argument for that stance, in a paragraph or two'
            : 'two or three sentences on why you take that stance',
        ),
        next_step: words('who should do what, by when'),
        confidence,
      }),
      params,
    ),
};

export function stancesFor(brief: Briefing): Stances {
  return { stances: stancesOf(brief), framed: brief.situation?.framed };
}

export function takePosition({ brief, role }: { brief: Briefing; role: Role }): Task<Position> {
  return structuredTask(
    positionReply,
    { duty: role.duty, ...stancesFor(brief), ...styleOf(brief) },
    {
      looksUp: true,
      compose(say) {
        const { system, user } = opening(brief, say, { who: PANEL, interests: role.interests });
        return { system, user: [...user, `${say(role.charge)} ${say(POSITION)}`] };
      },
    },
  );
}
