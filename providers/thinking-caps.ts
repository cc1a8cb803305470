import type { FaultKind } from '../domain/models/call';
import type { PartialReply } from './replies/partial-reply';

const MAX_CAP = 32_000;
const GROWTH = 4;

/** Most models count their thinking against the token cap. This learns the least cap that leaves each room to answer. */
export class ThinkingCaps {
  private readonly needed = new Map<string, number>();
  private readonly ceilings = new Map<string, number>();

  of(model: string): number {
    return Math.min(this.needed.get(model) ?? 0, this.ceilings.get(model) ?? MAX_CAP);
  }

  /** The model takes no cap that high. */
  refused(model: string, cap: number): void {
    this.ceilings.set(model, cap >> 1);
  }

  /** `cap` is the one that was sent, and `fault` is how the reply failed, if it did. */
  learn(
    model: string,
    { tokens, reasoning }: Pick<PartialReply, 'tokens' | 'reasoning'>,
    cap: number,
    fault?: FaultKind,
  ): void {
    const thought = tokens.reasoning ?? Math.ceil(reasoning.length / 4);
    // Groq reports a cut as an error, with no counts to show what took the room.
    const crowdedOut = fault === 'thought_too_long' || (fault === 'cut_off' && tokens.output === null);
    // Thinking that never ends is a loop, which more room only makes dearer.
    if (crowdedOut && cap > MAX_CAP / 2) return void this.needed.delete(model);
    // The next question may take more thought than this one.
    const needed = crowdedOut ? GROWTH * cap : thought > cap / 2 ? cap + thought : 0;
    if (needed > this.of(model)) this.needed.set(model, needed);
  }
}
