import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Archive } from '../../archive/archive';
import type { Config } from '../../domain/config/config';
import type { Provider } from '../../domain/models/provider';
import type { Engine } from '../../engine/engine';
import { externalTemporal } from '../../engine/temporal/target';
import type { Project, Say } from '../project';
import type { Link, Locator } from './temporal';

/** Loading Temporal's client blocks this process, so a cold engine first gets this long to spawn its own. */
const HEAD_START_MS = 50;

/** The Temporal that the environment names, or else the project's embedded engine. */
export function locateTemporal(project: Project, archive: Archive, say: Say): Locator {
  const { home, env } = project;
  const isExternal = (): boolean => externalTemporal(env) !== undefined;
  return {
    isExternal,
    isUp: async () => isExternal() || (await import('../../engine/engine')).engineStatus(home).running,
    async connect(onLost) {
      const target = externalTemporal(env);
      if (!target) return connectEmbedded(project, archive, say, onLost);
      const client = await (await import('./connection')).connectTemporal(target, archive);
      return { client, target, profile: async () => undefined, close: () => client.connection.close() };
    },
  };
}

async function connectEmbedded(
  { home, env, config: first }: Project,
  archive: Archive,
  say: Say,
  onLost: (reason: unknown) => void,
): Promise<Link> {
  const { ensureEngine } = await import('../../engine/engine');
  /** One attachment for each set of providers, by the extra provider's JSON. */
  const engines = new Map<string, Engine & { config: Config }>();
  const release = (): void => engines.forEach((engine) => engine.release());

  async function attach(extra?: Provider, config = first): Promise<Engine> {
    // The first attachment stays, since it is the one that tells when the engine is lost.
    const key = JSON.stringify([extra, config === first]);
    const known = engines.get(key);
    if (known?.config === config) return known;
    const providers = { ...config.providers, ...(extra && { [extra.name]: extra }) };
    const engine = await ensureEngine({ home, env, config: { ...config, providers }, say });
    // Two debates that start together may both have attached.
    engines.get(key)?.release();
    engines.set(key, Object.assign(engine, { config }));
    return engine;
  }

  const attaching = attach();
  await Promise.race([attaching, sleep(HEAD_START_MS)]);
  const [target, { connectTemporal }] = await Promise.all([attaching, import('./connection')]);
  const client = await connectTemporal(target, archive).catch((error: unknown) => {
    release();
    throw target.lost.reason ?? error;
  });
  addAbortListener(target.lost, () => onLost(target.lost.reason));
  return {
    client,
    target,
    profile: async (extra, config) => (await attach(extra, config)).profile,
    close() {
      release();
      return client.connection.close();
    },
  };
}
