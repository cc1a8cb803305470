const { execFileSync } = require('node:child_process');
const { chmodSync, existsSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
const dist = join(root, 'dist');

/** A worker starts several times faster from a bundle than when it runs webpack itself. */
async function bundleWorkflows() {
  const workflowsPath = join(dist, 'workflows/index.js');
  if (!existsSync(workflowsPath)) return;
  const { bundleWorkflowCode, DefaultLogger } = require('@temporalio/worker');
  const { code } = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('WARN') });
  writeFileSync(join(dist, 'workflow-bundle.js'), code);
}

async function build() {
  rmSync(dist, { recursive: true, force: true });
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), '--noCheck'], { cwd: root, stdio: 'inherit' });
  rmSync(join(dist, 'scripts'), { recursive: true, force: true });
  chmodSync(join(dist, 'cli/main.js'), 0o755);
  await bundleWorkflows();
}

build().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
