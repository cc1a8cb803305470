import { pino } from 'pino';
import { withDotEnv } from '../../config/dotenv';
import { loadConfig } from '../../config/load';
import { InputError } from '../../domain/errors';
import { ensureHome, mootHome } from '../../engine/home';
import { singleProfile } from '../../engine/own-profile';
import { externalTemporal } from '../../engine/temporal/target';
import { loadProtocols } from '../../loader/protocols';
import { EXIT } from '../output';

/** Under the two minutes that docker-compose.yml allows. */
const DRAIN_MS = 100_000;

export async function worker(options: { config?: string }): Promise<void> {
  const cwd = process.cwd();
  const env = withDotEnv(process.env, cwd);
  const temporal = externalTemporal(env);
  if (!temporal) {
    throw new InputError(
      'A worker needs a Temporal server: set TEMPORAL_ADDRESS, such as localhost:7233. ' +
        'Without one you need no worker: `moot run` and `moot up` start their own.',
    );
  }
  const config = await loadConfig({ path: options.config, cwd, env });
  const home = mootHome(env, cwd);
  ensureHome(home);

  const logger = pino(pino.destination({ fd: 2, sync: true }));
  // A broken file must not keep the worker from the debates that are open.
  for (const problem of (await loadProtocols({ config, home })).problems) logger.error(problem);
  const { startWorker } = await import('../../workers/worker');
  const running = await startWorker({
    temporal,
    home,
    env,
    profiles: singleProfile(config),
    archive: config.archive,
    logger,
    drainMs: DRAIN_MS,
  });

  let draining: Promise<void> | undefined;
  const drain = (): void => {
    if (draining) process.exit(EXIT.failed);
    logger.info('draining; a second signal stops at once');
    draining = running.stop();
  };
  process.on('SIGTERM', drain).on('SIGINT', drain);
  logger.info({ address: temporal.address, namespace: temporal.namespace }, 'worker started');
  await running.done;
  await (draining ?? running.stop());
  logger.info('worker stopped');
}
