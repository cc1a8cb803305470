/** `npm run record-surface [FOLDER]`: saves the public names of a built clone, by default this one, under its version. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { collectSurface, SURFACES } from './surface';

async function record(root: string) {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const surface = await collectSurface(root);
  const file = join(SURFACES, `${version}.json`);
  mkdirSync(SURFACES, { recursive: true });
  // A released version is never recorded again.
  writeFileSync(file, `${JSON.stringify(surface, null, 2)}\n`, { flag: 'wx' });
  console.log(`Recorded ${Object.values(surface).flat().length} names in ${file}.`);
}

record(resolve(process.argv[2] ?? join(__dirname, '../..'))).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
