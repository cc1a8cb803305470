const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { bundlePrograms } = require('./bundle-programs');
const { bundleWorkflows } = require('./bundle-workflows');

const root = join(__dirname, '..');
const dist = join(root, 'dist');

/** The web page, and the same memo for Node to write as a file. Their libraries are inside the bundles. */
async function bundlePage() {
  const { build } = require('esbuild');
  const page = join(root, 'server/page');
  const common = { absWorkingDir: page, outdir: join(dist, 'server/page'), bundle: true, minify: true };
  const copied = { '.html': 'copy', '.svg': 'copy' };
  await Promise.all([
    build({ ...common, entryPoints: ['app.tsx', 'index.html', 'icon.svg'], loader: copied, target: 'es2022' }),
    build({ ...common, entryPoints: ['memo-file.tsx'], loader: { '.css': 'text' }, platform: 'node' }),
  ]);
}

/** A command replaces a background worker whose build has another ID. */
function writeBuildId() {
  const hash = createHash('sha256').update(readFileSync(join(root, 'package.json')));
  const scripts = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith('.js'));
  for (const file of scripts.sort()) hash.update(file).update(readFileSync(join(dist, file)));
  writeFileSync(join(dist, 'build-id'), hash.digest('hex'));
}

async function build() {
  rmSync(dist, { recursive: true, force: true });
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '--noCheck'], { cwd: root, stdio: 'inherit' });
  rmSync(join(dist, 'scripts'), { recursive: true, force: true });
  chmodSync(join(dist, 'cli/main.js'), 0o755);
  await Promise.all([bundlePage(), bundlePrograms()]);
  await bundleWorkflows();
  writeBuildId();
}

build().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
