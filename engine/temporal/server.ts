import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { MootError } from '../../domain/errors';
import { callLoopback } from '../loopback';
import { freePort, LOOPBACK } from '../ports';
import { stopProcess, type ProcessId } from '../processes';
import { becomesReady, startService } from '../service';
import type { TemporalTarget } from './target';
import { commandFor } from './binary';

const NAMESPACE = 'default';
const SEARCH_ATTRIBUTES = ['MootClient', 'MootProtocol', 'MootStatus'];
const RETENTION = `${10 * 365 * 86_400}s`;

const TUNING = [
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--sqlite-pragma', 'synchronous=NORMAL'],
  ['--dynamic-config-value', 'system.enableActivityEagerExecution=true'],
  // A query whose worker dies blocks the other tasks of its partition, unless that is the first.
  // All four are still read, for the tasks that an older build left in them.
  ['--dynamic-config-value', 'matching.numTaskqueueWritePartitions=1'],
];

export interface ServerPorts {
  grpc: number;
  http: number;
  ui: number;
}

interface ServerOptions {
  binary: string;
  /** The server takes no lock on this file: the caller sees to it that only one runs. */
  dbFile: string;
  /** By default beside the database. */
  logFile?: string;
  /** Each is used if it is free. */
  ports?: Partial<ServerPorts>;
  onSpawn?: (process: ProcessId, ports: ServerPorts) => void;
}

export interface Server extends TemporalTarget {
  ui_url: string;
  http_url: string;
  ports: ServerPorts;
  process: ProcessId;
  stop(): Promise<void>;
}

/** Starts Temporal's dev server in the background. It runs until it is stopped, even if the caller exits. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const server = await launch(options);
  if (await keepsHistory(server)) return server;

  // A running server takes 10 s to notice a new retention, and a workflow that closes meanwhile keeps the old one.
  // A restart is much quicker, and happens once in a database's life.
  const config = { workflowExecutionRetentionTtl: RETENTION };
  const raised = await callLoopback(`${namespaceUrl(server.ports)}/update`, { config });
  await stopProcess(server.process, 0);
  if (!raised) throw new MootError("Temporal's server refused to keep history for more than a day.");
  return launch({ ...options, ports: server.ports });
}

/** Whether a server that somebody else started is, or is about to be, fit for a workflow. */
export async function isUsable(server: Server): Promise<boolean> {
  return (await becomesReady(server.process, () => isReady(server.ports))) && keepsHistory(server);
}

async function launch(options: ServerOptions): Promise<Server> {
  const { binary, dbFile, logFile = `${dbFile}.log` } = options;
  const ports = await choosePorts(options.ports);
  mkdirSync(dirname(dbFile), { recursive: true, mode: 0o700 });

  const id = await startService({
    name: "Temporal's server",
    // The server stores the file's name as given, so a whole path would tie the database to its folder.
    command: [...commandFor(binary), ...flags(basename(dbFile), ports)],
    cwd: dirname(dbFile),
    // It gets no key, no proxy and none of the user's TEMPORAL_* settings.
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    logFile,
    onSpawn: (spawned) => options.onSpawn?.(spawned, ports),
    isReady: () => isReady(ports),
  });
  for (const file of [dbFile, `${dbFile}-wal`, `${dbFile}-shm`].filter(existsSync)) chmodSync(file, 0o600);
  return serverAt(id, ports);
}

export function serverAt(process: ProcessId, ports: ServerPorts): Server {
  return {
    address: `${LOOPBACK}:${ports.grpc}`,
    namespace: NAMESPACE,
    connectionOptions: {},
    ui_url: `http://${LOOPBACK}:${ports.ui}`,
    http_url: `http://${LOOPBACK}:${ports.http}`,
    ports,
    process,
    stop: () => stopProcess(process, 3000),
  };
}

function namespaceUrl(ports: ServerPorts): string {
  return `http://${LOOPBACK}:${ports.http}/api/v1/namespaces/${NAMESPACE}`;
}

/** The search attributes are the last thing that the server sets up. */
async function isReady(ports: ServerPorts): Promise<boolean> {
  const attributes = await callLoopback(`${namespaceUrl(ports)}/search-attributes`);
  return SEARCH_ATTRIBUTES.every((name) => attributes?.includes(name));
}

/** One day is the server's default. Any other retention is moot's, or the user's own choice. */
async function keepsHistory(server: Server): Promise<boolean> {
  const settings = await callLoopback(namespaceUrl(server.ports));
  return settings !== undefined && !/"workflowExecutionRetentionTtl":\s*"86400s"/.test(settings);
}

async function choosePorts(preferred: Partial<ServerPorts> = {}): Promise<ServerPorts> {
  const grpc = await freePort(preferred.grpc, [preferred.http, preferred.ui]);
  const http = await freePort(preferred.http, [grpc, preferred.ui]);
  return { grpc, http, ui: await freePort(preferred.ui, [grpc, http]) };
}

function flags(dbFile: string, ports: ServerPorts): string[] {
  return [
    ['server', 'start-dev', '--db-filename', dbFile, '--ip', LOOPBACK],
    ['--port', `${ports.grpc}`, '--http-port', `${ports.http}`, '--ui-port', `${ports.ui}`],
    ...TUNING,
    ...SEARCH_ATTRIBUTES.map((name) => ['--search-attribute', `${name}=Keyword`]),
  ].flat();
}
