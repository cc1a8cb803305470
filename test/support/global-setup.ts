import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { findTemporal } from '../../engine/temporal-binary';

const root = join(__dirname, '../..');

/** Tests run the built command and the built workflow bundle, against a real Temporal server. */
export default async function setUp() {
  const bundle = join(root, 'dist/workflow-bundle.js');
  const sources = globSync('**/*.{ts,tsx,html,css,yaml}', {
    cwd: root,
    absolute: true,
    ignore: ['node_modules', 'dist', 'test', 'bench'],
  });
  if (!existsSync(bundle) || sources.some((file) => statSync(file).mtimeMs > statSync(bundle).mtimeMs)) {
    execFileSync(process.execPath, ['scripts/build.js'], { cwd: root, stdio: 'inherit' });
  }
  process.env.MOOT_TEMPORAL_BIN = await findTemporal(process.env, console.error);
}
