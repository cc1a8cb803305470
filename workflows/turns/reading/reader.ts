import type { ReadingPlan } from '../../../activities/reading/plan';
import { OUTSIDE_ROUNDS } from '../../../domain/debate/rounds';
import { halve, type Ranges } from '../../../domain/evidence/ranges';
import type { Excerpt } from '../../../domain/models/prompt';
import { readPart, type StoredReply } from '../../../prompts/reading';
import type { Debate } from '../debate';
import { Concluded, SeatUnfilled, together, Unaffordable } from '../endings';

/** The provider's own queue holds back what it cannot take. */
const MAX_AT_ONCE = 64;
const MAX_HALVINGS = 2;
/** In all, so that a reader that is always cut off cannot fill the history. */
const MAX_HALVED = 100;
/** After so many parts in a row have failed, the reader is taken to be down. */
const MAX_FAILURES = 100;

export interface Reading {
  read: StoredReply[];
  failed: { ranges: Ranges; reason: string }[];
  /** Some parts were left because the budget had no room. */
  overBudget: boolean;
}

/** Has the reader go through the parts, many at once and in their order. None is passed over in silence. */
export async function readParts(debate: Debate, { parts, isShort = false }: ReadingPlan): Promise<Reading> {
  const reading: Reading = { read: [], failed: [], overBudget: false };
  let [failures, halved] = [0, 0];

  async function read(part: Excerpt, halvings: number): Promise<void> {
    try {
      const { content } = await debate.ask('reader', OUTSIDE_ROUNDS, readPart(debate.brief, part, isShort), {
        optional: 'spare',
      });
      reading.read.push(content);
      failures = 0;
    } catch (error) {
      if (error instanceof Unaffordable || error instanceof Concluded) reading.overBudget = true;
      else if (error instanceof SeatUnfilled) await recover(part, halvings, error);
      else throw error;
    }
  }

  async function recover(
    { ranges, tokens }: Excerpt,
    halvings: number,
    { faults, notice }: SeatUnfilled,
  ): Promise<void> {
    const tooLong = faults.some(([, { kind }]) => kind === 'too_large' || kind === 'cut_off');
    const halves = tooLong && halvings < MAX_HALVINGS && halved++ < MAX_HALVED ? halve(ranges) : [];
    // Half of the sentences may have most of the words, so each half is sized like the whole.
    await together(halves.map((half) => read({ ranges: half, tokens }, halvings + 1)));
    if (halves.length > 0) return;
    failures += 1;
    reading.failed.push({ ranges, reason: `no model could read it. ${notice.why}` });
  }

  const waiting = [...parts];
  async function work(): Promise<void> {
    for (let part = waiting.shift(); part; part = waiting.shift()) {
      if (failures < MAX_FAILURES) await read(part, 0);
      else reading.failed.push({ ranges: part.ranges, reason: 'the reader had stopped answering.' });
    }
  }

  await together(Array.from({ length: Math.min(MAX_AT_ONCE, parts.length) }, work));
  return reading;
}
