import { CancellationScope, patched } from '@temporalio/workflow';
import type { PromptMessage } from '../../domain/models/prompt';
import { activities } from '../runtime/activities';

/** A workflow task's commands share one message of 4 MB, and a round may start dozens of calls. */
const MAX_INLINE_CHARACTERS = 32_000;
const LONG_CHARACTERS = 2000;
/** Temporal terminates a workflow that sends a payload of over 2 MB. */
const MAX_PAYLOAD_BYTES = 1_500_000;
/** Each reader has its own label for a block, so the tags stay and only what is between them is stored. */
const BLOCK = /^(<[^\n]*>\n)([^]*)\n<\/\w+>$/;

interface Cut {
  message: number;
  part: number;
  at: number;
  text: string;
}

/** To count bytes is slow in the sandbox, so it is done only near the limit. JSON takes up to six for a character. */
function fits(texts: string[]): boolean {
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  return (
    6 * characters <= MAX_PAYLOAD_BYTES || new TextEncoder().encode(JSON.stringify(texts)).length <= MAX_PAYLOAD_BYTES
  );
}

/** The texts to take out of a prompt. None for a prompt of a usual size, which stays readable in history. */
export function cutsOf(messages: PromptMessage[]): Cut[] {
  const cuts = messages.flatMap(({ parts }, message) =>
    parts.flatMap((given, part) => {
      if (typeof given !== 'string' || given.length < LONG_CHARACTERS) return [];
      const [, tag = '', text = given] = BLOCK.exec(given) ?? [];
      return fits([text]) ? [{ message, part, at: tag.length, text }] : [];
    }),
  );
  const characters = cuts.reduce((sum, { text }) => sum + text.length, 0);
  // Procedure 1 sends every prompt whole.
  return characters > MAX_INLINE_CHARACTERS && patched('long-texts') ? cuts : [];
}

/** Whether what stays of a prompt can be an activity's input. */
export function fitsPayload(messages: PromptMessage[], cuts: Cut[]): boolean {
  const staying = messages.flatMap(({ parts }, message) =>
    parts.filter((_, part) => !cuts.some((cut) => cut.message === message && cut.part === part)),
  );
  return fits(staying.filter((part) => typeof part === 'string'));
}

/** Puts each long text in the archive once, however many prompts hold it, and leaves its hash in their place. */
export class LongTexts {
  private readonly hashes = new Map<string, Promise<string>>();
  private latest: Promise<unknown> = Promise.resolve();

  async byReference(messages: PromptMessage[], cuts: Cut[]): Promise<PromptMessage[]> {
    const hashes = await Promise.all(cuts.map(({ text }) => this.store(text)));
    const stored = cuts.map((cut, nth) => ({ ...cut, hash: hashes[nth] as string }));
    return messages.map((message, nth) => {
      const own = stored.filter((cut) => cut.message === nth);
      const parts = [...message.parts];
      for (const { part, at, text } of own) {
        const whole = parts[part] as string;
        parts[part] = whole.slice(0, at) + whole.slice(at + text.length);
      }
      return { ...message, parts, stored: own.map(({ part, at, hash }) => ({ part, at, hash })) };
    });
  }

  /** One at a time, to keep within the message. Other calls wait for the same text, so none may cancel it. */
  private store(text: string): Promise<string> {
    const known = this.hashes.get(text);
    if (known) return known;
    const hash = CancellationScope.nonCancellable(() => this.latest.then(() => activities.storeText(text)));
    this.hashes.set(text, hash);
    this.latest = hash;
    return hash;
  }
}
