import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, MootError } from '../domain/errors';

export type Say = (text: string) => void;

const INSTALL_TIMEOUT_MS = 20 * 60_000;
/** A conda prefix cannot be built elsewhere and moved, so this file marks one that is whole. */
const INSTALLED = '.installed';

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function onPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isProgram);
}

export function installedIn(prefix: string, name: string): string | undefined {
  const path = join(prefix, 'bin', name);
  return existsSync(join(prefix, INSTALLED)) && isProgram(path) ? path : undefined;
}

/** Fills `prefix` afresh. The caller holds a lock on it. */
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
