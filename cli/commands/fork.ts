import { forkDebate } from '../../client/debates/fork';
import { briefOf, type BriefFlags } from '../flags';
import { afterStart, checkOutput } from '../result';
import { withSession } from '../session';

export async function fork(id: string, followUp: string | undefined, flags: BriefFlags): Promise<void> {
  checkOutput(flags);
  const { fields: changes, request } = await briefOf(flags);
  await withSession(flags, async (session) => {
    const started = await forkDebate(session, await session.resolveId(id), { ...request, followUp, changes });
    await afterStart(session, started, flags);
  });
}
