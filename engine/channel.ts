/**
 * The socket over which commands and daemons talk to a daemon: one request and one answer, each a line of JSON.
 * Different builds speak this to each other, so add fields, but never change one.
 */
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import type { Config, Profile } from '../domain/config/config';
import { InputError, messageOf, MootError } from '../domain/errors';
import { isAlive, signal } from './processes';
import { enginePath, type WorkerRecord } from './state';

/** The limit is 108 bytes on Linux and 104 on macOS, and Node silently truncates a longer path. */
const MAX_PATH_BYTES = 100;
const MAX_MESSAGE_CHARS = 32 * 2 ** 20;
const TIMEOUT_MS = { launch: 90_000, attach: 45_000, 'hand-over': 45_000, stop: 3000 };
const TEMP_FOLDER = '/tmp/moot-socket-';

/** Gives the daemon a command's config. The connection then stays open for as long as the command needs the engine. */
export interface Attach {
  type: 'attach';
  /** A daemon with another one is to be replaced. Absent when a command only reconnects. */
  fingerprint?: string;
  config: Config;
  stay: boolean;
  idleMs: number;
}

/** The first request to a daemon, from the command that spawned it. It is answered when the engine is ready. */
export interface Launch {
  type: 'launch';
  attach: Attach;
  /** A healthy daemon, which stays in charge unless the new one starts. */
  replaces?: WorkerRecord;
}

interface Stop {
  type: 'stop';
  reason: 'stopped' | 'replaced';
}

/** `hand-over` is how a new daemon gets the configs, with their keys, from the one that it replaces. */
export type Request = Launch | Attach | { type: 'hand-over' } | Stop;

export interface Answer {
  profile?: string;
  outdated?: boolean;
  profiles?: Profile[];
  error?: string;
  badInput?: boolean;
}

/** Leaves the connection open. Resolves to nothing if no daemon listens, or if it goes away before it answers. */
export async function open(path: string, request: Request): Promise<{ answer: Answer; socket: Socket } | undefined> {
  if (!isInOwnFolder(path)) return undefined;
  const socket = connect(path).setTimeout(TIMEOUT_MS[request.type], () => socket.destroy());
  socket.write(`${JSON.stringify(request)}\n`);
  const answer = await readMessage<Answer>(socket);
  if (!answer) return undefined;
  socket.setTimeout(0).unref();
  if (!answer.error) return { answer, socket };
  socket.destroy();
  throw new (answer.badInput ? InputError : MootError)(answer.error);
}

/** As `open`, but closes the connection. */
export async function ask(path: string | undefined, request: Request): Promise<Answer | undefined> {
  const reply = path ? await open(path, request) : undefined;
  reply?.socket.destroy();
  return reply?.answer;
}

/** A daemon that is hung does not answer, and one of release 0.1.0 does not know the request. Those get a signal. */
export async function requestStop({ process, socket }: WorkerRecord, reason: Stop['reason']): Promise<void> {
  const answer = isAlive(process) && (await ask(socket, { type: 'stop', reason }).catch(() => undefined));
  if (!answer) signal(process, reason === 'replaced' ? 'SIGUSR2' : 'SIGTERM');
}

export interface Listener {
  path: string;
  connections(): number;
  close(): void;
}

export type Handler = (request: Request, connection: Socket) => Promise<Answer>;

export async function listen(path: string, handle: Handler): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer(async (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    const request = await readMessage<Request>(socket);
    if (!request) return;
    const answer = await handle(request, socket).catch((error: unknown): Answer => ({
      error: messageOf(error),
      badInput: error instanceof InputError,
    }));
    socket.write(`${JSON.stringify(answer)}\n`);
  });
  await once(server.listen(path), 'listening');
  chmodSync(path, 0o600);
  return {
    path,
    connections: () => sockets.size,
    close() {
      server.close();
      for (const socket of sockets) socket.destroySoon();
      removeSocket(path);
    },
  };
}

/** Keys travel over the socket, so it lies in a folder that only its owner can enter. */
export async function newSocketPath(home: string): Promise<string> {
  const path = enginePath(home, `${randomBytes(3).toString('hex')}.sock`);
  // Some file systems hold no sockets.
  const fits = Buffer.byteLength(path) <= MAX_PATH_BYTES;
  const trial = fits ? await listen(path, async () => ({})).catch(() => undefined) : undefined;
  trial?.close();
  return trial ? path : join(mkdtempSync(TEMP_FOLDER), 'sock');
}

export function removeSocket(path: string | undefined): void {
  if (!path || !isInOwnFolder(path)) return;
  const isTemp = dirname(dirname(path)) === '/tmp' && path.startsWith(TEMP_FOLDER);
  rmSync(isTemp ? dirname(path) : path, { recursive: isTemp, force: true });
}

/** After a reboot, another user could have made a folder of the same name under /tmp. */
function isInOwnFolder(path: string): boolean {
  return statSync(dirname(path), { throwIfNoEntry: false })?.uid === process.getuid?.();
}

function readMessage<T>(socket: Socket): Promise<T | undefined> {
  return new Promise((resolve) => {
    let text = '';
    socket.on('error', () => socket.destroy()).on('close', () => resolve(undefined));
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      text += chunk;
      if (text.length > MAX_MESSAGE_CHARS) socket.destroy();
      if (!chunk.endsWith('\n')) return;
      try {
        resolve(JSON.parse(text) as T);
      } catch {
        socket.destroy();
      }
    });
  });
}
