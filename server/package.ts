import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MANIFEST = require.resolve('moot/package.json');

export const VERSION = (JSON.parse(readFileSync(MANIFEST, 'utf8')) as { version: string }).version;

/** Where the build puts what it bundles from server/page. */
export const PAGE_FOLDER = join(dirname(MANIFEST), 'dist/server/page');
