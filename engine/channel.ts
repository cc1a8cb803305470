import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import type { Config, Profile } from '../domain/config/config';
import { messageOf, MootError } from '../domain/errors';
import { enginePath } from './state';

/** The limit is 108 bytes on Linux and 104 on macOS, and Node cuts a longer path short without a word. */
const MAX_PATH_BYTES = 100;
const MAX_MESSAGE_CHARS = 32 * 2 ** 20;
const ANSWER_TIMEOUT_MS = 45_000;
const SPARE_FOLDER = 'moot-socket-';

/** A command's greeting. The connection then stays open for as long as the command needs the engine. */
export interface Attach {
  type: 'attach';
  /** A worker with another one is to be replaced. Absent when a command only comes back after a lost connection. */
  fingerprint?: string;
  config: Config;
  stay: boolean;
  idleMs: number;
}

/** A workflow for the worker to start, whose client is loaded and connected already. */
export interface WorkflowStart {
  workflowType: string;
  workflowId: string;
  args: unknown[];
}

/** One line of JSON each way. Different builds speak this to each other: add fields, but never change one. */
export type Request = Attach | { type: 'hand-over' } | ({ type: 'start' } & WorkflowStart);
export interface Answer {
  profile?: string;
  outdated?: boolean;
  profiles?: Profile[];
  runId?: string;
  error?: string;
}

/** Resolves to nothing if no worker listens, or if it goes away before it answers. */
export async function ask(path: string, request: Request): Promise<{ answer: Answer; socket: Socket } | undefined> {
  // After a reboot, another user could have made a folder of the same name under /tmp.
  if (statSync(dirname(path), { throwIfNoEntry: false })?.uid !== process.getuid?.()) return undefined;
  const socket = connect(path).setTimeout(ANSWER_TIMEOUT_MS, () => socket.destroy());
  socket.write(`${JSON.stringify(request)}\n`);
  const answer = await readMessage<Answer>(socket);
  if (!answer) return undefined;
  socket.setTimeout(0).unref();
  if (!answer.error) return { answer, socket };
  socket.destroy();
  throw new MootError(answer.error);
}

export interface Listener {
  path: string;
  connections(): number;
  close(): void;
}

/** Keys travel over this socket, so it lies in a folder that only its owner can enter. */
export async function listen(home: string, answer: (request: Request) => Promise<Answer>): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer(async (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    const request = await readMessage<Request>(socket);
    if (!request) return;
    const reply = await answer(request).catch((error: unknown) => ({ error: messageOf(error) }));
    socket.write(`${JSON.stringify(reply)}\n`);
  });
  const bind = async (path: string): Promise<string> => {
    if (Buffer.byteLength(path) > MAX_PATH_BYTES) throw new Error('The path is too long for a socket.');
    await once(server.listen(path), 'listening');
    chmodSync(path, 0o600);
    return path;
  };

  // Some file systems hold no sockets.
  const path = await bind(enginePath(home, `${process.pid}.sock`)).catch(() =>
    bind(join(mkdtempSync(`/tmp/${SPARE_FOLDER}`), 'sock')),
  );
  return {
    path,
    connections: () => sockets.size,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      removeSocket(path);
    },
  };
}

export function removeSocket(path: string | undefined): void {
  if (!path || statSync(dirname(path), { throwIfNoEntry: false })?.uid !== process.getuid?.()) return;
  const isSpare = dirname(dirname(path)) === '/tmp' && basename(dirname(path)).startsWith(SPARE_FOLDER);
  rmSync(isSpare ? dirname(path) : path, { recursive: isSpare, force: true });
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
