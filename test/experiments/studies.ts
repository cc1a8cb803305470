import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSession, type Session } from '../../client/session';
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
  const sessions: Session[] = [];
  afterEach(async () => {
    for (const session of sessions.splice(0)) await session.close();
  });

  async function open(config: object = {}) {
    const session = await openSession({ config: { providers: h.providers(), ...config }, env: h.env, cwd: h.home });
    sessions.push(session);
    return session;
  }

  async function start(
    definition: { name: string } & Record<string, unknown>,
    { config = {}, retryFailed = false } = {},
  ) {
    writeFileSync(join(h.home, 'study.json'), JSON.stringify(definition));
    const session = await open(config);
    const { study, attached } = await startStudy(session, await planStudy(session, 'study.json'), { retryFailed });
    const report = async () => buildReport(study, await outcomesOf(session, study));
    return { session, study, attached, report, end: () => followStudy(session, study.name).then(report) };
  }

  const run = async (...given: Parameters<typeof start>) => (await start(...given)).end();
  return { h, open, start, run };
}
