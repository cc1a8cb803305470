import { nameKey } from '../../domain/text/names';
import type { ClientContext } from './context';

/** Gives all the spellings of one client the same key. */
export type Identify = (name: string) => string;

function contentOf({ facts, files }: ClientContext): string {
  return JSON.stringify(
    [...facts.map(({ name, value }) => [name, value]), ...files.map(({ name, hash }) => [name, hash])].sort(),
  );
}

/**
 * Spellings that hold different contexts or tokens may be different clients. Each of them stands for itself alone,
 * until a person merges them.
 */
export function identifyAmong(contexts: ClientContext[], apartByTokens: string[]): Identify {
  const apart = new Set(apartByTokens.map(nameKey));
  const seen = new Map<string, string>();
  for (const context of contexts) {
    const [key, content] = [nameKey(context.client), contentOf(context)];
    if ((seen.get(key) ?? content) !== content) apart.add(key);
    seen.set(key, content);
  }
  return (name) => (apart.has(nameKey(name)) ? ` ${name}` : nameKey(name));
}
