import { readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

export interface Footprint {
  cpuMs: number;
  bytes: number;
  peakBytes: number;
}

/** What a process has used so far. It reads /proc, so it needs Linux. */
export function footprintOf(pid: number): Footprint {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const bytesOf = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ').slice(11, 13);
  return { cpuMs: (Number(user) + Number(system)) * MS_PER_TICK, bytes: bytesOf('VmRSS'), peakBytes: bytesOf('VmHWM') };
}
