import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { useHarness } from '../support/harness';
import { disputing, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const { MOOT_EXAMPLE_PYTHON, MOOT_EXAMPLE_GO } = process.env;

// `.ci/run --all` installs Python's SDK and builds the Go program, and sets those two variables.
const EXAMPLES = {
  curl: ['sh', 'moot-api.sh'],
  signal: ['sh', 'temporal-http.sh'],
  TypeScript: [process.execPath, require.resolve('tsx/cli'), 'typescript/review.ts'],
  Python: [MOOT_EXAMPLE_PYTHON, 'python/review.py'],
  Go: [MOOT_EXAMPLE_GO],
};

for (const [name, [program, ...args]] of Object.entries(EXAMPLES)) {
  (program ? test : test.skip)(`the ${name} example answers a review`, async () => {
    h.models.script = disputing;
    const { url, run, ended } = await serve({}, { MOOT_API_TOKEN: 'token' });
    const { id } = await run();
    const env = { ...h.env, MOOT_URL: url, MOOT_API_TOKEN: 'token', TEMPORAL_HTTP_URL: h.temporalUrls.http };
    const send = (review: string) =>
      promisify(execFile)(program!, [...args, id, review], { cwd: 'examples/reviews', env });

    if (name !== 'signal') {
      const refusal = await send('review-9').catch((error) => error);
      expect([refusal.code > 0, refusal.stdout + refusal.stderr]).toEqual([
        true,
        expect.stringContaining('the open review is'),
      ]);
    }
    await send('review-1');
    expect(await ended(id)).toMatchObject({
      status: 'completed',
      reviews: [{ resolution: { reviewer: `Risk desk (${name})`, decision: 'approve' } }],
    });
  });
}
