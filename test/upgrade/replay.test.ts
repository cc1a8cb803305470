import { join } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { version } from '../../package.json';
import { recordedRuns, releases, type RecordedRun } from './recordings';
import { SCENES } from './scenes';

beforeAll(() => {
  const telemetryOptions = { logging: { filter: { core: 'ERROR', other: 'ERROR' } as const, forward: {} } };
  Runtime.install({ logger: new DefaultLogger('ERROR', () => undefined), telemetryOptions });
});

/** What went wrong in each run, by the built bundle. */
async function replay(runs: RecordedRun[]) {
  const workflowBundle = { codePath: join(__dirname, '../../dist/workflow-bundle.js') };
  const results: [string, string | undefined][] = [];
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, runs)) {
    results.push([workflowId, error && `${error.name}: ${error.message}`]);
  }
  return results;
}

test.each(releases())('every history that %s recorded replays on this build', async (release) => {
  const runs = recordedRuns(release);
  expect(await replay(runs)).toEqual(runs.map(({ workflowId }) => [workflowId, undefined]));
});

test('this version has recorded every scene, and both runs of a retry', () => {
  const runs = recordedRuns(version);
  expect(runs.filter(({ run }) => run === 1).map(({ workflowId }) => workflowId)).toEqual([
    ...Object.keys(SCENES),
    expect.stringContaining('/ask/'),
  ]);
  expect(runs.filter(({ run }) => run === 2).map(({ workflowId }) => workflowId)).toContain('decision-retried-waiting');
});

test('a history in which the workflow took another step does not replay', async () => {
  const run = recordedRuns(version).find(({ workflowId }) => workflowId === 'decision-waiting');
  const changed = JSON.parse(JSON.stringify(run).replace('"name":"callModel"', '"name":"checkQuotes"'));
  expect(await replay([changed])).toEqual([['decision-waiting', expect.stringContaining('DeterminismViolation')]]);
});
