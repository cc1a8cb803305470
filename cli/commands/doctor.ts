import { examine } from '../../client/doctor';
import { checkOptions } from '../../client/debates/request';
import type { CommonFlags } from '../flags';
import { columns, EXIT, printResult } from '../output';
import { withStores } from '../stores';

export async function doctor(
  flags: CommonFlags & { model?: string[]; call?: boolean; grounder?: boolean },
): Promise<void> {
  checkOptions({ models: flags.model });
  const report = await withStores(flags, (stores, project) =>
    examine(stores, project, { models: flags.model, call: flags.call ?? true, grounder: flags.grounder }),
  );
  printResult(flags, report, () =>
    columns(report.checks.map(({ name, ok, detail }) => [ok ? 'ok' : 'FAILED', name, detail])),
  );
  if (!report.ok) process.exitCode = EXIT.failed;
}
