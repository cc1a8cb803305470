import { importStudy } from '../../experiments/import';
import { countDefects, describeDefects } from '../../experiments/report/defects';
import { saveStudy } from '../../experiments/store';
import type { RunFlags } from '../experiment-progress';
import { printResult, say } from '../output';
import { withStores } from '../stores';

export async function importFile(file: string, flags: RunFlags & { name?: string; evaluator?: string }): Promise<void> {
  await withStores(flags, async (stores, project) => {
    const study = await importStudy(stores.archive, project, file, flags);
    if (flags.evaluator) await (await import('../experiment-progress')).runStudy(stores, project.home, study, flags);
    else await saveStudy(stores.archive, project.home, study);

    const damage = countDefects(study.arms);
    printResult(flags, { name: study.name, ...damage }, () => describeDefects(damage));
    say(
      `See \`moot experiment report ${study.name}\`${study.evaluator ? '' : ', and add --evaluator MODEL to score the debates'}.`,
    );
  });
}
