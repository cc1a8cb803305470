import { resolveId } from '../../client/debates/ids';
import { exportTrail } from '../../client/audit/custody';
import { InputError } from '../../domain/errors';
import { printResult, say } from '../output';
import { withStores } from '../stores';

interface Options {
  config?: string;
  json?: boolean;
  output: string;
  force?: boolean;
}

const toStdout = (text: string): Promise<unknown> => new Promise((resolve) => process.stdout.write(text, resolve));

export async function auditExport(given: string, options: Options): Promise<void> {
  const { output, force, json } = options;
  if (output === '-' && json) throw new InputError('With -o - the trail itself goes to stdout: leave out --json.');
  await withStores(options, async (stores) => {
    const id = await resolveId(stores, given);
    const exported =
      output === '-'
        ? await stores.archive.custody.export(id, toStdout)
        : await exportTrail(stores.archive, id, output, force);
    if (!exported.sealed) say('The debate has not ended: this is its trail so far, with no final seal.');
    if (stores.archive.encrypted)
      say('The export is not encrypted. It holds the prompts, replies and sources in full.');
    if (output === '-') return;
    const { entries, snapshots, signed, head } = exported;
    const counts = `entries: ${entries}, snapshots: ${snapshots}, ${signed ? 'signed' : 'not signed'}`;
    printResult(
      options,
      { ...exported, file: output },
      () => `Wrote ${exported.id} to ${output} (${counts}).\nHead: ${head}`,
    );
  });
}
