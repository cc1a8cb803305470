import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A pid alone may be another process's after a crash or a reboot. With the moment of its start, it names one process. */
export interface ProcessId {
  pid: number;
  started: string;
}

export function identify(pid: number): ProcessId {
  return { pid, started: startOf(pid) ?? '' };
}

export function isAlive(id: ProcessId | undefined): id is ProcessId {
  return id !== undefined && id.pid > 1 && Boolean(id.started) && startOf(id.pid) === id.started;
}

function startOf(pid: number): string | undefined {
  try {
    if (process.platform === 'linux') {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      // A zombie whose other threads are still exiting has not yet let go of its files and ports.
      if (fields[0] === 'Z' && Number(fields[17]) <= 1) return undefined;
      return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()}/${fields[19]}`;
    }
    const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
    const line = execFileSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], { encoding: 'utf8', env }).trim();
    return line.startsWith('Z') ? undefined : line.replace(/^\S+\s+/, '');
  } catch {
    return undefined;
  }
}

export function signal(id: ProcessId | undefined, name: NodeJS.Signals): void {
  try {
    if (isAlive(id)) process.kill(id.pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

/** Sends SIGTERM, and SIGKILL after `graceMs`. */
export async function stopProcess(id: ProcessId | undefined, graceMs: number): Promise<void> {
  signal(id, 'SIGTERM');
  await killAfter(id, graceMs);
}

/** Resolves when the process has ended: by itself within `graceMs`, or else by SIGKILL. */
export async function killAfter(id: ProcessId | undefined, graceMs: number): Promise<void> {
  for (const waitMs of [graceMs, 5000]) {
    const deadline = Date.now() + waitMs;
    while (isAlive(id) && Date.now() < deadline) await sleep(20);
    signal(id, 'SIGKILL');
  }
}
