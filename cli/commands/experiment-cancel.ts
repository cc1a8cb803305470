import { cancelStudy } from '../../experiments/run';
import { loadStudy } from '../../experiments/store';
import type { CommonFlags } from '../flags';
import { printResult } from '../output';
import { withStores } from '../stores';

export async function cancel(given: string, flags: CommonFlags): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const { name } = await loadStudy(stores.archive, project.home, given);
    await cancelStudy(stores.temporal, name);
    printResult(flags, { name, status: 'cancelled' }, () => `Cancelled ${name}. Running it again carries on.`);
  });
}
