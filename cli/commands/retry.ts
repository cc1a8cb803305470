import { retryDebate } from '../../client/debates/start';
import { seatingOf, type SeatingFlags } from '../flags';
import { afterStart, checkOutput } from '../result';
import { withSession } from '../session';

export async function retry(given: string, flags: SeatingFlags): Promise<void> {
  checkOutput(flags);
  await withSession(flags, async (session) => {
    const id = await session.resolveId(given);
    const from = (await session.archive.head(id))?.next_seq;
    await afterStart(session, await retryDebate(session, id, seatingOf(flags)), flags, from);
  });
}
