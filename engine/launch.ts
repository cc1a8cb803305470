import { InputError, MootError } from '../domain/errors';
import { WORKER_ENTRY } from './build';
import { removeSocket, type Attach } from './channel';
import { lastWords, logSize } from './logs';
import { identify, isAlive, spawnInBackground, stopProcess, type ProcessId } from './processes';
import type { Say } from './programs';
import { logPath, readRecord, writeRecord, type WorkerRecord } from './state';
import { findTemporal } from './temporal-binary';

const START_TIMEOUT_MS = 90_000;
/** glibc keeps a pool of freed memory for each thread, which costs a busy worker about 100 MB. */
const ONE_MEMORY_POOL = { MALLOC_ARENA_MAX: '1' };

/** What a command tells the background worker that it has spawned. */
export interface Launch {
  home: string;
  binary: string;
  attach: Attach;
  /** A healthy worker, which stays in charge unless the new one starts. */
  replaces?: WorkerRecord;
}

export interface LaunchResult {
  error?: string;
  badInput?: boolean;
}

/** Resolves when the worker, which starts the server, is ready for commands. The caller holds the engine's lock. */
export async function launchWorker(launch: Omit<Launch, 'binary'>, env: NodeJS.ProcessEnv, say: Say): Promise<void> {
  const { home, replaces } = launch;
  const server = readRecord(home, 'server');
  const serverRuns = server !== undefined && isAlive(server.process);
  const binary = serverRuns ? server.binary : await findTemporal(env, say);

  const logFile = logPath(home, 'worker');
  const logStart = logSize(logFile);
  const options = { env: { ...ONE_MEMORY_POOL, ...env }, cwd: home, logFile, ipc: true };
  const child = await spawnInBackground(process.execPath, [WORKER_ENTRY, home], options);
  const worker = identify(child.pid);
  let timer: NodeJS.Timeout | undefined;
  try {
    if (!replaces) recordSuccessor(home, worker, serverRuns);
    const result = await new Promise<LaunchResult>((resolve) => {
      timer = setTimeout(() => resolve({ error: `it took over ${START_TIMEOUT_MS / 1000} s` }), START_TIMEOUT_MS);
      child.once('message', resolve);
      child.once('close', () => resolve({ error: lastWords(logFile, logStart) }));
      child.send({ ...launch, binary } satisfies Launch, () => undefined);
    });
    if (result.error === undefined) return;

    await stopProcess(worker, 10_000);
    const outcome = replaces ? 'The running engine is left as it was.' : `The log is ${logFile}.`;
    throw new (result.badInput ? InputError : MootError)(`The worker did not start: ${result.error}\n${outcome}`);
  } finally {
    clearTimeout(timer);
    if (child.connected) child.disconnect();
  }
}

/** Before the worker is told to begin, so that there is never one at work that the next command cannot find. */
function recordSuccessor(home: string, worker: ProcessId, serverRuns: boolean): void {
  const dead = readRecord(home, 'worker');
  removeSocket(dead?.socket);
  // `up` outlasts a worker's crash, but not a reboot.
  writeRecord(home, 'worker', { process: worker, stay: serverRuns && dead?.stay, draining: dead?.draining });
}
