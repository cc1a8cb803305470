/** Packages published only as ES modules, which jest has to compile. */
const ES_MODULES = [
  '(mdast-util|micromark|unist-util)[^/]*',
  ...['character-entities', 'decode-named-character-reference', 'devlop', 'longest-streak', 'markdown-table', 'zwitch'],
  ...['openid-client', 'oauth4webapi', 'jose'],
  ...['get-port', 'p-queue', 'p-timeout'],
  ...['franc-min', 'trigram-utils', 'n-gram', 'collapse-white-space'],
];

/** These kill processes, sit out timeouts or hold debates by the dozen. With them CI would take over 15 minutes. */
const SLOW = [
  'chaos/(early-query|full-disk|half-opened|outages|short-run)',
  'cli/(cluster|interrupt)',
  'debate/largest',
  'engine/(lifecycle|lost)',
  'experiments/command',
  'gate/gate',
  'speed/(hedging|stagger)',
];

module.exports = {
  testEnvironment: '<rootDir>/test/support/environment.js',
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: process.env.MOOT_ALL_TESTS ? [] : SLOW.map((name) => `/test/${name}\\.test\\.ts$`),
  transform: { '\\.ts$|/node_modules/.*\\.js$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  transformIgnorePatterns: [`/node_modules/(?!(${ES_MODULES.join('|')})/)`],
  // marked is published as an ES module only.
  moduleNameMapper: { '^marked$': '<rootDir>/node_modules/marked/lib/marked.umd.js' },
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  testSequencer: '<rootDir>/test/support/sequencer.js',
  testTimeout: 120_000,
  // Most of a test's time goes on waiting for timers and other processes.
  maxWorkers: 3,
};
