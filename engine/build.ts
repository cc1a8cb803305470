import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MootError } from '../domain/errors';

/** Run from source, as under jest, moot still starts the compiled worker. */
const DIST = __filename.endsWith('.ts') ? join(__dirname, '../dist') : join(__dirname, '..');

export const WORKER_ENTRY = join(DIST, 'workers/embedded.js');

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
    return readFileSync(join(DIST, 'build-id'), 'utf8');
  } catch {
    throw new MootError(`moot is not built: ${DIST} is incomplete. Run \`npm run build\`.`);
  }
}
