import type { Citation } from '../domain/evidence/citation';
import { block } from './blocks';
import type { Task, Wording } from './task';

export const SOLO: Wording = {
  name: 'solo',
  text: `You are the panel's only member: a careful analyst, on no side. Go through the sources for the facts that should decide the brief: terms that are easy to overlook, totals that no document states, places where documents disagree, terms that were later changed, and documents that should be there and are not. You will have several passes. In each, give as evidence only what your earlier notes lack, and mend any note that failed its check.`,
};

export const ONE_CALL: Wording = {
  name: 'one_call',
  text: `You are a careful analyst, and write a decision memo for a board with two minutes to read it. Go through the sources for the facts that should decide the brief: terms that are easy to overlook, totals, places where documents disagree, terms that were later changed, and documents that are missing. Recommend one option and say why, with the figures that decide it. Name the main danger in the summary, with its size.`,
};

/** The task with the claims of earlier passes, which go before the description of the reply. */
export function withNotes<Reply>(task: Task<Reply>, citations: Citation[]): Task<Reply> {
  if (citations.length === 0) return task;
  const notes = [...new Set(citations.map(({ verdict, claim }) => `${verdict}: ${claim}`))];
  return {
    ...task,
    compose(say) {
      const messages = task.compose(say);
      messages.at(-1)?.parts.splice(-1, 0, block('your_notes', notes.join('\n')));
      return messages;
    },
  };
}
