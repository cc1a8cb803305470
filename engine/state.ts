import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from '../disk/json';
import type { ProcessId } from './processes';
import type { ServerPorts } from './temporal/server';

/** Where to find the background processes. Other builds of moot read these, so add fields, but never change one. */
interface Records {
  server: { binary: string; ports: ServerPorts; process: ProcessId };
  /** The daemon. A crash leaves this record behind, and a stop that was meant removes it. */
  worker: { process: ProcessId; socket?: string; stay?: boolean; draining?: ProcessId[]; http_url?: string };
  ollama: { binary: string; port: number; models?: string; process: ProcessId; preparer?: ProcessId };
}
export type WorkerRecord = Records['worker'];
export type OllamaRecord = Records['ollama'];

export function enginePath(home: string, name: string): string {
  return join(home, 'engine', name);
}

export function logPath(home: string, name: keyof Records): string {
  return join(home, 'logs', `${name}.log`);
}

export function readRecord<Name extends keyof Records>(home: string, name: Name): Records[Name] | undefined {
  const saved = readJson<Records[Name] & { home: string }>(enginePath(home, `${name}.json`));
  // A copy of the folder must not claim the original's processes.
  return saved && saved.home === realpathSync(home) ? saved : undefined;
}

export function writeRecord<Name extends keyof Records>(home: string, name: Name, record: Records[Name]): void {
  writeJson(enginePath(home, `${name}.json`), { ...record, home: realpathSync(home) });
}

export function removeRecord(home: string, name: keyof Records): void {
  rmSync(enginePath(home, `${name}.json`), { force: true });
}
