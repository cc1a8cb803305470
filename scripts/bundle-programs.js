// Node spends longer finding and opening small files than running them, so the two programs that a debate's first
// request waits for are bundled. The library is left as the compiler wrote it.
const { readdirSync, writeFileSync } = require('node:fs');
const { basename, join, posix } = require('node:path');
const { build } = require('esbuild');
const { dependencies } = require('../package.json');

const root = join(__dirname, '..');

/** zod's messages in other languages are a third of it. */
const englishOnly = {
  name: 'english-only',
  setup: (bundler) => bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index/ }, () => ({ contents: '' })),
};

/**
 * Left out of the bundles. main.js tells errors apart by their class, so it and the commands need the same copy.
 * The Markdown packages are large, and not needed until there is a result to print.
 */
const SHARED = ['domain/errors', 'client/render/markdown'];

const sharedWith = (outfile) => ({
  name: 'shared',
  setup: (bundler) =>
    bundler.onResolve({ filter: /\/(errors|markdown)$/ }, ({ path, resolveDir }) => {
      const file = SHARED.find((name) => join(resolveDir, path) === join(root, name));
      return file && { path: posix.relative(posix.dirname(outfile), `dist/${file}`), external: true };
    }),
});

function bundle(outfile, packages, entry) {
  return build({
    ...entry,
    absWorkingDir: root,
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['moot', ...Object.keys(dependencies).filter((name) => !packages.includes(name))],
    // As `require`, which is quicker, and as lazy as before.
    supported: { 'dynamic-import': false },
    minifySyntax: true,
    plugins: [englishOnly, sharedWith(outfile)],
  });
}

/** One bundle holds all the commands, and each command's own file only points into it. */
async function bundleCommands() {
  const names = readdirSync(join(root, 'cli/commands')).map((file) => basename(file, '.ts'));
  const contents = names.map((name) => `exports['${name}'] = () => require('./${name}');`).join('\n');
  await bundle('dist/cli/all-commands.js', ['get-port', 'kysely', 'which', 'yaml', 'zod'], {
    stdin: { contents, resolveDir: join(root, 'cli/commands') },
  });
  for (const name of names) {
    const pointer = `module.exports = require('../all-commands')['${name}']();\n`;
    writeFileSync(join(root, `dist/cli/commands/${name}.js`), pointer);
  }
}

function bundleDaemon() {
  return bundle(
    'dist/engine/daemon/main.js',
    ['get-port', 'kysely', 'ollama', 'openai', 'undici', 'which', 'yaml', 'zod'],
    {
      entryPoints: ['engine/daemon/main.ts'],
    },
  );
}

/** The Markdown packages are ES modules, which not every program that uses the library can load. */
function bundleMarkdown() {
  return bundle('dist/client/render/markdown.js', [], { entryPoints: ['client/render/markdown.ts'] });
}

/** get-port is an ES module too. */
function bundlePorts() {
  return bundle('dist/engine/ports.js', ['get-port'], { entryPoints: ['engine/ports.ts'] });
}

module.exports = {
  bundlePrograms: () => Promise.all([bundleCommands(), bundleDaemon(), bundleMarkdown(), bundlePorts()]),
};
