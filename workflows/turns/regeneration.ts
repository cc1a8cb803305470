import type { Fault } from '../../domain/models/call';
import { isChosen, partsOf } from '../../domain/models/prompt';
import type { Request } from './call';

export const MAX_REGENERATIONS = 2;

const MAX_OUTPUT_TOKENS = 32_000;
const MIN_PASSAGE_TOKENS = 200;

interface Failure {
  fault: Fault;
  /** The model spent tokens on reasoning. */
  reasoned: boolean;
  /** How often this model has been asked again already. */
  regenerations: number;
  /** The round's cap, which more room may not pass. */
  maxTokens?: number;
}

/** How to ask the same model again after a broken reply. Undefined when nothing would help. */
export function askAgain(request: Request, first: Request, failure: Failure): Request | undefined {
  const { fault, reasoned, regenerations, maxTokens = Infinity } = failure;
  const withRoom = (from: Request, factor: number): Request | undefined => {
    const now = request.options.max_tokens;
    const max_tokens = Math.min(now * factor, Math.max(now, MAX_OUTPUT_TOKENS), maxTokens);
    return max_tokens > now ? { ...from, options: { ...from.options, max_tokens } } : undefined;
  };
  const withNote = (note: string): Request => {
    const last = first.messages.length - 1;
    const messages = first.messages.map((message, index) =>
      index === last ? { ...message, parts: [...message.parts, note] } : message,
    );
    return { ...request, messages };
  };

  switch (fault.kind) {
    case 'unreadable':
      return withNote(
        `Your last reply was not valid: ${fault.message}\nAnswer again, in full and with the keys above.`,
      );
    case 'thought_too_long':
      return withRoom(request, 4);
    case 'cut_off': {
      // A tool call is short. A model that talks on in its place would only talk longer.
      if (request.tools && !reasoned) return undefined;
      // A free-text prompt is the user's own, so nothing is added to it.
      if (reasoned || !request.reply) return withRoom(request, reasoned ? 4 : 2);
      const shorter = withNote('Your last reply ran out of room. Answer again with fewer items and shorter sentences.');
      return regenerations === 0 ? shorter : withRoom(shorter, 2);
    }
    case 'looping':
    case 'empty':
      return { ...request, unconstrained: regenerations > 0 };
    case 'too_large': {
      const hasPassages = partsOf(request.messages).some(isChosen);
      const passageTokens = Math.floor(request.passageTokens / 3);
      return hasPassages && passageTokens >= MIN_PASSAGE_TOKENS ? { ...request, passageTokens } : undefined;
    }
    default:
      return undefined;
  }
}
