import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, MootError } from '../domain/errors';
import { reattach } from './attach';
import type { Attach } from './channel';
import { homeProblem } from './home';
import type { Command } from './launch';
import { logPath, readRecord } from './state';

const CHECK_MS = 500;
const RELAUNCH_MS = 3000;
/** How long a command waits for what only a person can mend. It is enough for `moot down && moot up`. */
const GRACE_MS = 10_000;
/** A command gives up on a daemon that dies this often, each time within `STEADY_MS` of its start. */
const MAX_CRASHES = 5;
const STEADY_MS = 10_000;
const STOPPED = 'The engine was stopped. Open debates carry on when it next starts, as with `moot up`.';

/** Brings back a daemon that dies, until `released`. Rejects with the cause when the engine cannot come back. */
export async function stayAttached(
  command: Command,
  request: Attach,
  socket: Socket,
  released: AbortSignal,
): Promise<void> {
  const { home, say } = command;
  const port = (): number | undefined => readRecord(home, 'server')?.ports.grpc;
  const firstPort = port();
  let [attachedAt, soundAt, crashes, said] = [Date.now(), Date.now(), 0, ''];

  function sayOnce(reason: string): void {
    if (!said && !released.aborted) say(`Waiting: ${(said = reason)}`);
  }

  async function reconnect(): Promise<void> {
    try {
      socket = (await reattach(command, request))?.socket ?? socket;
    } catch (error) {
      // What keeps a daemon from starting, such as a database that is away, may be transient.
      sayOnce(messageOf(error));
      return sleep(RELAUNCH_MS, undefined, { ref: false });
    }
    if (socket.closed) return;
    crashes = Date.now() - attachedAt > STEADY_MS ? 1 : crashes + 1;
    attachedAt = Date.now();
    if (crashes > MAX_CRASHES) throw new MootError(`The worker keeps stopping. Its log is ${logPath(home, 'worker')}.`);
    if (port() !== firstPort) throw new MootError('The engine is now at another address. Run the command again.');
  }

  released.addEventListener('abort', () => socket.destroy());
  try {
    while (await sleep(CHECK_MS, true, { ref: false, signal: released }).catch(() => false)) {
      const problem =
        homeProblem(home) ?? (socket.closed && !readRecord(home, 'worker') ? new MootError(STOPPED) : undefined);
      if (problem) {
        if (Date.now() - soundAt > GRACE_MS) throw problem;
        sayOnce(problem.message);
        continue;
      }
      if (socket.closed) await reconnect();
      if (!socket.closed) said = '';
      soundAt = Date.now();
    }
  } finally {
    socket.destroy();
  }
}
