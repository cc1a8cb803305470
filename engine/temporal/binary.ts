import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { mootCache } from '../home';
import { condaCreate, installInto, installOnce, isProgram, onPath, type Say } from '../programs';

const LOOKUP_TIMEOUT_MS = 5000;
const LOADER = process.arch === 'arm64' ? '/lib/ld-linux-aarch64.so.1' : '/lib64/ld-linux-x86-64.so.2';

const INSTALL_STEPS = `Install it, and run the command again:
  macOS or Linux   brew install temporal
  conda            conda install -c conda-forge temporalio-cli
  by hand          https://docs.temporal.io/cli#install, then set MOOT_TEMPORAL_BIN to the program
Or set TEMPORAL_ADDRESS to use a Temporal server that is already running.`;

/** Temporal's CLI, which holds its dev server: MOOT_TEMPORAL_BIN, PATH, moot's cache, a download, conda-forge. */
export async function findTemporal(env: NodeJS.ProcessEnv, say: Say): Promise<string> {
  if (env.MOOT_TEMPORAL_BIN) {
    const chosen = onPath(env.MOOT_TEMPORAL_BIN, env) ?? resolve(env.MOOT_TEMPORAL_BIN);
    if (isProgram(chosen)) return chosen;
    throw new InputError(
      `MOOT_TEMPORAL_BIN is ${chosen}, which is not a program. Point it at Temporal's CLI, or unset it.`,
    );
  }
  const prefix = join(mootCache(env), 'temporal');
  return onPath('temporal', env) ?? installOnce(prefix, 'temporal', say, () => install(prefix, env, say));
}

/**
 * How to start the server. It hashes its own executable at each start, which for conda-forge's 600 MB takes a second.
 * Started by Linux's dynamic loader, where that can run it, it hashes the loader.
 */
export function commandFor(binary: string): [program: string, ...args: string[]] {
  return spawnSync(LOADER, ['--verify', binary]).status === 0 ? [LOADER, realpathSync(binary)] : [binary];
}

async function install(prefix: string, env: NodeJS.ProcessEnv, say: Say): Promise<string> {
  say(`Installing Temporal in ${prefix} (once)…`);
  const routes = {
    download: () => downloadRelease(prefix, env),
    'conda-forge': () => condaCreate(prefix, 'temporalio-cli', env),
  };
  const failures: string[] = [];
  for (const [route, fill] of Object.entries(routes)) {
    try {
      return await installInto(prefix, 'temporal', fill);
    } catch (error) {
      failures.push(`  ${route}: ${messageOf(error)}`);
    }
  }
  throw new MootError(`moot needs Temporal's CLI and could not install it.\n${failures.join('\n')}\n${INSTALL_STEPS}`);
}

/** The release that the SDK would fetch. The SDK itself fetches only as part of starting a server, with no time limit. */
async function downloadRelease(prefix: string, env: NodeJS.ProcessEnv): Promise<void> {
  const { download, get } = await import('../download');
  const sdk = readFileSync(require.resolve('@temporalio/client/package.json'), 'utf8');
  const query = new URLSearchParams({
    arch: process.arch === 'x64' ? 'amd64' : process.arch,
    platform: process.platform,
    format: 'tar.gz',
    'sdk-name': 'sdk-typescript',
    'sdk-version': (JSON.parse(sdk) as { version: string }).version,
  });
  const site = env.MOOT_TEMPORAL_MIRROR || 'https://temporal.download';
  const lookup = await get(`${site}/cli/default?${query}`, { env, signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS) });
  const { archiveUrl } = (await lookup.json()) as { archiveUrl: string };

  const archive = join(prefix, 'release.tar.gz');
  mkdirSync(join(prefix, 'bin'), { recursive: true });
  await download(archiveUrl, archive, { env });
  await promisify(execFile)('tar', ['-xzf', archive, '-C', join(prefix, 'bin'), 'temporal']);
  rmSync(archive);
}
