import type { Archive } from '../../archive/archive';
import type { Verification } from '../../archive/verify/report';
import { applyEvent, openRecord } from '../../domain/debate/fold';
import { isOpen, type DebateRecord } from '../../domain/debate/record';
import { InputError, messageOf, MootError } from '../../domain/errors';
import type { Snapshot } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import { parseInput } from '../../domain/text/problems';
import { checkRendering } from '../../workflows/protocols/own/checks';
import { recordSchema } from '../../workflows/protocols/schemas';
import { createInspector } from './findings';
import { verifyTrail } from './verify';

/** An exported trail, as far as a rendering needs an archive. */
export interface Trail extends Pick<Archive, 'head' | 'snapshot'> {
  /** If the trail fails verification, its first warning says so. */
  record: DebateRecord;
  verification: Verification;
}

export function describeFailure({ problems: [first], problem_count }: Verification): string {
  const more = problem_count > 1 ? `, and ${problem_count - 1} more` : '';
  return `This trail FAILED verification (${oneLine(`${first?.where}: ${first?.problem}`, 300)}${more}).`;
}

/** Anyone can write a trail whose hashes hold, so its record is checked like any input. */
function faultOf(record: DebateRecord): string | undefined {
  try {
    parseInput(recordSchema, record, 'Its record is malformed');
    if (record.rendering) checkRendering(record.rendering);
    return undefined;
  } catch (error) {
    return oneLine(messageOf(error), 300);
  }
}

/** Verifies an export and folds its record, in one pass over the same bytes. It needs nothing but the file. */
export async function openTrail(path: string): Promise<Trail> {
  const snapshots = new Map<string, Snapshot>();
  let folded: DebateRecord | undefined;
  const verification = await verifyTrail(path, {}, (tally) => {
    const inspect = createInspector(tally);
    return (event, sources) => {
      if (event.type === 'started') folded ??= openRecord(event, event.at);
      else if (folded && event.type !== 'seal') folded = applyEvent(folded, event);
      if (event.type === 'started' || event.type === 'sources_added')
        for (const { snapshot } of sources) snapshots.set(snapshot.hash, snapshot);
      return inspect(event, sources);
    };
  });

  const [first] = verification.problems;
  if (first?.where === 'line 1') throw new InputError(`Cannot open ${path}: ${first.problem}.`);
  const fault = folded ? faultOf(folded) : 'It has no start.';
  if (!folded || fault)
    throw new MootError(`${path} holds no debate that can be shown. ${first ? describeFailure(verification) : fault}`);

  const { status, warnings } = folded;
  const cautions = [
    first && `${describeFailure(verification)} Nothing in it can be relied on.`,
    !first && isOpen(status) && 'This trail was exported before the debate ended, and has no final seal.',
  ].filter((caution) => typeof caution === 'string');
  // A hash at the foot of a page would vouch for it.
  const hash = verification.ok ? (verification.head ?? '') : '';
  return {
    record: { ...folded, warnings: [...cautions, ...warnings] },
    verification,
    head: async () => ({ next_seq: 0, status, run_id: '', hash, file: true }),
    snapshot: async (wanted) => snapshots.get(wanted),
  };
}
