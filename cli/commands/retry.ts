import { resolveId } from '../../client/debates/ids';
import { retryDebate } from '../../client/debates/start';
import { seatingOf, type SeatingFlags } from '../flags';
import { say } from '../output';
import { startAndFollow } from '../follow';
import { checkOutput } from '../result';
import { withStores } from '../stores';

export async function retry(given: string, flags: SeatingFlags): Promise<void> {
  checkOutput(flags);
  await withStores(flags, async (stores, project) => {
    const id = await resolveId(stores, given);
    const from = (await stores.archive.head(id))?.next_seq;
    await startAndFollow(
      stores,
      project,
      flags,
      (onLaunch) => retryDebate(stores, project, say, id, seatingOf(flags), onLaunch),
      from,
    );
  });
}
