import { readRecord } from '../../client/debates/read';
import { renderTranscript } from '../../client/render/transcript';
import type { PrintFlags } from '../flags';
import { checkOutput, printRecord } from '../result';
import { withSession } from '../session';

export async function show(id: string, flags: PrintFlags & { transcript?: boolean }): Promise<void> {
  checkOutput(flags);
  await withSession(flags, async (session) => {
    const record = await readRecord(session, await session.resolveId(id));
    await printRecord(session, record, flags, flags.transcript ? renderTranscript : undefined);
  });
}
