import { readMetrics, type MetricsFilter } from '../../client/metrics';
import { instantOf } from '../dates';
import type { CommonFlags } from '../flags';
import { renderMetrics } from '../metrics-report';
import { printResult } from '../output';
import { withStores } from '../stores';

interface MetricsFlags extends CommonFlags, MetricsFilter {
  since?: string;
  until?: string;
}

export async function metrics(flags: MetricsFlags): Promise<void> {
  const [since, until] = [instantOf('--since', flags.since), instantOf('--until', flags.until)];
  const found = await withStores(flags, (stores) => readMetrics(stores.archive, { ...flags, since, until }));
  printResult(flags, found, () => renderMetrics(found));
}
