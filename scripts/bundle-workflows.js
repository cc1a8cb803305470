// A worker starts several times faster from a bundle than when it runs webpack itself.
const { rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { bundleWorkflowCode, DefaultLogger } = require('@temporalio/worker');
const { build } = require('esbuild');

const root = join(__dirname, '..');
const dist = join(root, 'dist');

/** The SDK needs a source map, but not the sources in it, nor the paths of the machine that built it. */
function portable(config) {
  const devtoolModuleFilenameTemplate = ({ absoluteResourcePath: path }) =>
    path.includes('node_modules') ? path.slice(path.indexOf('node_modules')) : path.replace(root, 'moot');
  return {
    ...config,
    context: root,
    // zod's messages in other languages are a third of it.
    resolve: { ...config.resolve, alias: { ...config.resolve.alias, [require.resolve('zod/v4/locales')]: false } },
    devtool: 'inline-nosources-cheap-module-source-map',
    output: { ...config.output, pathinfo: false, devtoolModuleFilenameTemplate },
  };
}

/**
 * A module that loads what the workflows use of domain/, prompts/ and the protocols. These are pure, so one copy serves every debate.
 * The SDK freezes a shared module to any depth unless it is frozen already, and zod cannot work with a frozen schema.
 */
async function writeSharedModule() {
  const entry = { absWorkingDir: dist, entryPoints: ['workflows/index.js'], packages: 'external' };
  const { metafile } = await build({ ...entry, bundle: true, write: false, metafile: true });
  const pure = Object.keys(metafile.inputs).filter((file) => /^(domain|prompts|workflows\/protocols)\//.test(file));
  const path = join(dist, 'shared.js');
  writeFileSync(path, pure.map((file) => `Object.freeze(require('./${file}'));\n`).join(''));
  return path;
}

async function bundleWorkflows() {
  const shared = await writeSharedModule();
  const { code } = await bundleWorkflowCode({
    workflowsPath: join(dist, 'workflows/index.js'),
    payloadConverterPath: join(dist, 'workflows/runtime/payloads.js'),
    workflowInterceptorModules: [join(dist, 'workflows/sdk-workarounds/overtaken.js')],
    preloadModules: [shared],
    webpackConfigHook: portable,
    logger: new DefaultLogger('WARN'),
  });
  rmSync(shared);
  const { patchBundle } = require(join(dist, 'workflows/sdk-workarounds/bundle-patch'));
  writeFileSync(join(dist, 'workflow-bundle.js'), patchBundle(code));
}

module.exports = { bundleWorkflows };
