// npm runs this after an install in a clone, before it packs, and in its own clone of a git URL.
const { execFileSync } = require('node:child_process');
const { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
const { env } = process;

function canBuild() {
  try {
    return Boolean(require.resolve('typescript') && require.resolve('@temporalio/worker'));
  } catch {
    return false;
  }
}

/** Under `--global` or `--omit=dev`, npm asks for a build without having installed the compiler. */
function installTools() {
  const flags = ['--global=false', '--location=project', `--prefix=${root}`, '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [env.npm_execpath, 'ci', ...flags], { cwd: root, stdio: ['ignore', 2, 2] });
}

/**
 * For `npm install -g GIT_URL`, npm runs `npm install` in a temporary clone, and passes `--global` on by mistake. That
 * puts a link to the clone in place of the folder that the real install is about to fill. Dependencies that
 * npm was unpacking there would be lost, so package.json bundles one: npm unpacks such a package before any other.
 */
function undoLinkToClone() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const installed = join(env.npm_config_global_prefix, 'lib/node_modules/moot');
  if (!existsSync(installed) || !lstatSync(installed).isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

/** `npx moot` in a clone asks for a build each time, and so does npm 10 under `--ignore-scripts`. */
function isBuiltAlready() {
  const unwanted = env.npm_command === 'exec' || env.npm_config_ignore_scripts === 'true';
  return unwanted && existsSync(join(root, 'dist/build-id'));
}

if (!isBuiltAlready()) {
  if (!canBuild()) installTools();
  execFileSync(process.execPath, [join(__dirname, 'build.js')], { stdio: 'inherit' });
  undoLinkToClone();
}
