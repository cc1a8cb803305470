import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, MootError } from '../domain/errors';
import { ask, type Attach } from './channel';
import { launchWorker } from './launch';
import { withLock } from './lock';
import { isAlive, stopProcess } from './processes';
import type { Say } from './programs';
import { enginePath, logPath, readRecord } from './state';

/** How long a worker that is starting or stopping may go without answering. */
const PATIENCE_MS = 40_000;
/** A command gives up on a worker that dies this often, each time within `STEADY_MS` of its start. */
const MAX_CRASHES = 5;
const STEADY_MS = 10_000;
const RELAUNCH_MS = 3000;

export interface Command {
  home: string;
  env: NodeJS.ProcessEnv;
  say: Say;
}

interface Attachment {
  profile: string;
  socket: Socket;
}

/** Held by whoever starts, replaces or stops the worker. */
export function withEngineLock<T>(home: string, work: () => Promise<T>): Promise<T> {
  return withLock(enginePath(home, 'engine.lock'), work);
}

export async function attach(command: Command, request: Attach): Promise<Attachment> {
  const warm = await greet(command.home, request);
  return typeof warm === 'object' ? warm : withEngineLock(command.home, () => attachOrLaunch(command, request));
}

/** Until the returned function is called, brings back a worker that dies. */
export function stayAttached(command: Command, request: Attach, first: Attachment, lost: AbortController): () => void {
  let current: Attachment | undefined = first;
  let released = false;

  async function follow(): Promise<void> {
    for (let crashes = 1; current; crashes++) {
      const { socket } = current;
      const since = Date.now();
      if (released) socket.destroy();
      if (!socket.closed) await new Promise((resolve) => socket.once('close', resolve));
      if (Date.now() - since > STEADY_MS) crashes = 1;
      await sleep(200 * crashes, undefined, { ref: false });
      if (released) return;
      if (crashes > MAX_CRASHES)
        throw new MootError(`It keeps stopping. Its log is ${logPath(command.home, 'worker')}.`);
      current = await comeBack();
    }
  }

  /** What stops a worker from starting, such as a database that is away or a full disk, may pass. */
  async function comeBack(): Promise<Attachment | undefined> {
    for (let tries = 0; !released; tries++) {
      try {
        return await reattach(command, request);
      } catch (error) {
        if (tries === 0) command.say(`Waiting: ${messageOf(error)}`);
        await sleep(RELAUNCH_MS, undefined, { ref: false });
      }
    }
    return undefined;
  }
  follow().catch((error: unknown) => lost.abort(new MootError(`Lost the background worker. ${messageOf(error)}`)));

  return () => {
    released = true;
    current?.socket.destroy();
  };
}

/** After a lost connection: joins the worker's successor or starts one, unless the engine was stopped on purpose. */
async function reattach(command: Command, request: Attach): Promise<Attachment | undefined> {
  const { home } = command;
  if (!readRecord(home, 'worker')) return undefined;
  return withEngineLock(home, async () => {
    const found = await greetPatiently(home, { ...request, fingerprint: undefined });
    if (typeof found === 'object') return found;
    return readRecord(home, 'worker') && attachOrLaunch(command, request);
  });
}

async function attachOrLaunch({ home, env, say }: Command, request: Attach): Promise<Attachment> {
  const found = await greetPatiently(home, request);
  if (typeof found === 'object') return found;

  const replaces = found === 'outdated' ? readRecord(home, 'worker') : undefined;
  if (replaces) say("Replacing the worker: moot's build, encryption key, archive or proxy has changed.");
  await launchWorker({ home, attach: request, replaces }, env, say);
  const started = await greet(home, request);
  if (typeof started === 'object') return started;
  throw new MootError(`The worker stopped as soon as it had started. Its log is ${logPath(home, 'worker')}.`);
}

/** When this says `absent`, no worker runs. */
async function greetPatiently(home: string, request: Attach): ReturnType<typeof greet> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const worker = readRecord(home, 'worker')?.process;
    const found = await greet(home, request);
    if (found !== 'absent' || !isAlive(worker)) return found;
    await (Date.now() < deadline ? sleep(50) : stopProcess(worker, 0));
  }
}

async function greet(home: string, request: Attach): Promise<Attachment | 'outdated' | 'absent'> {
  const worker = readRecord(home, 'worker');
  const reply = worker?.socket && isAlive(worker.process) ? await ask(worker.socket, request) : undefined;
  if (!reply) return 'absent';
  if (reply.answer.profile) return { profile: reply.answer.profile, socket: reply.socket };
  reply.socket.destroy();
  return 'outdated';
}
