import { z } from 'zod';
import type { Brief } from '../../../../domain/debate/brief';
import type { Evidence } from '../../../../domain/evidence/citation';
import type { Turn } from '../../../../domain/debate/record';
import type { Side } from '../seats';
import { block, briefBlock, EVIDENCE_RULES, linesOf, passages } from '../../../../prompts/blocks';
import { confidence, evidenceFrom, list, sourceNames, words } from '../../../../prompts/fields';
import { structuredTask, type ReplyType, type Task, type Wording } from '../../../../prompts/task';

export interface Case {
  position: string;
  evidence: Evidence[];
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

export const caseReply: ReplyType<{ leastEvidence: number; sources: string[] }, Case> = {
  name: 'case',
  schema: ({ leastEvidence, sources }) =>
    z.object({
      position: words('your argument, in one paragraph'),
      evidence: list(evidenceFrom(sources), leastEvidence, 4),
      assumptions: list(words('what you take for granted'), 0, 3),
      confidence,
    }),
};

export interface Floor {
  brief: Brief;
  /** The earlier rounds, or a summary of them. */
  earlier: string;
  /** What this round is about: the judge's question, a reviewer's comment, or fixed wording. */
  focus?: string | Wording;
  /** How often this round has been reset. */
  resets?: number;
  needsEvidence?: boolean;
}

function argue(side: Side, floor: Floor, proposal?: Turn<Case>): Task<Case> {
  const { brief, earlier, focus, resets = 0, needsEvidence = false } = floor;
  const disputed = [typeof focus === 'string' ? focus : '', proposal?.content.position ?? earlier.slice(-1000)].join(
    ' ',
  );
  const interests = side === 'proposer' ? 'benefit advantage growth success' : 'risk cost failure problem';
  return structuredTask(
    caseReply,
    { leastEvidence: needsEvidence ? 1 : 0, sources: sourceNames(brief) },
    {
      about: resets > 0 ? `reset ${resets}` : undefined,
      compose: (say) => ({
        system: `${say(side === 'proposer' ? PROPOSER : OPPONENT)}\n${say(EVIDENCE_RULES)}`,
        user: [
          briefBlock(brief),
          passages(brief, `${interests} ${brief.question}`, 0.8),
          earlier && block('earlier_rounds', earlier),
          proposal && block('case', linesOf(proposal.content), 'proposer'),
          passages(brief, disputed, 0.2),
          focus && block('question_for_this_round', typeof focus === 'string' ? focus : say(focus)),
          resets > 0 && say(NO_ATTACKS),
          `Make your case as the ${side}.`,
        ],
      }),
    },
  );
}

export const propose = (floor: Floor): Task<Case> => argue('proposer', floor);
export const oppose = (floor: Floor, proposal: Turn<Case>): Task<Case> => argue('opponent', floor, proposal);
