import { resolveId } from '../../client/debates/ids';
import { cancelDebate } from '../../client/debates/cancel';
import type { CommonFlags } from '../flags';
import { printResult, say } from '../output';
import { withStores } from '../stores';

export async function cancel(id: string, flags: CommonFlags & { force?: boolean }): Promise<void> {
  const record = await withStores(flags, async (stores) =>
    cancelDebate(stores, say, await resolveId(stores, id), flags),
  );
  printResult(flags, record, () =>
    record.status === 'cancelled'
      ? `Cancelled ${record.id}. Its finished turns are kept, and \`moot retry ${record.id}\` carries on from them.`
      : `${record.id} ended as ${record.status} before it could be cancelled.`,
  );
}
