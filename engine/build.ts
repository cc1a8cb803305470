import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath } from '../disk/package';
import { MootError } from '../domain/errors';

export const DAEMON_ENTRY = packagePath('dist/engine/daemon/main.js');

/** What a worker reads once, at its start. */
const FIXED_AT_START = [
  'MOOT_ENCRYPTION_KEY',
  'MOOT_DATABASE_URL',
  'NODE_EXTRA_CA_CERTS',
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
];

/** Differs whenever a running worker would not behave as one that this command started. Never stored. */
export function workerFingerprint(env: NodeJS.ProcessEnv): string {
  const settings = FIXED_AT_START.map((name) => env[name] ?? '');
  return createHash('sha256')
    .update(JSON.stringify([buildId(), ...settings]))
    .digest('hex');
}

function buildId(): string {
  try {
    return readFileSync(packagePath('dist/build-id'), 'utf8');
  } catch {
    throw new MootError(`moot is not built: ${packagePath('dist')} is incomplete. Run \`npm run build\`.`);
  }
}
