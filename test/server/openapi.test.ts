import { execFile } from 'node:child_process';
import { useHarness } from '../support/harness';
import { disputing, useServers } from './serving';

const h = useHarness();
const serve = useServers(h);
const { MOOT_SCHEMATHESIS } = process.env;

// `.ci/run --all` installs Schemathesis, and sets the variable.
(MOOT_SCHEMATHESIS ? test : test.skip)(
  'Schemathesis finds no fault in the API that the OpenAPI document describes',
  async () => {
    h.models.script = disputing;
    const { url, run } = await serve({ server: { requests_per_minute: 100_000 } }, { MOOT_API_TOKEN: 'token' });
    await run();
    const args = [
      ...['run', `${url}/openapi.json`, '--header', 'Authorization: Bearer token', '--no-color'],
      ...['--seed', '1', '--max-examples', '10', '--phases', 'coverage,fuzzing', '--generation-database', 'none'],
      // A stream of events ends only with its debate.
      ...['--exclude-path', '/debates/{id}/events'],
      // A schema cannot say all that makes a request sound, such as that a date is on the calendar.
      ...['--exclude-checks', 'positive_data_acceptance'],
    ];
    const report = await new Promise((resolve) =>
      execFile(MOOT_SCHEMATHESIS!, args, { cwd: h.home }, (error, out) => resolve(error ? out : 'no fault')),
    );
    expect(report).toBe('no fault');
  },
  400_000,
);
