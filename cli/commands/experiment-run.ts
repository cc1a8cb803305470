import { planStudy } from '../../experiments/plan';
import { toMarkdown } from '../../experiments/report/formats';
import { outcomesOf } from '../../experiments/report/outcomes';
import { buildReport } from '../../experiments/report/report';
import { runStudy, type RunFlags } from '../experiment-progress';
import { EXIT, printResult, say } from '../output';
import { withStores } from '../stores';

export async function run(file: string, flags: RunFlags): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const study = await runStudy(stores, project.home, await planStudy(stores.archive, project, say, file), flags);
    if (flags.detach) return printResult(flags, { name: study.name }, () => study.name);

    const report = buildReport(study, await outcomesOf(stores.archive, study));
    printResult(flags, report, () => toMarkdown(report));
    if (report.trials.every(({ scores }) => Object.keys(scores).length === 0)) process.exitCode = EXIT.failed;
  });
}
