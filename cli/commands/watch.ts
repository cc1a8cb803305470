import { resolveId } from '../../client/debates/ids';
import type { PrintFlags } from '../flags';
import { followAndPrint } from '../follow';
import { checkOutput } from '../result';
import { withStores } from '../stores';

export async function watch(id: string, flags: PrintFlags): Promise<void> {
  checkOutput(flags);
  await withStores(flags, async (stores, project) =>
    followAndPrint(stores, project, await resolveId(stores, id), flags),
  );
}
