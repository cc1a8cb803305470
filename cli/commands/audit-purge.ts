import { purge, type PurgeRequest, type PurgeResult } from '../../client/audit/purge';
import { oneLine } from '../../domain/text/printable';
import { columns, EXIT, printResult, say } from '../output';
import { withStores } from '../stores';

type Options = PurgeRequest & { config?: string; json?: boolean };

function render({ dry_run, purged, held, snapshots }: PurgeResult): string {
  return [
    ...purged.map((id) => `${dry_run ? 'Would purge' : 'Purged'} ${id}.`),
    ...(purged.length === 0 ? ['No debate to purge.'] : []),
    ...(snapshots > 0 ? [`Snapshots deleted: ${snapshots}.`] : []),
    ...held.map((id) => `Kept ${id}: it is under a legal hold.`),
  ].join('\n');
}

export async function auditPurge(ids: string[], options: Options): Promise<void> {
  const result = await withStores(options, (stores) => purge(stores, say, { ...options, ids }));
  printResult(options, result, () => render(result));
  if (result.unfinished.length === 0) return;
  say([...result.unfinished, 'Run the same command again to finish.'].join('\n'));
  process.exitCode = EXIT.failed;
}

export async function purges(options: Options): Promise<void> {
  const all = await withStores(options, ({ archive }) => archive.custody.purges());
  const rows = all.map(({ id, at, by, reason }) => [oneLine(id), at.slice(0, 10), oneLine(by), oneLine(reason, 80)]);
  printResult(options, all, () =>
    rows.length > 0 ? columns([['ID', 'PURGED', 'BY', 'REASON'], ...rows]) : 'Nothing has been purged.',
  );
}
