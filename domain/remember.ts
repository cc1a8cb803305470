const MAX_KEPT = 200;

/** `make`, which must be pure, is called once for the same arguments while they are among those used last. */
export function remembering<Args extends unknown[], Result>(
  make: (...args: Args) => Result,
): (...args: Args) => Result {
  const kept = new Map<string, Result>();
  return (...args) => {
    const key = JSON.stringify(args);
    const result = kept.get(key) ?? make(...args);
    kept.delete(key);
    kept.set(key, result);
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value as string);
    return result;
  };
}
