const js = require('@eslint/js');
const { defineConfig } = require('eslint/config');
const globals = require('globals');
const typescript = require('typescript-eslint');

/** Each folder, and the folders that it may import. `cli`, `test` and `bench` may import any. */
const layers = {
  domain: [],
  disk: [],
  prompts: ['domain'],
  providers: ['domain'],
  sources: ['domain', 'disk'],
  archive: ['domain'],
  config: ['domain', 'sources'],
  engine: ['domain', 'disk', 'config'],
  workflows: ['domain', 'prompts'],
  activities: ['domain', 'prompts', 'providers', 'archive', 'sources'],
  workers: [
    'domain',
    'disk',
    'prompts',
    'providers',
    'archive',
    'sources',
    'config',
    'engine',
    'activities',
    'workflows',
    'client',
    'server',
  ],
  client: ['domain', 'disk', 'prompts', 'providers', 'sources', 'archive', 'config', 'engine', 'workflows/definitions'],
  server: ['domain', 'disk', 'client'],
  experiments: ['domain', 'disk', 'prompts', 'providers', 'sources', 'config', 'client', 'workflows/definitions'],
};

const onlyZod = { regex: '^(?!\\.|zod$)', message: 'This folder is pure: zod is its only package.' };
const sandboxed = {
  regex: '^(?!\\.|zod$|@temporalio/(workflow|common)$)',
  message: 'Workflow code runs in a deterministic sandbox.',
};
const packageRules = { domain: [onlyZod], prompts: [onlyZod], workflows: [sandboxed] };

function importRule(folder, extra = []) {
  const allowed = [folder, ...layers[folder]];
  const patterns = [...Object.keys(layers), 'cli', 'test', 'bench']
    .filter((other) => !allowed.includes(other))
    .map((other) => {
      const part = allowed.find((name) => name.startsWith(`${other}/`))?.slice(other.length);
      return {
        regex: `^(\\.\\./)+${other}${part ? `(?!${part}$)` : ''}(/|$)`,
        message: `${folder}/ may import only: ${layers[folder].join(', ') || 'itself'}.`,
        allowTypeImports: folder === 'workflows' && other === 'activities',
      };
    });
  return {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      { patterns: [...patterns, ...(packageRules[folder] ?? []), ...extra] },
    ],
  };
}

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
  Object.keys(layers).map((folder) => ({ files: [`${folder}/**/*.{ts,tsx}`], rules: importRule(folder) })),
  {
    files: ['workflows/protocols/**/*.ts'],
    rules: importRule('workflows', [{ regex: '^@temporalio/', message: 'A protocol makes no Temporal call.' }]),
  },
);
