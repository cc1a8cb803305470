import { choicesOf } from '../../domain/debate/conclusion';
import { ConflictError, InputError, NotFoundError } from '../../domain/errors';
import { parseInput } from '../../domain/text/problems';
import { isOpen, outcomeSchema, type Outcome } from '../../domain/debate/record';
import type { Archive } from '../../archive/archive';
import { currentUser } from '../user';

export type OutcomeInput = Pick<Outcome, 'result'> & Partial<Omit<Outcome, 'at'>>;

/** Records what really happened. A later outcome takes its place in the record, and the trail keeps both. */
export async function recordOutcome(
  archive: Archive,
  id: string,
  input: OutcomeInput,
): Promise<Outcome & { id: string }> {
  const { note = '', risks = [], golden = false, recorded_by = currentUser(), ...rest } = input;
  const at = new Date().toISOString();
  const outcome = parseInput(outcomeSchema, { ...rest, note, risks, golden, recorded_by, at }, 'the outcome');
  const record = await archive.record(id);
  if (!record) throw new NotFoundError(`The archive has no record of ${id}.`);

  if (golden && !isOpen(record.status) && record.status !== 'completed') {
    throw new ConflictError(`Only a completed debate can be a golden, and ${id} is ${record.status}.`);
  }
  if (outcome.right_option !== undefined) {
    const [wanted, options] = [outcome.right_option.trim().toLowerCase(), choicesOf(record)];
    outcome.right_option = options.find((option) => option.toLowerCase() === wanted);
    if (!outcome.right_option)
      throw new InputError(`The right option must be one of the debate's: ${options.join('; ')}.`);
  }
  await archive.addOutcome(id, outcome);
  return { id, ...outcome };
}
