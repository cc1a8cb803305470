import { setTimeout as sleep } from 'node:timers/promises';
import { callLoopback } from '../../engine/loopback';
import { isAlive, signal, type ProcessId } from '../../engine/processes';
import { serverAt } from '../../engine/temporal/server';
import { readRecord } from '../../engine/state';
import type { Postgres } from '../../test/support/postgres';
import type { Dice } from './dice';
import type { FailingProviders } from './providers';

export const STRIKES = ['worker', 'server', 'frozen server', 'database', 'providers'] as const;
type Kind = (typeof STRIKES)[number];

/** From the blow until that part serves again. */
export interface Outage {
  kind: Kind;
  from: number;
  to: number;
}

export interface Pace {
  /** Between one strike and the next. */
  longestPauseMs: number;
  /** A cycle is one strike of each kind. The first is always whole. */
  mostCycles?: number;
}

interface Targets {
  home: string;
  postgres: Postgres;
  providers: FailingProviders;
}

/** Longer than the heartbeat timeout, so that Temporal gives up on the calls in flight. */
const FROZEN_MS = [9000, 16_000] as const;
const AWAY_MS = [2000, 8000] as const;
const COMEBACK_MS = 120_000;

/** Signals go only to the processes that this run's own engine has on record. moot must bring them back by itself. */
export async function strikeUntil(
  over: AbortSignal,
  { home, postgres, providers }: Targets,
  dice: Dice,
  { longestPauseMs, mostCycles = Infinity }: Pace,
): Promise<Outage[]> {
  async function serving(part: 'worker' | 'server'): Promise<ProcessId | undefined> {
    const [worker, server] = [readRecord(home, 'worker'), readRecord(home, 'server')];
    if (part === 'worker') return worker?.socket && isAlive(worker.process) ? worker.process : undefined;
    if (!server || !isAlive(server.process)) return undefined;
    const url = `${serverAt(server.process, server.ports).http_url}/api/v1/namespaces/default`;
    return (await callLoopback(url)) ? server.process : undefined;
  }

  async function whenServing(part: 'worker' | 'server', dead?: ProcessId): Promise<ProcessId> {
    for (const deadline = Date.now() + COMEBACK_MS; Date.now() < deadline; await sleep(100)) {
      const found = await serving(part);
      if (found && found.pid !== dead?.pid) return found;
    }
    throw new Error(`The ${part} did not come back within ${COMEBACK_MS / 1000} s.`);
  }

  async function strike(kind: Kind, name: string): Promise<Outage> {
    const part = kind === 'worker' ? kind : 'server';
    const victim = kind === 'database' || kind === 'providers' ? undefined : await whenServing(part);
    const from = Date.now();
    if (kind === 'database') {
      await postgres.halt();
      await sleep(dice.between(...AWAY_MS, name));
      await postgres.resume();
    } else if (kind === 'providers') {
      providers.outage = dice.pick(['overload', 'reset', 'rate_limit'] as const, `fault ${name}`);
      await sleep(dice.between(...AWAY_MS, name));
      providers.outage = undefined;
    } else {
      // The engine replaces a dead server within seconds, so a long outage takes a server that hangs first.
      if (kind === 'frozen server') {
        signal(victim, 'SIGSTOP');
        await sleep(dice.between(...FROZEN_MS, name));
      }
      signal(victim, 'SIGKILL');
      await whenServing(part, victim);
    }
    return { kind, from, to: Date.now() };
  }

  // Outages of different parts may overlap.
  const outages: Promise<Outage>[] = [];
  const latest = new Map<string, Promise<unknown>>();
  for (let cycle = 0; cycle < mostCycles && !over.aborted; cycle++) {
    for (const kind of dice.shuffled(STRIKES, `cycle ${cycle}`)) {
      const [name, part] = [`${kind} ${cycle}`, kind.replace('frozen ', '')];
      await sleep(dice.between(0, longestPauseMs, `pause ${name}`), undefined, { signal: over }).catch(() => undefined);
      await latest.get(part);
      if (over.aborted && cycle > 0) break;
      const outage = strike(kind, name);
      outages.push(outage);
      latest.set(part, Promise.allSettled([outage]));
    }
  }
  await Promise.all(latest.values());
  return Promise.all(outages);
}
