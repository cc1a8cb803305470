import type { Span } from '../domain/evidence/source';
import type { Message } from '../domain/models/call';
import type { PromptMessage } from '../domain/models/prompt';
import { renderPassages } from './render';

/**
 * How passages are written out. A call is archived some time after it is made, perhaps by a later build, so a change
 * to the rendering takes a new number, and the old rendering stays for the calls that name it.
 */
export const PASSAGES_VERSION = 1;

/** The messages as a model gets them. `passages` holds the spans for each lookup, in order. */
export function fillPrompt(template: PromptMessage[], passages: Span[][], textOf: (hash: string) => string): Message[] {
  const remaining = [...passages];
  return template.map(({ role, parts }) => ({
    role,
    content: parts
      .map((part) => (typeof part === 'string' ? part : renderPassages(remaining.shift() ?? [], textOf)))
      .filter(Boolean)
      .join('\n\n'),
  }));
}
