import { cancelDebate } from '../../client/debates/cancel';
import type { CommonFlags } from '../flags';
import { printResult } from '../output';
import { withSession } from '../session';

export async function cancel(id: string, flags: CommonFlags & { force?: boolean }): Promise<void> {
  const record = await withSession(flags, async (session) => cancelDebate(session, await session.resolveId(id), flags));
  printResult(flags, record, () =>
    record.status === 'cancelled'
      ? `Cancelled ${record.id}. Its finished turns are kept, and \`moot retry ${record.id}\` carries on from them.`
      : `${record.id} ended as ${record.status} before it could be cancelled.`,
  );
}
