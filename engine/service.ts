import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, MootError } from '../domain/errors';
import { lastError, logSize, openLog } from './logs';
import { identify, isAlive, stopProcess, type ProcessId } from './processes';

const START_TIMEOUT_MS = 30_000;
const STOP_GRACE_MS = 10_000;

interface Service {
  /** As an error calls it. */
  name: string;
  command: [program: string, ...args: string[]];
  env: NodeJS.ProcessEnv;
  cwd: string;
  logFile: string;
  /** Called as soon as there is a process, so that a crash of the caller cannot leave one unrecorded. */
  onSpawn(process: ProcessId): void;
  isReady(): Promise<unknown>;
}

/** Starts a program that outlives this one, its terminal and Ctrl-C. If it does not become ready, it is stopped. */
export async function startService(service: Service): Promise<ProcessId> {
  const { name, command, env, cwd, logFile } = service;
  const log = openLog(logFile);
  const logStart = logSize(logFile);
  const child = spawn(command[0], command.slice(1), { env, cwd, stdio: ['ignore', log, log], detached: true });
  closeSync(log);
  await once(child, 'spawn').catch((error: unknown) => {
    throw new MootError(`Cannot run ${command[0]}: ${messageOf(error)}`);
  });
  child.unref();

  const id = identify(child.pid as number);
  try {
    service.onSpawn(id);
    if (await becomesReady(id, service.isReady)) return id;
    const reason = isAlive(id) ? 'it took too long' : lastError(logFile, logStart);
    throw new MootError(`${name} did not start: ${reason}\nIts log is ${logFile}.`);
  } catch (error) {
    await stopProcess(id, STOP_GRACE_MS);
    throw error;
  }
}

/** False if the process ends first, or takes too long. */
export async function becomesReady(id: ProcessId, isReady: () => Promise<unknown>): Promise<boolean> {
  for (const deadline = Date.now() + START_TIMEOUT_MS; isAlive(id) && Date.now() < deadline; await sleep(15)) {
    if (await isReady()) return true;
  }
  return false;
}
