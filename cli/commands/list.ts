import { oneLine } from '../../domain/text/printable';
import type { Status } from '../../domain/debate/record';
import { instantOf } from '../dates';
import type { CommonFlags } from '../flags';
import { columns, printResult, say } from '../output';
import { withStores } from '../stores';

interface ListFlags extends CommonFlags {
  client?: string;
  since?: string;
  until?: string;
  status?: Status;
  search?: string;
  limit: number;
}

export async function list(flags: ListFlags): Promise<void> {
  const { client, status, search: text, limit } = flags;
  const [since, until] = [instantOf('--since', flags.since), instantOf('--until', flags.until)];
  const found = await withStores(flags, ({ archive }) =>
    archive.list({ client, status, text, since, until, limit: limit > 0 ? limit + 1 : undefined }),
  );
  const debates = found.slice(0, limit || undefined);
  const rows = debates.map((debate) => [
    debate.id,
    debate.started_at.slice(0, 16).replace('T', ' '),
    debate.status,
    debate.protocol,
    oneLine(debate.client ?? '', 20),
    oneLine(debate.question, 60),
  ]);
  const head = ['ID', 'STARTED (UTC)', 'STATUS', 'PROTOCOL', 'CLIENT', 'QUESTION'];
  printResult(flags, debates, () => (rows.length > 0 ? columns([head, ...rows]) : 'No debates.'));
  if (found.length > debates.length) say(`These are the newest ${limit}. --limit 0 lists all.`);
}
