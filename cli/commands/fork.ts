import { resolveId } from '../../client/debates/ids';
import { forkDebate } from '../../client/debates/fork';
import { briefOf, type BriefFlags } from '../flags';
import { say } from '../output';
import { startAndFollow } from '../follow';
import { checkOutput } from '../result';
import { withStores } from '../stores';

export async function fork(id: string, followUp: string | undefined, flags: BriefFlags): Promise<void> {
  checkOutput(flags);
  const { fields: changes, request } = await briefOf(flags);
  await withStores(flags, async (stores, project) => {
    const parent = await resolveId(stores, id);
    await startAndFollow(stores, project, flags, (onLaunch) =>
      forkDebate(stores, project, say, parent, { ...request, followUp, changes }, onLaunch),
    );
  });
}
