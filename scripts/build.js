const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { bundlePrograms } = require('./bundle-programs');

const root = join(__dirname, '..');
const dist = join(root, 'dist');

/** The SDK needs a source map, but not the sources in it, nor the paths of the machine that built it. */
function portable(config) {
  const devtoolModuleFilenameTemplate = ({ absoluteResourcePath: path }) =>
    path.includes('node_modules') ? path.slice(path.indexOf('node_modules')) : path.replace(root, 'moot');
  return {
    ...config,
    context: root,
    // zod's messages in other languages would be loaded afresh for every debate.
    resolve: { ...config.resolve, alias: { ...config.resolve.alias, [require.resolve('zod/v4/locales')]: false } },
    devtool: 'inline-nosources-cheap-module-source-map',
    output: { ...config.output, pathinfo: false, devtoolModuleFilenameTemplate },
  };
}

/** A worker starts several times faster from a bundle than when it runs webpack itself. */
async function bundleWorkflows() {
  const workflowsPath = join(dist, 'workflows/index.js');
  const { bundleWorkflowCode, DefaultLogger } = require('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath,
    payloadConverterPath: join(dist, 'workflows/payloads.js'),
    // One copy for all debates saves 3 MB each. Schemas cannot be shared: the SDK would freeze them, and zod adds to them.
    preloadModules: [require.resolve('zod')],
    webpackConfigHook: portable,
    logger: new DefaultLogger('WARN'),
  });
  // The SDK takes a stack trace of every promise, which is a fifth of a worker's CPU time. Its first line must stay.
  writeFileSync(join(dist, 'workflow-bundle.js'), code.replace('\n', '\nError.stackTraceLimit = 0; '));
}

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
