import type { Tokens } from '../../domain/models/call';
import { Failure } from '../errors/failure';
import type { CallFragment } from './tool-calls';

const MAX_CHARACTERS = 1_000_000;

/** A reply as it arrives, before anything has judged it. */
export interface PartialReply {
  content: string;
  reasoning: string;
  refusal: string;
  calls: CallFragment[];
  /** Fields of the message that the provider wants back with its tool calls. */
  echo: Record<string, unknown>;
  characters: number;
  /** Absent until the provider says why the reply ended. */
  finish?: string;
  tokens: Tokens;
}

export const emptyReply = (): PartialReply => ({
  content: '',
  reasoning: '',
  refusal: '',
  calls: [],
  echo: {},
  characters: 0,
  tokens: { input: null, output: null },
});

/** Counts a piece against the limit on a reply's size. */
export function requireRoom(draft: PartialReply, piece: string): void {
  draft.characters += piece.length;
  if (draft.characters > MAX_CHARACTERS) {
    throw new Failure('bad_response', `The reply passed the limit of ${MAX_CHARACTERS} characters.`);
  }
}

/** Adds a piece, and says whether it was progress: blanks are not. */
export function extend(draft: PartialReply, content = '', reasoning = '', refusal = ''): boolean {
  const piece = content + reasoning + refusal;
  requireRoom(draft, piece);
  draft.content += content;
  draft.reasoning += reasoning;
  draft.refusal += refusal;
  return /\S/.test(piece);
}
