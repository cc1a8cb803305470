import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { openArchive } from '../../archive/archive';
import { closeStores } from '../../client/stores';
import { Temporal } from '../../client/temporal/temporal';
import { readJson, writeJson } from '../../disk/json';
import type { ServerConfig } from '../../domain/config/access';
import type { Config, Profile } from '../../domain/config/config';
import { freePort, LOOPBACK } from '../ports';
import type { ProfileStore } from '../profiles';
import { enginePath } from '../state';
import type { TemporalTarget } from '../temporal/target';
import { startHttpServer } from '../../server/http';

/** What the last `moot up` asked for. A later command from a shell without the tokens must not open the page to all. */
interface Saved {
  port: number;
  profile: string;
  server: ServerConfig;
}

interface Surroundings {
  home: string;
  client: Client;
  target: TemporalTarget;
  profiles: ProfileStore;
  logger: Logger;
}

export interface Page {
  url: string;
  asked?: Profile;
  close(): Promise<void>;
}

/** The web page inside the engine's process: with the config of a `moot up`, or as the last one left it. */
export async function servePage(surroundings: Surroundings, asked?: Profile): Promise<Page | undefined> {
  const { home, client, target, profiles, logger } = surroundings;
  const file = enginePath(home, 'web.json');
  const saved = readJson<Saved>(file);
  const wanted = asked ? { profile: asked.id, server: asked.config.server } : saved;
  if (!wanted) return undefined;

  const config = { ...(await profiles.get(wanted.profile)).config, server: wanted.server };
  const archive = await openArchive({ home, env: process.env, config: config.archive });
  let [held, port]: [Profile, number | undefined] = [{ id: wanted.profile, config }, saved?.port];
  const save = (): void =>
    writeJson(file, { port: port as number, profile: held.id, server: wanted.server } satisfies Saved);
  /** After a retry the page has a config of its own, which the worker must hold too. */
  async function profile(_extra?: unknown, current: Config = held.config): Promise<string> {
    if (current === held.config) return held.id;
    held = { id: profiles.hold(current), config: current };
    profiles.save(held.id);
    save();
    return held.id;
  }
  // The usual locator would attach to this very process, which owns the client and closes it.
  const link = { client, target, profile, close: async () => undefined };
  const temporal = new Temporal({ isExternal: () => false, isUp: async () => true, connect: async () => link });
  const stores = { archive, temporal };
  const project = { home, cwd: home, env: process.env, config, configured: config.path !== undefined };
  const say = (text: string): void => logger.info(text);
  try {
    port = await freePort(port);
    const server = await startHttpServer(stores, project, say, { host: LOOPBACK, port });
    save();
    return { url: server.url, asked, close: () => server.close().finally(() => closeStores(stores)) };
  } catch (error) {
    await closeStores(stores);
    throw error;
  }
}
