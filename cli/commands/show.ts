import { resolveId } from '../../client/debates/ids';
import { readRecord } from '../../client/debates/read';
import type { PrintFlags } from '../flags';
import { checkOutput, printRecord } from '../result';
import { withStores } from '../stores';

export async function show(id: string, flags: PrintFlags & { transcript?: boolean }): Promise<void> {
  checkOutput(flags);
  await withStores(flags, async (stores, project) => {
    const record = await readRecord(stores, await resolveId(stores, id));
    await printRecord(stores.archive, project, record, flags);
  });
}
