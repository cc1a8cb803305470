// A prompt's places for source text. The worker fills them, so that the text stays out of history.
import type { Ranges } from '../evidence/ranges';
import type { Message } from './call';

/** The best passages for a query. */
export interface Passages {
  query: string;
  /** Its part of the room that the turn has for passages, from 0 to 1. */
  share: number;
}

/** What every seat is shown of the sources: their list, and their whole text or the case file. */
export interface Dossier {
  snapshot: string;
  tokens: number;
  whole: boolean;
  /** For a model that turns out to have no room for it, which gets the best passages instead. */
  query: string;
}

/** Exactly these sentences. */
export interface Excerpt {
  ranges: Ranges;
  tokens: number;
}

export type Part = string | Passages | Dossier | Excerpt;

export interface PromptMessage extends Omit<Message, 'content'> {
  /** Joined by blank lines. */
  parts: Part[];
  /** Snapshots of long texts that were taken out of `parts`, and the offset at which each goes back. */
  stored?: { part: number; at: number; hash: string }[];
}

export const isExcerpt = (part: Part): part is Excerpt => typeof part !== 'string' && 'ranges' in part;
export const isDossier = (part: Part): part is Dossier => typeof part !== 'string' && 'snapshot' in part;
/** The worker chooses its text, and can make it smaller. */
export const isChosen = (part: Part): part is Passages | Dossier => typeof part !== 'string' && 'query' in part;

export function partsOf(messages: PromptMessage[]): Part[] {
  return messages.flatMap(({ parts }) => parts);
}
