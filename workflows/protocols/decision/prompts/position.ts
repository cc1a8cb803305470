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
  text: 'Give your own opening position on the brief. You have not heard the other members.',
};

export const FACTS_FIRST: Wording = {
  name: 'facts_first',
  text: 'First take from the documents the facts that matter most to your role',
};

export const positionReply: ReplyType<Style & Stances & { duty: Role['duty'] }, Position> = {
  name: 'position',
  schema(params) {
    const duty = DUTIES[params.duty];
    const evidence = evidenceList(params, 1, 4);
    const assumptions = list(words('what you take for granted'), 1, 4);
    const closing = { next_step: words('who should do what, by when'), confidence };
    // Only procedure 1 has no `roomy`.
    if (params.roomy === undefined) {
      const position = words('two or three sentences on why you take that stance');
      return withOwnStance(
        z.object({ ...duty, evidence, assumptions, ...stanceFields(params), position, ...closing }),
        params,
      );
    }
    // A model that names its stance before it has argued takes the first option, whatever it has found.
    const length = params.roomy ? 'a paragraph or two' : 'two or three sentences';
    const position = words(`${length} on which option best answers what you have found, and why`);
    return withOwnStance(
      z.object({ evidence, ...duty, assumptions, position, ...stanceFields(params), ...closing }),
      params,
    );
  },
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
        const facts = brief.situation && brief.sources.length > 0 && `${say(FACTS_FIRST)}: ${role.seeks}.`;
        return { system, user: [...user, `${say(role.charge)} ${say(POSITION)}`, facts] };
      },
    },
  );
}
