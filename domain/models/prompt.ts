import type { Message } from './call';

/** A place in a prompt for source passages. The worker fills it, so that the passages stay out of history. */
export interface Lookup {
  /** What to search the sources for. */
  query: string;
  /** This lookup's part of the room that the turn has for passages, from 0 to 1. */
  share: number;
}

export interface PromptMessage {
  role: Message['role'];
  /** Joined by blank lines. */
  parts: (string | Lookup)[];
}
