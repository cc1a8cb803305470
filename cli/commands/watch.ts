import type { PrintFlags } from '../flags';
import { checkOutput, followAndPrint } from '../result';
import { withSession } from '../session';

export async function watch(id: string, flags: PrintFlags): Promise<void> {
  checkOutput(flags);
  await withSession(flags, async (session) => followAndPrint(session, await session.resolveId(id), flags));
}
