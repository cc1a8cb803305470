const { dirname, relative, resolve } = require('node:path');
const js = require('@eslint/js');
const { defineConfig } = require('eslint/config');
const globals = require('globals');
const typescript = require('typescript-eslint');

const PROTOCOLS = 'workflows/protocols';
const PLANNING = 'workflows/planning';
/** A built-in protocol has what one in a user's file has: `moot/protocol`, and pure code. */
const ANY_PROTOCOL = [`${PROTOCOLS}/public`, 'domain', 'prompts'];

/** Each folder, and the folders that it may import. `cli`, `test` and `bench` may import any. */
const layers = {
  domain: [],
  disk: [],
  prompts: ['domain'],
  providers: ['domain', 'disk'],
  sources: ['domain', 'disk'],
  archive: ['domain', 'disk/sha256'],
  config: ['domain', 'sources', PROTOCOLS],
  loader: ['domain', 'disk', 'prompts', 'config', 'engine/home', 'workflows/sdk-workarounds', PROTOCOLS],
  engine: ['domain', 'disk', 'config'],
  'engine/daemon': ['domain', 'disk', 'config', 'engine', 'archive', 'workers', 'client', 'server'],
  workflows: ['domain', 'prompts'],
  [`${PROTOCOLS}/decision`]: ANY_PROTOCOL,
  [`${PROTOCOLS}/council`]: ANY_PROTOCOL,
  [`${PROTOCOLS}/adversarial`]: ANY_PROTOCOL,
  [`${PROTOCOLS}/duel`]: [...ANY_PROTOCOL, `${PROTOCOLS}/adversarial`],
  activities: ['loader', 'domain', 'disk', 'prompts', 'providers', 'archive', 'sources', PROTOCOLS, PLANNING],
  workers: [
    ...['domain', 'disk', 'prompts', 'providers', 'archive', 'sources', 'config'],
    ...['engine', 'activities', 'workflows', 'client'],
  ],
  client: [
    ...['domain', 'disk', 'prompts', 'providers', 'sources', 'archive', 'config', 'engine', 'loader'],
    ...[
      'activities/archive-events',
      'activities/calls/reply-format',
      'activities/calls/templates',
      'workflows/definitions',
      PROTOCOLS,
      PLANNING,
    ],
  ],
  server: ['domain', 'disk', 'archive/archive', 'client', PROTOCOLS, PLANNING],
  experiments: [
    'domain',
    'disk',
    'prompts',
    'providers',
    'sources',
    'config',
    'loader',
    'archive/archive',
    'client',
    'workflows/definitions',
    PROTOCOLS,
    PLANNING,
  ],
};

const layering = {
  create: (context) => ({
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration'(node) {
      if (!node.source?.value?.startsWith('.')) return;
      const file = relative(__dirname, context.filename);
      const folder = Object.keys(layers).findLast((layer) => file.startsWith(`${layer}/`));
      const target = relative(__dirname, resolve(dirname(context.filename), node.source.value));
      // Workflows know activities by their types alone.
      const types = folder === 'workflows' && node.importKind === 'type' ? ['activities'] : [];
      if ([folder, 'package.json', ...layers[folder], ...types].some((to) => `${target}/`.startsWith(`${to}/`))) return;
      context.report({ node, message: `${folder}/ may import only: ${layers[folder].join(', ') || 'itself'}.` });
    },
  }),
};

const onlyPackages = (files, allowed, message) => ({
  files,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^(?!\\.|(${allowed.join('|')})$)`, message, allowTypeImports: true }] },
    ],
  },
});

module.exports = defineConfig(
  { ignores: ['dist', '.moot', 'coverage'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  { files: ['**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.jest },
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: Object.keys(layers).map((folder) => `${folder}/**/*.{ts,tsx}`),
    plugins: { moot: { rules: { layering } } },
    rules: { 'moot/layering': 'error' },
  },
  onlyPackages(['workflows/**/*.ts'], ['zod', '@temporalio/(workflow|common)'], 'Workflow code runs in a sandbox.'),
  onlyPackages(
    ['domain/**/*.ts', 'prompts/**/*.ts', `${PROTOCOLS}/**/*.ts`, `${PLANNING}/**/*.ts`],
    ['zod', 'fastest-levenshtein', 'decimal.js', 'jsep'],
    'This folder is pure, and every debate in a worker shares it.',
  ),
);
