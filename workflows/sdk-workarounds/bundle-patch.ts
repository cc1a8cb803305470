/** Built-ins that the sandbox neither replaces nor swaps between workflows. It changes `Math.random` in place. */
export const BUILT_INS =
  'Array, Boolean, JSON, Map, Math, Number, Object, Reflect, Set, String, Symbol, Uint8Array, WeakMap';

const START = '(() => { // webpackBootstrap';

/**
 * Speeds up the SDK's workflow bundle. The SDK takes a stack trace of every promise, and in its sandbox each use of a
 * global is a call out of V8. No line is added, so the source map still fits.
 */
export function patchBundle(code: string): string {
  if (!code.includes(START)) throw new Error("The SDK's workflow bundle has changed, and the patch no longer fits it.");
  return code.replace(START, `(() => { Error.stackTraceLimit = 0; const { ${BUILT_INS} } = globalThis;`);
}
