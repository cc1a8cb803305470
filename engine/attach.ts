import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { MootError } from '../domain/errors';
import { open, type Attach } from './channel';
import { launchDaemon, type Command } from './launch';
import { withLock } from './lock';
import { isAlive, stopProcess } from './processes';
import { enginePath, logPath, readRecord } from './state';

/** How long a daemon that is starting or stopping may go without answering, before it is killed. */
const UNRESPONSIVE_MS = 40_000;

export interface Attachment {
  profile: string;
  socket: Socket;
}

/** Held by whoever starts, replaces or stops the daemon. */
export function withEngineLock<T>(home: string, work: () => Promise<T>): Promise<T> {
  return withLock(enginePath(home, 'engine.lock'), work);
}

/** Connects to the daemon, after starting or replacing it if need be. */
export async function attach(command: Command, request: Attach): Promise<Attachment> {
  const found = await tryAttach(command.home, request);
  return typeof found === 'object' ? found : withEngineLock(command.home, () => attachOrLaunch(command, request));
}

/** After a lost connection: joins the next daemon or starts one. Nothing if the engine was stopped on purpose. */
export async function reattach(command: Command, request: Attach): Promise<Attachment | undefined> {
  const { home } = command;
  return withEngineLock(home, async () => {
    const found = await attachIfAlive(home, { ...request, fingerprint: undefined });
    if (typeof found === 'object') return found;
    return readRecord(home, 'worker') && attachOrLaunch(command, request);
  });
}

async function attachOrLaunch(command: Command, request: Attach): Promise<Attachment> {
  const { home, say } = command;
  const found = await attachIfAlive(home, request);
  if (typeof found === 'object') return found;

  const replaces = found === 'outdated' ? readRecord(home, 'worker') : undefined;
  if (replaces) say("Replacing the worker: moot's build, encryption key, archive or proxy has changed.");
  await launchDaemon(command, { type: 'launch', attach: request, replaces });
  const started = await tryAttach(home, request);
  if (typeof started === 'object') return started;
  throw new MootError(`The worker stopped as soon as it had started. Its log is ${logPath(home, 'worker')}.`);
}

/** Waits for a daemon that is starting or stopping. When this says `absent`, none runs. */
async function attachIfAlive(home: string, request: Attach): ReturnType<typeof tryAttach> {
  const deadline = Date.now() + UNRESPONSIVE_MS;
  for (;;) {
    const daemon = readRecord(home, 'worker')?.process;
    const found = await tryAttach(home, request);
    if (found !== 'absent' || !isAlive(daemon)) return found;
    await (Date.now() < deadline ? sleep(50) : stopProcess(daemon, 0));
  }
}

async function tryAttach(home: string, request: Attach): Promise<Attachment | 'outdated' | 'absent'> {
  const daemon = readRecord(home, 'worker');
  const reply = daemon?.socket && isAlive(daemon.process) ? await open(daemon.socket, request) : undefined;
  if (!reply) return 'absent';
  if (reply.answer.profile) return { profile: reply.answer.profile, socket: reply.socket };
  reply.socket.destroy();
  return 'outdated';
}
