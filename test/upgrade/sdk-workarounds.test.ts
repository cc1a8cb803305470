import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '@temporalio/worker/package.json';
import { BUILT_INS, patchBundle } from '../../workflows/sdk-workarounds/bundle-patch';

// With a new SDK, run test/chaos/early-query.test.ts without overtaken.ts, and drop that file if it passes.
test('the workarounds were checked against this version of the SDK', () => {
  expect(version).toBe('1.28.0');
});

test('the bundle is patched, and a bundle of another shape is refused', () => {
  expect(readFileSync(join(__dirname, '../../dist/workflow-bundle.js'), 'utf8')).toContain(
    `const { ${BUILT_INS} } = globalThis;`,
  );
  expect(() => patchBundle('(function () {})();')).toThrow('no longer fits');
});

test('the sandbox replaces none of the built-ins that the patch captures', () => {
  const overrides = readFileSync(require.resolve('@temporalio/workflow/lib/global-overrides'), 'utf8');
  const replaced = [...overrides.matchAll(/\bglobal\.(\w+) =/g)].map(([, name]) => name);
  expect(replaced).toContain('Date');
  expect(BUILT_INS.split(', ').filter((name) => replaced.includes(name))).toEqual([]);
});
