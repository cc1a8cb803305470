import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, MootError } from '../../domain/errors';
import { mootCache } from '../home';
import { condaCreate, installInto, installOnce, isProgram, onPath, type Say } from '../programs';

const MAC_APP = '/Applications/Ollama.app/Contents/Resources/ollama';

const INSTALL_STEPS = `Install it from https://ollama.com/download, and run the command again.
Or set OLLAMA_HOST to an Ollama that is already running.`;

/** PATH, the macOS app, moot's cache, conda-forge. */
export async function findOllama(env: NodeJS.ProcessEnv, say: Say): Promise<string> {
  const prefix = join(mootCache(env), 'ollama');
  const found = onPath('ollama', env) ?? [MAC_APP].find(isProgram);
  return found ?? installOnce(prefix, 'ollama', say, () => install(prefix, env, say));
}

export function hasGpu(env: NodeJS.ProcessEnv): boolean {
  return process.platform === 'darwin' || existsSync('/dev/nvidia0') || Boolean(onPath('nvidia-smi', env));
}

async function install(prefix: string, env: NodeJS.ProcessEnv, say: Say): Promise<string> {
  say(`Installing Ollama from conda-forge in ${prefix} (once)…`);
  // Left to itself, conda may choose the CUDA build, which is gigabytes larger.
  const build = hasGpu(env) ? 'ollama' : 'ollama=*=cpu*';
  try {
    return await installInto(prefix, 'ollama', () => condaCreate(prefix, build, env));
  } catch (error) {
    throw new MootError(`--local needs Ollama, and moot could not install it: ${messageOf(error)}.\n${INSTALL_STEPS}`);
  }
}
