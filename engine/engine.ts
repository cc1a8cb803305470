import type { Config } from '../domain/config/config';
import { InputError, isDiskFull, messageOf, MootError } from '../domain/errors';
import { attach, withEngineLock } from './attach';
import { workerFingerprint } from './build';
import { removeSocket, requestStop, type Attach } from './channel';
import { ensureWritableHome, explainWriteError, homeProblem } from './home';
import type { Command } from './launch';
import { isAlive, killAfter, stopProcess, type ProcessId } from './processes';
import { serverAt } from './temporal/server';
import { readRecord, removeRecord } from './state';
import { stayAttached } from './stay-attached';
import type { TemporalTarget } from './temporal/target';

const DEFAULT_IDLE_MS = 10 * 60_000;
/** More than the worker takes to drain and to stop the rest. */
const STOP_GRACE_MS = 15_000;

interface EngineOptions extends Command {
  config: Config;
  /** Keep running when idle, until `stopEngine`. */
  stay?: boolean;
}

export interface Engine extends TemporalTarget {
  /** The ID under which the worker holds this config's providers. */
  profile: string;
  /** Until this is called or the process ends, the engine is not idle, and a worker that dies is started again. */
  release(): void;
  /** Aborted, with a MootError that names the cause, when the engine cannot come back. */
  lost: AbortSignal;
}

export interface EngineStatus {
  /** Both the server and the worker, and there is no `problem`. */
  running: boolean;
  /** Why the processes that run can do no work, such as a full disk. */
  problem?: string;
  address: string | null;
  namespace: string | null;
  ui_url: string | null;
  /** moot's own page and HTTP API, which `moot up` adds. */
  http_url: string | null;
  temporal_http_url: string | null;
  pids: { server: number | null; worker: number | null; ollama?: number };
}

/** Starts whatever is missing of the embedded engine, and hands the config to its worker. */
export async function ensureEngine(options: EngineOptions): Promise<Engine> {
  const { home, env, config, stay = false } = options;
  const idleMs = await idleTimeout(env);
  const request: Attach = { type: 'attach', fingerprint: workerFingerprint(env), config, stay, idleMs };
  ensureWritableHome(home);
  const { profile, socket } = await attach(options, request).catch((error: unknown) => {
    const { code } = error as NodeJS.ErrnoException;
    throw isDiskFull(error) || code === 'EACCES' ? explainWriteError(home, error) : (homeProblem(home) ?? error);
  });
  const server = readRecord(home, 'server');
  if (!server) throw new MootError(`The engine's state in ${home} was removed while it started.`);
  const { address, namespace, connectionOptions, ui_url } = serverAt(server.process, server.ports);

  const [released, lost] = [new AbortController(), new AbortController()];
  stayAttached(options, request, socket, released.signal).catch((error: unknown) =>
    lost.abort(error instanceof MootError ? error : new MootError(`Lost the engine in ${home}: ${messageOf(error)}`)),
  );
  return { address, namespace, connectionOptions, ui_url, profile, release: () => released.abort(), lost: lost.signal };
}

export function engineStatus(home: string): EngineStatus {
  const pidOf = (id?: ProcessId): number | null => (isAlive(id) ? id.pid : null);
  const record = readRecord(home, 'server');
  const server = record && isAlive(record.process) ? serverAt(record.process, record.ports) : undefined;
  const worker = pidOf(readRecord(home, 'worker')?.process);
  const ollama = pidOf(readRecord(home, 'ollama')?.process);
  const problem = server || worker ? homeProblem(home)?.message : undefined;
  return {
    running: server !== undefined && worker !== null && !problem,
    ...(problem && { problem }),
    address: server?.address ?? null,
    namespace: server?.namespace ?? null,
    ui_url: server?.ui_url ?? null,
    http_url: (worker && readRecord(home, 'worker')?.http_url) || null,
    temporal_http_url: server?.http_url ?? null,
    pids: { server: server?.process.pid ?? null, worker, ...(ollama !== null && { ollama }) },
  };
}

/** Leaves no process behind, and every debate on disk. Resolves to whether anything was running. */
export async function stopEngine(home: string): Promise<boolean> {
  const isRunning = (): boolean => Object.values(engineStatus(home).pids).some(Boolean);
  if (!isRunning() && !readRecord(home, 'worker')) return false;
  return withEngineLock(home, async () => {
    const wasRunning = isRunning();
    const worker = readRecord(home, 'worker');
    if (worker) await requestStop(worker, 'stopped');
    await killAfter(worker?.process, STOP_GRACE_MS);
    // A worker that was alive has stopped these itself.
    const rest = [
      readRecord(home, 'server')?.process,
      readRecord(home, 'ollama')?.process,
      ...(worker?.draining ?? []),
    ];
    await Promise.all(rest.map((id) => stopProcess(id, 3000)));
    removeSocket(worker?.socket);
    removeRecord(home, 'worker');
    return wasRunning;
  }).catch((error: unknown) => {
    throw homeProblem(home) ?? error;
  });
}

async function idleTimeout({ MOOT_IDLE_TIMEOUT: text }: NodeJS.ProcessEnv): Promise<number> {
  if (!text) return DEFAULT_IDLE_MS;
  const { durationSchema, toMillis } = await import('../domain/config/duration');
  const parsed = durationSchema.safeParse(Number.isNaN(Number(text)) ? text : Number(text));
  if (!parsed.success) throw new InputError(`MOOT_IDLE_TIMEOUT: ${parsed.error.issues[0]?.message}.`);
  return toMillis(parsed.data);
}
