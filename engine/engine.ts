import type { Config } from '../domain/config/config';
import { FULL_DISK, InputError, isDiskFull, MootError } from '../domain/errors';
import { attach, stayAttached, withEngineLock, type Command } from './attach';
import { workerFingerprint } from './build';
import { ask, removeSocket, type Attach, type WorkflowStart } from './channel';
import { ensureHome } from './home';
import { isAlive, stopProcess, type ProcessId } from './processes';
import { serverAt } from './server';
import { readRecord, removeRecord } from './state';
import type { TemporalTarget } from './target';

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
  /** Resolves to the run's ID, or to nothing if for any reason the worker did not say that it started. */
  startWorkflow(start: WorkflowStart): Promise<string | undefined>;
  /** Until this is called or the process ends, the engine is not idle, and a worker that dies is started again. */
  release(): void;
  /** Aborted, with a MootError that names the cause, when the engine cannot come back. */
  lost: AbortSignal;
}

export interface EngineStatus {
  /** Both the server and the worker. */
  running: boolean;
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
  ensureHome(home);
  const attachment = await attach(options, request).catch((error: unknown) => {
    throw isDiskFull(error) ? new MootError(`${home} ${FULL_DISK}`) : error;
  });
  const lost = new AbortController();
  const release = stayAttached(options, request, attachment, lost);

  const server = readRecord(home, 'server');
  if (!server) throw new MootError(`The engine's state in ${home} was removed while it started.`);
  const { address, namespace, connectionOptions, ui_url } = serverAt(server.process, server.ports);
  const startWorkflow = (start: WorkflowStart): Promise<string | undefined> => startOnWorker(home, start);
  return {
    address,
    namespace,
    connectionOptions,
    ui_url,
    profile: attachment.profile,
    startWorkflow,
    release,
    lost: lost.signal,
  };
}

async function startOnWorker(home: string, start: WorkflowStart): Promise<string | undefined> {
  const path = readRecord(home, 'worker')?.socket;
  const reply = path ? await ask(path, { type: 'start', ...start }).catch(() => undefined) : undefined;
  reply?.socket.destroy();
  return reply?.answer.runId;
}

export function engineStatus(home: string): EngineStatus {
  const pidOf = (id?: ProcessId): number | null => (isAlive(id) ? id.pid : null);
  const record = readRecord(home, 'server');
  const server = record && isAlive(record.process) ? serverAt(record.process, record.ports) : undefined;
  const worker = pidOf(readRecord(home, 'worker')?.process);
  const ollama = pidOf(readRecord(home, 'ollama')?.process);
  return {
    running: server !== undefined && worker !== null,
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
  if (!(['worker', 'server', 'ollama'] as const).some((name) => readRecord(home, name))) return false;
  return withEngineLock(home, async () => {
    const wasRunning = Object.values(engineStatus(home).pids).some(Boolean);
    const worker = readRecord(home, 'worker');
    await stopProcess(worker?.process, STOP_GRACE_MS);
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
  });
}

async function idleTimeout({ MOOT_IDLE_TIMEOUT: text }: NodeJS.ProcessEnv): Promise<number> {
  if (!text) return DEFAULT_IDLE_MS;
  const { durationSchema, toMillis } = await import('../domain/config/duration');
  const parsed = durationSchema.safeParse(Number.isNaN(Number(text)) ? text : Number(text));
  if (!parsed.success) throw new InputError(`MOOT_IDLE_TIMEOUT: ${parsed.error.issues[0]?.message}.`);
  return toMillis(parsed.data);
}
