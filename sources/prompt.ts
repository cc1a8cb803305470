import type { Message } from '../domain/models/call';
import { MootError } from '../domain/errors';
import type { DebateEvent } from '../domain/debate/events';
import type { PromptMessage } from '../domain/models/prompt';
import type { Snapshot, Span } from '../domain/evidence/source';
import { renderPassages } from './render';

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

/** History holds a prompt's passages by reference. The archive holds the prompt word for word. */
export async function withPromptsAsSent(
  events: DebateEvent[],
  snapshotOf: (hash: string) => Promise<Snapshot | undefined>,
): Promise<DebateEvent[]> {
  const texts = new Map<string, string>();
  for (const { hash, source } of events.flatMap((event) => (event.type === 'call' ? event.call.shown : []))) {
    const text = texts.get(hash) ?? (await snapshotOf(hash))?.text;
    if (text === undefined) throw new MootError(`The archive has no snapshot of ${source}.`);
    texts.set(hash, text);
  }
  return events.map((event) => {
    if (event.type !== 'call' || 'messages' in event.prompt) return event;
    const messages = fillPrompt(event.prompt.template, event.prompt.passages, (hash) => texts.get(hash) ?? '');
    return { ...event, prompt: { messages } };
  });
}
