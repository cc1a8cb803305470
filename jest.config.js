module.exports = {
  testEnvironment: 'node',
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  transform: { '\\.ts$|/node_modules/.+\\.js$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
  // These are published as ES modules only.
  transformIgnorePatterns: ['/node_modules/(?!(p-queue|p-timeout)/)'],
  // marked is published as an ES module only.
  moduleNameMapper: { '^marked$': '<rootDir>/node_modules/marked/lib/marked.umd.js' },
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  testTimeout: 120_000,
  // Most of a test's time goes on waiting for timers and other processes.
  maxWorkers: 3,
};
