import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { packagePath } from './package';

const HEADER_BYTES = 2000;

/** The real debate that is installed with moot. Only the trail's first line is read. */
export function exampleTrail(
  path = packagePath('examples/debate/trail.jsonl'),
): { id: string; path: string } | undefined {
  if (!existsSync(path)) return undefined;
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(HEADER_BYTES)];
  const size = readSync(file, bytes);
  closeSync(file);
  const [, id] = /"debate":"([^"\\]+)"/.exec(bytes.toString('utf8', 0, size)) ?? [];
  return id === undefined ? undefined : { id, path };
}
