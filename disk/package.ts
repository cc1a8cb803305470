import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// By name, since this file runs from the source, from dist/ and from inside a bundle.
const MANIFEST = require.resolve('moot/package.json');

export const VERSION = (JSON.parse(readFileSync(MANIFEST, 'utf8')) as { version: string }).version;

/** A file or folder that is installed with moot. */
export function packagePath(...parts: string[]): string {
  return join(dirname(MANIFEST), ...parts);
}
