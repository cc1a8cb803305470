import { z } from 'zod';
import type { Citation, Claim } from '../../../../domain/evidence/citation';
import { leadingStance } from '../diversity';
import type { Turn } from '../../../../domain/debate/record';
import type { FinalScore } from '../../../../domain/review/score';
import { block } from '../../../../prompts/blocks';
import type { Briefing } from '../../../../prompts/briefing';
import { claimsBlock, failuresBlock, speechText, unseenBlock } from '../../../../prompts/evidence';
import { confidence, evidenceList, styleOf, withdrawn, words, type Style } from '../../../../prompts/fields';
import { opening, passages } from '../../../../prompts/sources';
import { PANEL, stancesFor, type Position } from './position';
import { stanceFields, withOwnStance, type Stances } from './stance';
import type { Role } from './roles';
import { scoresBlock } from './score';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

export interface Critique {
  critiques: Record<string, string>;
  /** The Challenger's attack on the consensus. */
  challenge?: string;
  evidence: Claim[];
  withdrawn?: string[];
  /** The argument or fact that changed its stance. */
  moved_by?: string;
  position: string;
  stance: string;
  confidence: number;
}

/** A round after the second: one that a reviewer called for, or else one to settle what is still open. */
export interface Revision {
  review?: { comment: string; scores: FinalScore[] };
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

export const SETTLE: Wording = {
  name: 'settle',
  text: 'This round is to settle what is still open: where the documents disagree, and where the members do. Look up what would decide each point, and say which side is right and why.',
};

type Params = Style & Stances & { others: string[]; challenges: boolean; explains?: boolean };

export const critiqueReply: ReplyType<Params, Critique> = {
  name: 'critique',
  schema: ({ others, challenges, explains, ...params }) =>
    withOwnStance(
      z.object({
        critiques: z.object(Object.fromEntries(others.map((seat) => [seat, words('its weakest point')]))),
        ...(challenges && { challenge: words('why the consensus is wrong or premature') }),
        evidence: evidenceList(params, 0, 3),
        ...(params.numbered && { withdrawn }),
        ...stanceFields(params),
        ...(explains && {
          moved_by: z
            .string()
            .optional()
            .describe('if your stance has changed, whose argument or which fact changed it, or else empty'),
        }),
        position: words(
          params.roomy
            ? 'a paragraph on why that is your stance now'
            : 'a sentence or two on why that is your stance now',
        ),
        confidence,
      }),
      params,
    ),
};

export interface Hearing {
  positions: Turn<Position>[];
  /** The positions are too much alike. */
  pressHarder: boolean;
  /** Those of the positions, and of the role's own later turns. Empty unless sources are cited by ID. */
  citations: Citation[];
}

export function critique(input: Hearing & { brief: Briefing; role: Role; revision?: Revision }): Task<Critique> {
  const { brief, role, positions, pressHarder, citations, revision } = input;
  const others = positions.filter(({ seat }) => seat !== role.id);
  const challenges = role.duty === 'challenger';
  const consensus = leadingStance(others.map(({ content }) => content.stance));
  const disputed = [revision?.review?.comment, ...others.map(({ content }) => content.position)].join(' ');
  const params = {
    others: others.map(({ seat }) => seat),
    challenges,
    explains: Boolean(brief.situation),
    ...stancesFor(brief),
    ...styleOf(brief),
  };

  return structuredTask(critiqueReply, params, {
    looksUp: true,
    compose(say) {
      const { system, user } = opening(brief, say, { who: PANEL, interests: role.interests });
      return {
        system,
        user: [
          ...user,
          ...positions.flatMap((position) => [
            block('position', speechText(brief, position), position.seat),
            claimsBlock(
              'evidence',
              citations.filter(({ turn }) => turn === position.key),
              position.seat,
            ),
          ]),
          unseenBlock(brief, citations),
          revision && block('earlier_rounds', revision.earlier),
          revision?.review && scoresBlock(revision.review.scores),
          passages(brief, disputed, 0.2),
          failuresBlock(citations, role.id),
          revision &&
            (revision.review
              ? `A human reviewer wants one more round, on this: ${revision.review.comment}`
              : say(SETTLE)),
          `${say(role.charge)} The position by "${role.id}" is yours. ${say(CRITIQUE)}`,
          challenges &&
            `${consensus ? `The others lean to "${consensus}".` : 'The others are split.'} ${say(CHALLENGE)}`,
          challenges && pressHarder && say(PRESS_HARDER),
        ],
      };
    },
  });
}
