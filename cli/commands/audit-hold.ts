import type { HoldTarget } from '../../archive/retention';
import { changeHold } from '../../client/audit/custody';
import { oneLine } from '../../domain/text/printable';
import { columns, printResult } from '../output';
import { withStores } from '../stores';

interface Options {
  config?: string;
  json?: boolean;
  client?: string;
  reason?: string;
  by?: string;
}

const nameOf = (target: HoldTarget): string =>
  oneLine('debate' in target ? `debate ${target.debate}` : `client ${target.client}`);

export async function hold(change: 'hold' | 'release', id: string | undefined, options: Options): Promise<void> {
  const { client, reason, by } = options;
  const done = await withStores(options, (stores) => changeHold(stores, change, { id, client, reason, by }));
  printResult(options, done, () => `${change === 'hold' ? 'Placed a' : 'Lifted the'} legal hold on ${nameOf(done)}.`);
}

export async function holds(options: Options): Promise<void> {
  const all = await withStores(options, ({ archive }) => archive.custody.holds());
  const rows = all.map((held) => [nameOf(held), held.at.slice(0, 10), oneLine(held.by), oneLine(held.reason, 80)]);
  printResult(options, all, () =>
    rows.length > 0 ? columns([['ON', 'SINCE', 'BY', 'REASON'], ...rows]) : 'Nothing is held.',
  );
}
