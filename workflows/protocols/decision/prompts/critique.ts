import { z } from 'zod';
import { stancesOf, type Brief } from '../../../../domain/debate/brief';
import type { Evidence } from '../../../../domain/evidence/citation';
import { leadingStance } from '../diversity';
import type { Turn } from '../../../../domain/debate/record';
import type { FinalScore } from '../../../../domain/review/score';
import { block, linesOf, passages } from '../../../../prompts/blocks';
import { confidence, evidenceFrom, list, sourceNames, words } from '../../../../prompts/fields';
import { opening, type Position } from './position';
import type { Role } from './roles';
import { scoresBlock } from './score';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

export interface Critique {
  critiques: Record<string, string>;
  /** The Challenger's attack on the consensus. */
  challenge?: string;
  evidence: Evidence[];
  position: string;
  stance: string;
  confidence: number;
}

/** A reviewer's call for one more round. */
export interface Revision {
  comment: string;
  scores: FinalScore[];
  /** The critiques so far, or a summary of them. */
  earlier: string;
}

export const CRITIQUE: Wording = {
  name: 'critique',
  text: "Name the weakest point in each other member's position. Then say where you stand now. Change your stance only if an argument has persuaded you, never to go along with the others.",
};

export const CHALLENGE: Wording = {
  name: 'challenge',
  text: 'Attack the emerging consensus. If you cannot refute it, say why it is premature.',
};

export const PRESS_HARDER: Wording = {
  name: 'press_harder',
  text: 'The opening positions are too much alike, which suggests a shared blind spot. Press harder: make the strongest case for an option that the panel passed over, and name the fact that would prove them all wrong.',
};

export const critiqueReply: ReplyType<
  { others: string[]; stances: string[]; sources: string[]; challenges: boolean },
  Critique
> = {
  name: 'critique',
  schema: ({ others, stances, challenges, sources }) =>
    z.object({
      critiques: z.object(Object.fromEntries(others.map((seat) => [seat, words('its weakest point')]))),
      ...(challenges && { challenge: words('why the consensus is wrong or premature') }),
      evidence: list(evidenceFrom(sources), 0, 3),
      stance: z.enum(stances),
      position: words('a sentence or two on why that is your stance now'),
      confidence,
    }) as z.ZodType<Critique>,
};

interface Input {
  brief: Brief;
  role: Role;
  positions: Turn<Position>[];
  pressHarder: boolean;
  revision?: Revision;
}

export function critique({ brief, role, positions, pressHarder, revision }: Input): Task<Critique> {
  const others = positions.filter(({ seat }) => seat !== role.id);
  const challenges = role.duty === 'challenger';
  const consensus = leadingStance(others.map(({ content }) => content.stance));
  const disputed = [revision?.comment, ...others.map(({ content }) => content.position)].join(' ');
  const params = {
    others: others.map(({ seat }) => seat),
    stances: stancesOf(brief),
    sources: sourceNames(brief),
    challenges,
  };

  return structuredTask(critiqueReply, params, {
    compose(say) {
      const { system, user } = opening(brief, role, say);
      return {
        system,
        user: [
          ...user,
          ...positions.map(({ seat, content }) => block('position', linesOf(content), seat)),
          revision && block('earlier_rounds', revision.earlier),
          revision && scoresBlock(revision.scores),
          passages(brief, disputed, 0.2),
          revision && `A human reviewer wants one more round, on this: ${revision.comment}`,
          `${say(role.charge)} The position by "${role.id}" is yours. ${say(CRITIQUE)}`,
          challenges &&
            `${consensus ? `The others lean to "${consensus}".` : 'The others are split.'} ${say(CHALLENGE)}`,
          challenges && pressHarder && say(PRESS_HARDER),
        ],
      };
    },
  });
}
