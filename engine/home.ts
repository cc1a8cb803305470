import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { FULL_DISK, InputError, isDiskFull, messageOf, MootError } from '../domain/errors';

const STICKY = 0o1000;

/** Where a project's state lives. */
export function mootHome(env: NodeJS.ProcessEnv, cwd: string): string {
  return resolve(cwd, env.MOOT_HOME || '.moot');
}

/** Where downloaded programs live: one place for all of a user's projects. */
export function mootCache(env: NodeJS.ProcessEnv): string {
  if (env.MOOT_CACHE) return resolve(env.MOOT_CACHE);
  const shared = env.XDG_CACHE_HOME;
  return join(shared && isAbsolute(shared) ? shared : join(env.HOME || homedir(), '.cache'), 'moot');
}

export function ensureHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // MOOT_HOME may name a folder that is not moot's alone: leave /tmp open and a repository's root visible.
    const { mode, uid } = statSync(home);
    if (mode & 0o077 && !(mode & STICKY) && uid === process.getuid?.()) chmodSync(home, 0o700);
    const ignore = join(home, '.gitignore');
    // A full disk leaves an empty file behind.
    if (!statSync(ignore, { throwIfNoEntry: false })?.size && !existsSync(join(home, '.git')))
      writeFileSync(ignore, '*\n', { mode: 0o600 });
  } catch (error) {
    if (isDiskFull(error)) throw new MootError(`${home} ${FULL_DISK}`);
    throw new InputError(`Cannot keep state in ${home} (${messageOf(error)}). Set MOOT_HOME to a writable folder.`);
  }
}
