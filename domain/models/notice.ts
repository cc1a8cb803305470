import { z } from 'zod';
import { oneLine } from '../text/printable';
import { describeFault, type Fault } from './call';

/** What failed, why, and what to do. Each fault is kept whole with its call. */
export const noticeSchema = z.object({ what: z.string(), why: z.string(), mend: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

export type ModelFault = [model: string, fault: Fault];

const MAX_MODELS = 3;
const MAX_MENDS = 2;
const MAX_WORDS_LENGTH = 160;

/** A validator's findings are for the model, and a provider may write a page. */
const briefly = (fault: Fault): Fault => ({
  ...fault,
  message:
    fault.kind === 'unreadable'
      ? 'The reply did not have the form that was asked for.'
      : oneLine(fault.message, MAX_WORDS_LENGTH),
});

export const summarizeFault = (model: string, fault: Fault): string => describeFault(model, briefly(fault));

export function noticeOf(what: string, faults: ModelFault[]): Notice {
  const models = [...new Map(faults)];
  const reasons = models.slice(0, MAX_MODELS).map(([model, fault], nth) => {
    const repeats = nth > 0 && briefly(fault).message === briefly((models[nth - 1] as ModelFault)[1]).message;
    return repeats ? describeFault(model, { ...fault, message: 'the same' }) : summarizeFault(model, fault);
  });
  if (models.length > MAX_MODELS) reasons.push(`${models.length - MAX_MODELS} more failed.`);
  const mends = models.filter(([, { kind }], nth) => models.findIndex(([, other]) => other.kind === kind) === nth);
  return {
    what,
    why: reasons.join(' '),
    mend: mends
      .slice(0, MAX_MENDS)
      .map(([, { mend }]) => mend)
      .join(' '),
  };
}
