import type { Client } from '@temporalio/client';
import type { Logger } from 'pino';
import { openArchive } from '../../archive/archive';
import { Session, type Link } from '../../client/session';
import { readJson, writeJson } from '../../disk/json';
import type { ServerConfig } from '../../domain/config/access';
import type { Profile, Profiles } from '../../domain/config/config';
import { freePort, LOOPBACK } from '../ports';
import { enginePath } from '../state';
import type { TemporalTarget } from '../target';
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
  profiles: Profiles;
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
  // The usual link would attach to this very process.
  class InnerSession extends Session {
    override async link(): Promise<Link> {
      return { target, profile: wanted?.profile };
    }
    override async temporal(): Promise<Client> {
      return client;
    }
  }
  const say = (text: string): void => logger.info(text);
  const session = new InnerSession(home, process.env, home, config, config.path !== undefined, archive, say);
  try {
    const port = await freePort(saved?.port);
    const server = await startHttpServer(session, { host: LOOPBACK, port });
    writeJson(file, { port, profile: wanted.profile, server: wanted.server } satisfies Saved);
    return { url: server.url, asked, close: () => server.close().finally(() => session.close()) };
  } catch (error) {
    await session.close();
    throw error;
  }
}
