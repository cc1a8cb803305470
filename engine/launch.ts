import { InputError, messageOf, MootError } from '../domain/errors';
import { DAEMON_ENTRY } from './build';
import { ask, newSocketPath, removeSocket, type Launch } from './channel';
import { isAlive, type ProcessId } from './processes';
import type { Say } from './programs';
import { startService } from './service';
import { logPath, readRecord, writeRecord } from './state';
import { findTemporal } from './temporal/binary';

/** glibc keeps a pool of freed memory for each thread, which costs a busy worker about 100 MB. */
const ONE_MEMORY_POOL = { MALLOC_ARENA_MAX: '1' };

export interface Command {
  home: string;
  env: NodeJS.ProcessEnv;
  say: Say;
}

/** Resolves when the daemon, which starts the server, is ready for commands. The caller holds the engine's lock. */
export async function launchDaemon({ home, env, say }: Command, launch: Launch): Promise<void> {
  const server = readRecord(home, 'server');
  const serverRuns = server !== undefined && isAlive(server.process);
  const binary = serverRuns ? server.binary : await findTemporal(env, say);
  const socket = await newSocketPath(home);
  const logFile = logPath(home, 'worker');

  /** Before the daemon is told to begin, so that there is never one at work that the next command cannot find. */
  function onSpawn(process: ProcessId): void {
    if (launch.replaces) return;
    const dead = readRecord(home, 'worker');
    removeSocket(dead?.socket);
    // `moot up` holds through a daemon's crash, but not through a reboot.
    writeRecord(home, 'worker', { process, stay: serverRuns && dead?.stay, draining: dead?.draining });
  }

  function explain(error: unknown): never {
    const outcome = launch.replaces ? 'The running engine is left as it was.' : `Its log is ${logFile}.`;
    const message = `The worker did not start: ${messageOf(error)}\n${outcome}`;
    throw error instanceof InputError ? new InputError(message) : new MootError(message);
  }

  await startService({
    name: 'The worker',
    command: [process.execPath, DAEMON_ENTRY, home, socket, binary],
    env: { ...ONE_MEMORY_POOL, ...env },
    cwd: home,
    logFile,
    onSpawn,
    isReady: () => ask(socket, launch).catch(explain),
  }).catch((error: unknown) => {
    removeSocket(socket);
    throw error;
  });
}
