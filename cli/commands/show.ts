import { resolveId } from '../../client/debates/ids';
import { readRecord } from '../../client/debates/read';
import { renderTranscript } from '../../client/render/transcript';
import type { PrintFlags } from '../flags';
import { checkOutput, printRecord } from '../result';
import { withStores } from '../stores';

export async function show(id: string, flags: PrintFlags & { transcript?: boolean }): Promise<void> {
  checkOutput(flags);
  await withStores(flags, async (stores) => {
    const record = await readRecord(stores, await resolveId(stores, id));
    await printRecord(stores.archive, record, flags, flags.transcript ? renderTranscript : undefined);
  });
}
