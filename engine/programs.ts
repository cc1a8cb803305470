import { execFile } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { messageOf, MootError } from '../domain/errors';
import { withLock } from './lock';

export type Say = (text: string) => void;

const INSTALL_TIMEOUT_MS = 20 * 60_000;
/** A conda prefix cannot be built elsewhere and moved, so this file marks one that is whole. */
const INSTALLED = '.installed';

export function isProgram(path: string): boolean {
  return onPath(path, {}) !== undefined;
}

/** A relative entry in PATH does not count: it would run a program from whichever folder the user is in. */
export function onPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return which.sync(name, { path: env.PATH ?? '', all: true, nothrow: true })?.find(isAbsolute);
}

export function installedIn(prefix: string, name: string): string | undefined {
  const path = join(prefix, 'bin', name);
  return existsSync(join(prefix, INSTALLED)) && isProgram(path) ? path : undefined;
}

/** The program in `prefix`. Of several commands that find it missing, only one runs `install`. */
export async function installOnce(
  prefix: string,
  name: string,
  say: Say,
  install: () => Promise<string>,
): Promise<string> {
  const onWait = (): void => say(`Waiting for another moot command to install ${name}…`);
  return (
    installedIn(prefix, name) ?? withLock(`${prefix}.lock`, async () => installedIn(prefix, name) ?? install(), onWait)
  );
}

/** Fills `prefix` afresh, from within `installOnce`. */
export async function installInto(prefix: string, name: string, fill: () => Promise<unknown>): Promise<string> {
  const path = join(prefix, 'bin', name);
  rmSync(prefix, { recursive: true, force: true });
  try {
    await fill();
    if (!isProgram(path)) throw new MootError(`it holds no program called ${name}`);
  } catch (error) {
    rmSync(prefix, { recursive: true, force: true });
    throw error;
  }
  writeFileSync(join(prefix, INSTALLED), '');
  return path;
}

export async function condaCreate(prefix: string, spec: string, env: NodeJS.ProcessEnv): Promise<void> {
  const conda = ['micromamba', 'mamba', 'conda'].map((name) => onPath(name, env)).find(Boolean) ?? shellConda(env);
  if (!conda) throw new MootError('neither micromamba nor conda is installed');
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', spec];
  try {
    await promisify(execFile)(conda, args, { env, timeout: INSTALL_TIMEOUT_MS, maxBuffer: 64 * 2 ** 20 });
  } catch (error) {
    throw new MootError(messageOf(error).trim().split('\n').slice(-3).join(' ').slice(-500));
  }
}

/** Their installers make micromamba and conda shell functions, and name the program in a variable. */
function shellConda(env: NodeJS.ProcessEnv): string | undefined {
  return [env.MAMBA_EXE, env.CONDA_EXE].find((path) => path && isProgram(path));
}
