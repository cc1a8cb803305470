import { z } from 'zod';
import type { Brief } from '../domain/debate/brief';
import { briefBlock } from './blocks';
import { words } from './fields';
import { structuredTask, type ReplyType, type Task, type Wording } from './task';

export const ROUTING: Wording = {
  name: 'routing',
  text: `Sort the work that this brief calls for. Do not answer it.
structured: a plan, a schedule or a checklist, where following instructions matters most.
open_ended: strategy or judgement, with no settled method.
fact_heavy: figures, rules or documents, where getting facts right matters most.`,
};

const reply = z.object({
  reason: words('one short sentence'),
  work: z.enum(['structured', 'open_ended', 'fact_heavy']),
});

export const routingReply: ReplyType<null, z.infer<typeof reply>> = { name: 'routing', schema: () => reply };

export function classifyWork(brief: Brief): Task<z.infer<typeof reply>> {
  return structuredTask(routingReply, null, {
    compose: (say) => ({
      system: say(ROUTING),
      user: [briefBlock(brief), `It comes with ${brief.sources.length} source documents.`],
    }),
  });
}
