import { z } from 'zod';
import type { Citation, Claim } from '../../../../domain/evidence/citation';
import type { Turn } from '../../../../domain/debate/record';
import type { Side } from '../seats';
import { block } from '../../../../prompts/blocks';
import { isNumbered, type Briefing } from '../../../../prompts/briefing';
import { claimsBlock, failuresBlock, speechText, unseenBlock } from '../../../../prompts/evidence';
import { confidence, evidenceList, list, styleOf, withdrawn, words, type Style } from '../../../../prompts/fields';
import { opening, passages } from '../../../../prompts/sources';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

export interface Case {
  position: string;
  evidence: Claim[];
  withdrawn?: string[];
  assumptions: string[];
  confidence: number;
}

export const PROPOSER: Wording = {
  name: 'proposer',
  text: `You are the Proposer in a formal debate, and stay so to its end. If the brief states a proposition, argue for it; if it asks a question, put forward the best answer and defend it. Meet the Opponent's points directly. Argue with evidence, and address the argument, never the speaker.`,
};

export const OPPONENT: Wording = {
  name: 'opponent',
  text: `You are the Opponent in a formal debate, and stay so to its end. Argue against the Proposer's case: its flaws, the evidence against it, its risks and a better alternative. Concede only a point that has been proved. Argue with evidence, and address the argument, never the speaker.`,
};

export const FRESH_CHALLENGE: Wording = {
  name: 'fresh_challenge',
  text: `The two sides agreed too quickly. Suppose that the proposal was adopted and failed badly: what was the cause, and which alternative would have done better?`,
};

export const NO_ATTACKS: Wording = {
  name: 'no_attacks',
  text: `This round is being held again, because a speaker attacked the other side instead of its argument. Address only the argument.`,
};

export const caseReply: ReplyType<Style & { leastEvidence: number; mayWithdraw?: boolean }, Case> = {
  name: 'case',
  schema: ({ leastEvidence, mayWithdraw, ...style }) =>
    z.object({
      position: words(style.roomy ? 'your argument, in up to three paragraphs' : 'your argument, in one paragraph'),
      evidence: evidenceList(style, leastEvidence, 4),
      ...(mayWithdraw && { withdrawn }),
      assumptions: list(words('what you take for granted'), 0, 3),
      confidence,
    }) as z.ZodType<Case>,
};

export interface Floor {
  brief: Briefing;
  /** The earlier rounds, or a summary of them. */
  earlier: string;
  /** What this round is about: the judge's question, a reviewer's comment, or fixed wording. */
  focus?: string | Wording;
  /** How often this round has been reset. */
  resets?: number;
  needsEvidence?: boolean;
}

/** `citations` are all that either side has made so far. */
function argue(side: Side, floor: Floor, citations: Citation[], proposal?: Turn<Case>): Task<Case> {
  const { brief, earlier, focus, resets = 0, needsEvidence = false } = floor;
  const disputed = [typeof focus === 'string' ? focus : '', proposal?.content.position ?? earlier.slice(-1000)].join(
    ' ',
  );
  const interests = side === 'proposer' ? 'benefit advantage growth success' : 'risk cost failure problem';
  const checked = isNumbered(brief) ? citations : [];
  const answered = checked.filter(({ turn }) => turn === proposal?.key);
  const mayWithdraw = checked.some(({ seat }) => seat === side);
  return structuredTask(
    caseReply,
    { leastEvidence: needsEvidence ? 1 : 0, mayWithdraw, ...styleOf(brief) },
    {
      about: resets > 0 ? `reset ${resets}` : undefined,
      looksUp: true,
      compose(say) {
        const { system, user } = opening(brief, say, { who: side === 'proposer' ? PROPOSER : OPPONENT, interests });
        return {
          system,
          user: [
            ...user,
            earlier && block('earlier_rounds', earlier),
            proposal && block('case', speechText(brief, proposal), 'proposer'),
            claimsBlock('evidence', answered, 'proposer'),
            unseenBlock(brief, checked.toReversed()),
            passages(brief, disputed, 0.2),
            failuresBlock(checked, side),
            focus && block('question_for_this_round', typeof focus === 'string' ? focus : say(focus)),
            resets > 0 && say(NO_ATTACKS),
            `Make your case as the ${side}.`,
          ],
        };
      },
    },
  );
}

export const propose = (floor: Floor, citations: Citation[]): Task<Case> => argue('proposer', floor, citations);
export const oppose = (floor: Floor, citations: Citation[], proposal: Turn<Case>): Task<Case> =>
  argue('opponent', floor, citations, proposal);
