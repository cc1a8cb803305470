import { z } from 'zod';
import { parseJson } from '../../domain/text/json';
import { GENESIS, type Entry } from '../chain';
import type { Report } from './report';
import { sha256 } from '../../disk/sha256';

export const signatureSchema = z.strictObject({ key: z.string(), value: z.string() });

const entrySchema = z.object({
  debate: z.string().nullable(),
  n: z.int(),
  prev: z.string(),
  event: z.object({ type: z.string() }),
  missing: z.array(z.string()).optional(),
  signature: signatureSchema.optional(),
});

/** Follows a hash chain. After a broken link it continues from that entry, so that each break is reported once. */
export class LinkCheck<Event extends { type: string }> {
  length = 0;
  head = GENESIS;

  constructor(
    private readonly report: Report,
    private readonly isSigned: (event: Event) => boolean,
  ) {}

  add(json: string, hash: string, fail: (problem: string) => void): Entry<Event> | undefined {
    const { length, head } = this;
    const value = parseJson(json);
    const entry = entrySchema.safeParse(value).success ? (value as Entry<Event>) : undefined;
    const intact = sha256(json) === hash;
    [this.length, this.head] = [(entry && intact ? entry.n : length) + 1, hash];

    if (!intact) fail('it has been changed: its content does not match its hash');
    else if (!entry) fail('it is not an entry');
    else if (entry.n !== length)
      fail(`entry ${length} is due, and this is entry ${entry.n}: one was dropped, added or moved`);
    else if (entry.prev !== head) fail('it does not follow from the entry before it: one of the two was written again');
    if (entry && intact && (entry.signature || this.isSigned(entry.event))) {
      const { signature, ...signed } = entry;
      const problem = this.report.signatureProblem(JSON.stringify(signed), signature);
      if (problem) fail(problem);
    }
    return entry;
  }
}
