import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openProject } from '../../test/support/stores';
import { startModelServer } from '../../test/support/model-server';
import { panelConfig } from '../../test/support/panel';
import { startPostgres } from '../../test/support/postgres';
import { newProject } from '../../test/support/project';
import { Dice } from './dice';
import { readStores, type Evidence } from './evidence';
import { FailingProviders } from './providers';
import { strikeUntil, type Pace } from './strikes';
import { idOf, SIGNED_CONFIG, Users } from './users';

const UP_EVERY_MS = 1000;

export interface ChaosOptions extends Pace {
  seed: number;
  debates: number;
  atOnce: number;
  /** A folder for the engine's logs. */
  logs?: string;
  onDebateDone?(count: number): void;
}

/** Holds the debates on an embedded engine of its own, with the archive in PostgreSQL, while striking at every part. */
export async function runChaos(options: ChaosOptions): Promise<Evidence> {
  const stops: (() => unknown)[] = [];
  try {
    const dice = new Dice(options.seed);
    const models = await startModelServer();
    stops.push(() => models.close());
    const providers = new FailingProviders(models, dice);
    const postgres = await startPostgres();
    stops.push(() => postgres.stop());
    const config = { ...panelConfig(models), defaults: { timeout: '6s' } };
    const project = await newProject(config, { MOOT_DATABASE_URL: await postgres.createDatabase() });
    project.write(SIGNED_CONFIG, { ...config, review: { sign_off: 2 } });
    const home = join(project.cwd, '.moot');
    stops.push(() => project.close());
    stops.push(() => options.logs && cpSync(join(home, 'logs'), options.logs, { recursive: true }));

    // As an outside client, so that it does nothing to keep the engine alive.
    const { address } = await project.json('up');
    const stores = await openProject({ cwd: project.cwd, env: { ...project.env, TEMPORAL_ADDRESS: address } });
    stops.push(() => stores.close());
    const users = new Users(project, (await stores.temporal.connect()).client, dice);

    const over = new AbortController();
    const striking = strikeUntil(over.signal, { home, postgres, providers }, dice, options);
    let [begun, done] = [0, 0];
    const holdInTurn = async (): Promise<void> => {
      while (begun < options.debates) {
        await users.hold(begun++);
        options.onDebateDone?.(++done);
      }
    };
    await Promise.all(Array.from({ length: options.atOnce }, holdInTurn)).finally(() => over.abort());
    // The last strike may have hit the worker after the last command, and it takes a command to bring that back.
    let struck = false;
    void Promise.allSettled([striking]).then(() => (struck = true));
    for (; !struck; await sleep(UP_EVERY_MS)) await project.moot('up');
    for (let tries = 0; tries < 20 && (await project.moot('up')).code !== 0;) tries++;
    const outages = await striking;

    const ids = Array.from({ length: options.debates }, (_, nth) => idOf(nth));
    const { commands, acknowledged } = users;
    return { ...(await readStores(stores, ids)), served: providers.log(), outages, commands, acknowledged };
  } finally {
    for (const stop of stops.reverse()) await stop();
  }
}
