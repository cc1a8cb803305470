import { count, dollars } from '../../domain/render/words';
import { estimateStudy, type Expected, type StudyEstimate } from '../../experiments/estimate';
import { planStudy } from '../../experiments/plan';
import { toMarkdown } from '../../experiments/report/formats';
import { outcomesOf } from '../../experiments/report/outcomes';
import { buildReport } from '../../experiments/report/report';
import { runStudy, type RunFlags } from '../experiment-progress';
import { columns, EXIT, printResult, say } from '../output';
import { withStores } from '../stores';

export async function run(file: string, flags: RunFlags & { estimate?: boolean }): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const planned = await planStudy(stores.archive, project, say, file);
    const estimate = await estimateStudy(planned, project.config.providers);
    if (flags.estimate) return printResult(flags, estimate, () => renderEstimate(estimate));
    say(`Expected in all: ${cellsOf(estimate).join(', ')}. Trials that have finished are not paid for again.`);

    const study = await runStudy(stores, project.home, planned, flags);
    if (flags.detach) return printResult(flags, { name: study.name }, () => study.name);

    const report = buildReport(study, await outcomesOf(stores.archive, study));
    printResult(flags, report, () => toMarkdown(report));
    if (report.trials.every(({ scores }) => Object.keys(scores).length === 0)) process.exitCode = EXIT.failed;
  });
}

function cellsOf({ tokens, cost_usd }: Expected): string[] {
  return [count(tokens, 'token'), cost_usd === null ? 'no price set' : dollars(cost_usd)];
}

function renderEstimate(estimate: StudyEstimate): string {
  const arms = Object.entries(estimate.by_arm).map(([name, arm]) => [
    name,
    count(arm.trials, 'trial'),
    ...cellsOf(arm),
  ]);
  const table = columns([...arms, ['expected', '', ...cellsOf(estimate)]]);
  return `${table}\n\nRetries and reasoning come on top. An arm's budget is a hard limit for each of its trials.`;
}
