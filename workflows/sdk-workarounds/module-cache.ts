const SHARED_CACHE = 'globalThis.__webpack_module_cache__';

/** The SDK's bundler shares one cache among a bundle's workflows. A protocol's file is run afresh for each debate. */
export function withOwnModuleCache(code: string): string {
  if (!code.includes(SHARED_CACHE)) throw new Error("Temporal's bundler has changed where it keeps its module cache.");
  return code.replace(SHARED_CACHE, '{}');
}
