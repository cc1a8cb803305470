import { copyFileSync, mkdirSync, openSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';

const MAX_LOG_BYTES = 5 * 2 ** 20;

export function logSize(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

export function openLog(file: string): number {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  trimLog(file);
  return openSync(file, 'a', 0o600);
}

/** Copies and truncates, as the writer is another process that keeps the file open. */
export function trimLog(file: string): void {
  if (logSize(file) <= MAX_LOG_BYTES) return;
  copyFileSync(file, `${file}.1`);
  truncateSync(file);
}

/** Why a process ended, from what it has logged since byte `from`. */
export function lastError(file: string, from: number): string {
  const written = logSize(file) > 0 ? readFileSync(file) : Buffer.alloc(0);
  const text = written.subarray(from <= written.length ? from : 0).toString();
  const lines = text.split('\n').filter((line) => line.trim());
  const line = lines.findLast((candidate) => /^\w*(error|panic)\b/i.test(candidate)) ?? lines.at(-1);
  return line?.slice(0, 500) ?? 'it gave no reason';
}
