import { openArchive, type Archive } from '../archive/archive';
import { ensureHome, homeProblem } from '../engine/home';
import type { Project, Say } from './project';
import { locateTemporal } from './temporal/locate';
import { Temporal } from './temporal/temporal';

/** The two places that hold a debate: the archive has its events, and Temporal has its workflow. */
export interface Stores {
  archive: Archive;
  temporal: Temporal;
}

/** Temporal is not connected, or started, until something asks it. */
export async function openStores(project: Project, say: Say): Promise<Stores> {
  const { home, env, config } = project;
  ensureHome(home);
  const archive = await openArchive({ home, env, config: config.archive }).catch((error: unknown) => {
    // SQLite reports a full or read-only disk only as a file that it cannot open.
    throw homeProblem(home) ?? error;
  });
  return { archive, temporal: new Temporal(locateTemporal(project, archive, say)) };
}

export async function closeStores({ archive, temporal }: Stores): Promise<void> {
  await temporal.close();
  await archive.close();
}
