import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { commandFor, findTemporal } from '../../engine/temporal/binary';

const root = join(__dirname, '../..');

/** A script that runs Temporal on less CPU, since the tests start it about a hundred times. */
function frugal(binary: string) {
  const folder = mkdtempSync(join(tmpdir(), 'moot-temporal-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const command = commandFor(binary).map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const script = join(folder, 'temporal');
  writeFileSync(script, `#!/bin/sh\nGOGC=400 GOMAXPROCS=1 exec ${command.join(' ')} "$@"\n`, { mode: 0o755 });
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
