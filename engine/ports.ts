import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';
import { MootError } from '../domain/errors';

export const LOOPBACK = '127.0.0.1';

/** Below the range from which systems hand out ports, so that a port is likely to be free again after a restart. */
const RANGE = [20_000, 30_000] as const;

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().once('error', () => resolve(false));
    probe.listen(port, LOOPBACK, () => probe.close(() => resolve(true)));
  });
}

export async function freePort(preferred?: number, taken: (number | undefined)[] = []): Promise<number> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = attempt === 0 && preferred ? preferred : randomInt(...RANGE);
    if (!taken.includes(port) && (await isFree(port))) return port;
  }
  throw new MootError(`Found no free port on ${LOOPBACK} from ${RANGE[0]} to ${RANGE[1]}.`);
}
