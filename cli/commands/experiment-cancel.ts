import { cancelStudy } from '../../experiments/run';
import { loadStudy } from '../../experiments/store';
import type { CommonFlags } from '../flags';
import { printResult } from '../output';
import { withSession } from '../session';

export async function cancel(given: string, flags: CommonFlags): Promise<void> {
  await withSession(flags, async (session) => {
    const { name } = await loadStudy(session, given);
    await cancelStudy(session, name);
    printResult(flags, { name, status: 'cancelled' }, () => `Cancelled ${name}. Running it again carries on.`);
  });
}
