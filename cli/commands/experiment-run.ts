import { planStudy } from '../../experiments/plan';
import { toMarkdown } from '../../experiments/report/formats';
import { outcomesOf } from '../../experiments/report/outcomes';
import { buildReport } from '../../experiments/report/report';
import { runStudy, type RunFlags } from '../experiment-progress';
import { EXIT, printResult } from '../output';
import { withSession } from '../session';

export async function run(file: string, flags: RunFlags): Promise<void> {
  await withSession(flags, async (session) => {
    const study = await runStudy(session, await planStudy(session, file), flags);
    if (flags.detach) return printResult(flags, { name: study.name }, () => study.name);

    const report = buildReport(study, await outcomesOf(session, study));
    printResult(flags, report, () => toMarkdown(report));
    if (report.trials.every(({ scores }) => Object.keys(scores).length === 0)) process.exitCode = EXIT.failed;
  });
}
