import { randomInt } from 'node:crypto';
import getPort, { clearLockedPorts } from 'get-port';

export const LOOPBACK = '127.0.0.1';

/** Below the range from which systems hand out ports, so that a port is likely to be free again after a restart. */
const RANGE = [20_000, 30_000] as const;

export function freePort(preferred?: number, taken: (number | undefined)[] = []): Promise<number> {
  // get-port withholds a port for 30 s after giving it out, but a server that restarts needs the same one.
  clearLockedPorts();
  const port = Array.from({ length: 100 }, (_, index) => (index === 0 && preferred) || randomInt(...RANGE));
  return getPort({ host: LOOPBACK, port, exclude: taken.filter((other) => other !== undefined) });
}
