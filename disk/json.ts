import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** A file that a power cut left empty counts as missing. Any other failure to read must not pass for that. */
export function readJson<T>(file: string): T | undefined {
  try {
    return (JSON.parse(readFileSync(file, 'utf8')) as T | null) ?? undefined;
  } catch (error) {
    const { name, code } = error as NodeJS.ErrnoException;
    if (name === 'SyntaxError' || code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Whole or not at all. Only its owner can read it, unless it is `shared`: a file for version control. */
export function writeJson(file: string, value: unknown, { shared = false } = {}): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true, mode: shared ? 0o777 : 0o700 });
  writeFileSync(draft, `${JSON.stringify(value, null, shared ? 2 : 0)}\n`, { mode: shared ? 0o666 : 0o600 });
  renameSync(draft, file);
}
