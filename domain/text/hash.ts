/** A short, stable name for a value, for keys and versions. It is no defence against forgery. */
export function shortHash(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ low ^ (high >>> 15), 0x85ebca6b);
  }
  return [high ^ (high >>> 16), low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** Like `shortHash`, whatever the order of an object's keys. */
export function stableHash(value: unknown): string {
  const sorted = (_key: string, part: unknown): unknown =>
    typeof part === 'object' && part !== null && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
      : part;
  return shortHash(JSON.stringify([value], sorted));
}

/** From 0 up to 1, and the same for the same seed, so that a retried debate makes the same draw. */
export function draw(...seed: unknown[]): number {
  return parseInt(shortHash(seed).slice(0, 8), 16) / 2 ** 32;
}
