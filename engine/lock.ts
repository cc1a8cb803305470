import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

type Unlock = () => void;

/** Keeps each held lock from the garbage collector, which would close its file. */
const held = new Set<object>();

/** Node has no flock, but SQLite takes one: the system drops it when its holder dies, so it is never stale. */
async function tryLock(file: string): Promise<Unlock | undefined> {
  const { default: Database } = await import('libsql');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  // Only when it is missing: closing any descriptor of a file drops the process's locks on it.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const database = new Database(file, { timeout: 0 });
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
  } catch (error) {
    database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
  held.add(database);
  return () => {
    if (!held.delete(database)) return;
    database.exec('ROLLBACK');
    database.close();
  };
}

export async function withLock<T>(file: string, work: () => Promise<T>, onWait?: () => void): Promise<T> {
  let unlock = await tryLock(file);
  if (!unlock) onWait?.();
  while (!unlock) {
    await sleep(100);
    unlock = await tryLock(file);
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}
