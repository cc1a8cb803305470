import { closeSync, openSync, mkdirSync, readSync, statSync, writeFileSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from '../domain/errors';
import { decodeText } from '../sources/decode';

/** For a config, brief, .env or prompt. Sources have limits of their own. */
export const MAX_FILE_BYTES = 1_000_000;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file: check the path',
  ENOTDIR: 'there is no such file: check the path',
  EISDIR: 'this is a folder: name a file',
  EACCES: 'permission denied: make it readable',
};

export function tooLarge(name: string): InputError {
  return new InputError(`${name}: over the limit of 1 MB. Pass long material as a source.`);
}

/** Reads up to the limit and no further, since a pipe has no size to check first. */
export function readTextFile(path: string, name: string): string {
  const bytes = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  let size = 0;
  try {
    const file = openSync(path, 'r');
    try {
      for (let read = 1; read > 0 && size < bytes.length; size += read) {
        read = readSync(file, bytes, size, bytes.length - size, null);
      }
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw new InputError(`${name}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}`);
  }
  if (size > MAX_FILE_BYTES) throw tooLarge(name);
  return decodeText(bytes.subarray(0, size), name);
}

export function writeTextFile(path: string, text: string, { force, mode }: { force?: boolean; mode?: number }): void {
  if (statOf(path)?.isDirectory()) throw new InputError(`${path}: ${CAUSES.EISDIR}`);
  try {
    if (!statOf(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: force ? 'w' : 'wx', mode });
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST';
    throw new InputError(
      exists ? `${path} exists already. Add --force to overwrite it.` : `Cannot write ${path}: ${messageOf(error)}`,
    );
  }
}

/** No shell expands a `~` that stands in a file or a .env variable. */
export function resolvePath(base: string, path: string): string {
  return resolve(base, path.replace(/^~(?=$|[\\/])/, homedir));
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
