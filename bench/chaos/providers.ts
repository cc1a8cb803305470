import { FAULTS, type FaultName, type ModelServer, type SeenRequest } from '../../test/support/model-server';
import { panelReply, subjectOf } from '../../test/support/panel';
import type { Dice } from './dice';
import { roomReply } from '../../test/support/room';

const FAILING_SHARE = 0.05;
const DELAY_MS = [100, 1500] as const;

/** A request as the scripted server saw it. */
export interface Served {
  subject: string | undefined;
  /** The model and the messages. */
  prompt: string;
  at: number;
  endedAt: number;
  fault: FaultName | undefined;
}

export const promptOf = (model: string, messages: { content: string }[]): string =>
  JSON.stringify([model, messages.map(({ content }) => content)]);

/** First-choice models fail in every way there is. Their fallbacks never do, so no debate has a reason to fail. */
export class FailingProviders {
  /** While set, every first-choice model fails so. */
  outage: FaultName | undefined;
  private readonly faults = new Map<SeenRequest, FaultName | undefined>();
  private readonly counts = new Map<string, number>();

  constructor(models: ModelServer, dice: Dice) {
    models.script = (request) => {
      const seat = `${subjectOf(request.text)} ${request.model}`;
      this.counts.set(seat, (this.counts.get(seat) ?? 0) + 1);
      const name = `${seat} ${this.counts.get(seat)}`;
      const luck = dice.chance(FAILING_SHARE, `fails ${name}`) ? dice.pick(FAULTS, `fault ${name}`) : undefined;
      const fault = request.model.endsWith('.spare') ? undefined : (this.outage ?? luck);
      this.faults.set(request, fault);
      return {
        ...(roomReply(request) ?? panelReply(request)),
        fault,
        delayMs: dice.between(...DELAY_MS, `delay ${name}`),
      };
    };
  }

  log(): Served[] {
    return [...this.faults].map(([{ text, model, messages, at, endedAt = Date.now() }, fault]) => ({
      subject: subjectOf(text),
      prompt: promptOf(model, messages),
      at,
      endedAt,
      fault,
    }));
  }
}
