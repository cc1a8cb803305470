import { accessSync, chmodSync, constants, existsSync, mkdirSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { FULL_DISK, InputError, isDiskFull, messageOf, MootError } from '../domain/errors';

const STICKY = 0o1000;
/** With less than this, Temporal's database soon fails to write. */
const MIN_FREE_BYTES = 2 ** 20;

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
    // A recursive mkdir reports a read-only file system as ENOENT.
    if (!existsSync(home)) accessSync(nearestExisting(home), constants.W_OK);
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // MOOT_HOME may name a folder that is not moot's alone: leave /tmp open and a repository's root visible.
    const { mode, uid } = statSync(home);
    if (mode & 0o077 && !(mode & STICKY) && uid === process.getuid?.()) chmodSync(home, 0o700);
    const ignore = join(home, '.gitignore');
    // A full disk leaves an empty file behind.
    if (!statSync(ignore, { throwIfNoEntry: false })?.size && !existsSync(join(home, '.git')))
      writeFileSync(ignore, '*\n', { mode: 0o600 });
  } catch (error) {
    throw explainWriteError(home, error);
  }
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** For whatever starts the engine. A command that only reads the archive needs no more than `ensureHome`. */
export function ensureWritableHome(home: string): void {
  ensureHome(home);
  const problem = homeProblem(home);
  if (problem) throw problem;
}

/** Why an engine cannot work in this folder now, if it cannot. */
export function homeProblem(home: string): MootError | undefined {
  if (!existsSync(home)) {
    return new MootError(
      `The state folder ${home} was moved or deleted, which stops its engine. ` +
        'Move it back, or set MOOT_HOME to its new place: open debates carry on there.',
    );
  }
  try {
    accessSync(home, constants.W_OK);
    const { blocks, bsize, bfree, bavail } = statfsSync(home);
    // Root may use the blocks that are reserved. Some network file systems report no size at all.
    const free = bsize * (process.getuid?.() === 0 ? bfree : bavail);
    return blocks > 0 && free < MIN_FREE_BYTES ? new MootError(`${home} ${FULL_DISK}.`) : undefined;
  } catch (error) {
    return explainWriteError(home, error);
  }
}

export function explainWriteError(home: string, error: unknown): MootError {
  if (isDiskFull(error)) return new MootError(`${home} ${FULL_DISK}.`);
  const isReadOnly = (error as NodeJS.ErrnoException).code === 'EROFS';
  const cause = isReadOnly ? 'its file system is read-only' : messageOf(error);
  return new InputError(`Cannot keep state in ${home}: ${cause}. Set MOOT_HOME to a writable folder.`);
}
