import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startServer } from '../../engine/server';
import { findTemporal } from '../../engine/temporal-binary';
import { startModelServer } from '../support/model-server';
import { startPostgres } from '../support/postgres';
import { afterTest, eventually, scratch, serveNothing } from './support';

const MOOT = join(__dirname, '../../dist/cli/main.js');

it("runs docker-compose.yml's layout: a second worker, sharing no disk, finishes what a killed one began", async () => {
  const binary = await findTemporal(process.env, () => undefined);
  const temporal = await startServer({ binary, dbFile: join(scratch(), 'db') });
  afterTest(temporal.stop);
  const postgres = await startPostgres();
  afterTest(postgres.stop);
  let held = true;
  const models = await startModelServer(() => (held ? { delayMs: 600_000 } : undefined));
  afterTest(() => models.close());
  const env = {
    TEMPORAL_ADDRESS: temporal.address,
    MOOT_DATABASE_URL: await postgres.createDatabase(),
    MOOT_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
    OLLAMA_HOST: await serveNothing(),
  };

  async function startWorker() {
    const cwd = scratch();
    const config = { providers: { gateway: { base_url: models.openaiUrl } }, seats: { default: 'gateway/m' } };
    writeFileSync(join(cwd, 'moot.yaml'), JSON.stringify(config));
    const child = spawn(process.execPath, [MOOT, 'worker'], { cwd, env });
    afterTest(() => child.kill('SIGKILL'));
    let log = '';
    child.stderr.on('data', (chunk) => (log += chunk));
    await eventually(() => log.includes('worker started'));
    return { child, cwd };
  }
  const caller = scratch();
  writeFileSync(join(caller, 'lease.txt'), 'The lease on the old warehouse ends in March.');
  const moot = async (...args: string[]) =>
    JSON.parse((await promisify(execFile)(process.execPath, [MOOT, ...args, '--json'], { cwd: caller, env })).stdout);

  const first = await startWorker();
  const { id } = await moot(
    'run',
    'Should we move the warehouse?',
    '--source',
    'lease.txt',
    '--review',
    'flag',
    '--detach',
  );
  await eventually(() => models.requests.length > 0);
  const second = await startWorker();
  first.child.kill('SIGKILL');
  held = false;

  expect(await moot('watch', id)).toMatchObject({ status: 'completed', absent: [] });
  expect(models.requests.some(({ text, aborted }) => !aborted && text.includes('ends in March'))).toBe(true);
  expect(readdirSync(join(second.cwd, '.moot'))).toEqual(['.gitignore']);
});
