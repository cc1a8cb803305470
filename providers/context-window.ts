import { estimateTokens, type Message } from '../domain/models/call';
import type { PartialReply } from './replies/partial-reply';
import { Failure } from './errors/failure';
import { textOf } from './replies/tool-calls';

const joined = (messages: Message[]): string => messages.map(textOf).join('\n');

/** Errs high, so a prompt within the window by this count needs no further care. */
export const promptTokensAtMost = (messages: Message[]): number => estimateTokens(joined(messages));

/** Errs low: six ASCII characters a token, and four of any other. Between the two counts, the server decides. */
export function fewestTokens(messages: Message[]): number {
  const text = joined(messages).replace(/\s+/g, ' ');
  const wide = text.replace(/\p{ASCII}+/gu, '').length;
  return Math.floor((text.length - wide) / 6 + wide / 4);
}

export function requireFit(messages: Message[], window: number | undefined): void {
  if (window === undefined || promptTokensAtMost(messages) <= window) return;
  const fewest = fewestTokens(messages);
  if (fewest <= window) return;
  throw new Failure('too_large', `The prompt has over ${fewest} tokens, and the context window is ${window}.`, {
    free: true,
  });
}

/** Whether the server's own count shows that it cut the prompt: it read a full window, or far less than was sent. */
export function wasCut(messages: Message[], { tokens: { input } }: PartialReply, window: number): boolean {
  if (input === null) return false;
  return input === window || (promptTokensAtMost(messages) > window && input < fewestTokens(messages));
}

/** For a server that makes room unasked, by dropping whole earlier messages or by sliding its window while it writes. */
export function mayHaveMadeRoom(
  messages: Message[],
  { tokens: { input, output } }: PartialReply,
  window: number,
): boolean {
  const mayOverflow = promptTokensAtMost(messages) > window;
  if (input === null) return mayOverflow;
  const droppable = messages.slice(0, -1).filter(({ role }) => role !== 'system');
  return (
    input + (output ?? 0) > window ||
    (mayOverflow && droppable.some(({ content }) => input + estimateTokens(content) > window))
  );
}
