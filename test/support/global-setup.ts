import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { findTemporal } from '../../engine/temporal-binary';

const root = join(__dirname, '../..');
const LOADER = '/lib64/ld-linux-x86-64.so.2';

/**
 * A script that runs Temporal on less CPU, since the tests start it about a hundred times. At each start it hashes its
 * own executable, which for conda-forge's build takes a second. Started by the dynamic loader, it hashes the loader.
 */
function frugal(binary: string) {
  const folder = mkdtempSync(join(tmpdir(), 'moot-temporal-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const loader = spawnSync(LOADER, ['--verify', binary]).status === 0 ? LOADER : '';
  const quoted = `'${binary.replaceAll("'", `'\\''`)}'`;
  const script = join(folder, 'temporal');
  writeFileSync(script, `#!/bin/sh\nGOGC=400 GOMAXPROCS=1 exec ${loader} ${quoted} "$@"\n`, { mode: 0o755 });
  return script;
}

export function buildIfStale() {
  const bundle = join(root, 'dist/workflow-bundle.js');
  const sources = globSync('**/*.{ts,tsx,html,css,yaml}', {
    cwd: root,
    absolute: true,
    ignore: ['node_modules', 'dist', 'test', 'bench'],
  });
  if (!existsSync(bundle) || sources.some((file) => statSync(file).mtimeMs > statSync(bundle).mtimeMs)) {
    execFileSync(process.execPath, ['scripts/build.js'], { cwd: root, stdio: 'inherit' });
  }
}

/** Tests run the built command and the built workflow bundle, against a real Temporal server. */
export default async function setUp() {
  buildIfStale();
  process.env.MOOT_TEMPORAL_BIN = frugal(await findTemporal(process.env, console.error));
  // For jest's workers, which collect garbage less often with more room for young objects.
  process.env.NODE_OPTIONS = `--max-semi-space-size=64 ${process.env.NODE_OPTIONS ?? ''}`;
}
