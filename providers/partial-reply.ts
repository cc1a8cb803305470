import type { Tokens } from '../domain/models/call';
import { Failure } from './failure';

const MAX_CHARACTERS = 1_000_000;

/** A reply as it arrives, before anything has judged it. */
export interface PartialReply {
  content: string;
  reasoning: string;
  refusal: string;
  /** Absent until the provider says why the reply ended. */
  finish?: string;
  tokens: Tokens;
}

export const emptyReply = (): PartialReply => ({
  content: '',
  reasoning: '',
  refusal: '',
  tokens: { input: null, output: null },
});

/** Adds a piece, and says whether it was progress: blanks are not. */
export function extend(draft: PartialReply, content = '', reasoning = '', refusal = ''): boolean {
  const piece = content + reasoning + refusal;
  if (draft.content.length + draft.reasoning.length + draft.refusal.length + piece.length > MAX_CHARACTERS) {
    throw new Failure('bad_response', `The reply passed the limit of ${MAX_CHARACTERS} characters.`);
  }
  draft.content += content;
  draft.reasoning += reasoning;
  draft.refusal += refusal;
  return /\S/.test(piece);
}
