import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject, quiet, type Opened } from '../support/stores';
import { planStudy } from '../../experiments/plan';
import { outcomesOf } from '../../experiments/report/outcomes';
import { buildReport } from '../../experiments/report/report';
import { followStudy, startStudy } from '../../experiments/run';
import { useHarness } from '../support/harness';

export const questions = (count: number) =>
  Array.from({ length: count }, (_, index) => ({ id: `q${index}`, question: `Is ${index} small?`, answer: true }));

/** The harness, with ways to run an experiment on it. */
export function useStudies() {
  const h = useHarness();
  const allStores: Opened[] = [];
  afterEach(async () => {
    for (const stores of allStores.splice(0)) await stores.close();
  });

  async function open(config: object = {}) {
    const stores = await openProject({ config: { providers: h.providers(), ...config }, env: h.env, cwd: h.home });
    allStores.push(stores);
    return stores;
  }

  async function start(
    definition: { name: string } & Record<string, unknown>,
    { config = {}, retryFailed = false } = {},
  ) {
    writeFileSync(join(h.home, 'study.json'), JSON.stringify(definition));
    const stores = await open(config);
    const { study, attached } = await startStudy(
      stores,
      stores.project.home,
      await planStudy(stores.archive, stores.project, quiet, 'study.json'),
      { retryFailed },
    );
    const report = async () => buildReport(study, await outcomesOf(stores.archive, study));
    return { stores, study, attached, report, end: () => followStudy(stores.temporal, quiet, study.name).then(report) };
  }

  const run = async (...given: Parameters<typeof start>) => (await start(...given)).end();
  return { h, open, start, run };
}
