// A pre-mortem: suppose that the plan has failed, find the causes, and then prevent the worst of them.
import { block, briefBlock, defineProtocol } from 'moot/protocol';
import { z } from 'zod';

const WITNESSES: Record<string, string> = {
  treasurer: 'the money',
  engineer: 'the operations and technology',
  customer: 'the customers and the market',
};

const Cause = z.object({
  cause: z.string().describe('what went wrong, in two sentences'),
  early_sign: z.string().describe('what we could have seen in the first months'),
  likelihood: z.int().min(1).max(5),
  damage: z.int().min(1).max(5),
});

export default defineProtocol({
  name: 'premortem',
  description: 'three witnesses explain a failure, a planner prevents it',
  seats: [...Object.keys(WITNESSES), 'planner'],
  cites: true,

  async run(debate) {
    const brief = briefBlock(debate.brief);
    const prompt = (seat: string): string =>
      `${brief}\n\nWe went ahead, and a year later it had failed. You know ${WITNESSES[seat]}. What was the cause?`;
    const replies = await debate.askAll(Object.keys(WITNESSES), prompt, Cause, { cite: true, quorum: 2 });

    const causes = replies
      .map(({ reply }) => reply)
      .sort((a, b) => b.likelihood * b.damage - a.likelihood * a.damage)
      .map(({ cause, early_sign, likelihood, damage, evidence }, index) => {
        const unproven = evidence.some(({ verdict }) => verdict !== 'verified');
        const standing = `Likelihood ${likelihood}/5, damage ${damage}/5${unproven ? '; some evidence failed its check' : ''}`;
        return `${index + 1}. ${cause} *${standing}.* Early sign: ${early_sign}`;
      })
      .join('\n');

    const request = 'Say how to prevent each cause: who does what, and by when. Then say whether to go ahead.';
    const plan = await debate.say('planner', `${brief}\n\n${block('causes', causes)}\n\n${request}`, { round: 2 });
    return { answer: `### Why it failed\n\n${causes}\n\n### What to do now\n\n${plan}` };
  },
});
