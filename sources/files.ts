import type { Stats } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../domain/errors';
import { MAX_FILE_BYTES, tooLarge } from './limits';

/** Far above the limit on sources, since a folder also holds files that are not documents. */
const MAX_ENTRIES = 20_000;
/** Hidden files may hold keys, and `~$report.docx` is the lock that Office leaves beside an open file. */
const NOT_A_DOCUMENT = /^(\.|~\$|(node_modules|__MACOSX|Thumbs\.db|desktop\.ini)$)/i;

interface FoundFiles {
  paths: string[];
  /** Whether the spec is one file's own name, and not a folder or a glob. */
  named: boolean;
}

export async function findFiles(spec: string, baseDir: string, onWarning: (text: string) => void): Promise<FoundFiles> {
  const expanded = spec.replace(/^~(?=$|[/\\])/, () => homedir());
  // A brief written on Windows has backslashes.
  for (const path of [expanded, expanded.replaceAll('\\', '/')].map((form) => resolve(baseDir, form))) {
    const stats = await statOf(path);
    if (stats) return stats.isDirectory() ? walk(path, spec, onWarning) : { paths: [path], named: true };
  }

  const { glob, isDynamicPattern } = await import('tinyglobby');
  if (!isDynamicPattern(expanded)) {
    throw new InputError(`The source ${spec} does not exist (looked for ${resolve(baseDir, expanded)}).`);
  }
  const ignore = expanded.includes('node_modules') ? [] : ['**/node_modules/**'];
  const matches = await glob(expanded, { cwd: baseDir, absolute: true, caseSensitiveMatch: false, ignore });
  const paths = matches.filter((path) => !NOT_A_DOCUMENT.test(basename(path))).map((path) => resolve(path));
  if (paths.length === 0) throw new InputError(`No file matches the source ${spec} (looked in ${resolve(baseDir)}).`);
  if (paths.length > MAX_ENTRIES) throw tooMany(spec);
  return { paths: paths.sort(), named: false };
}

async function walk(root: string, spec: string, onWarning: (text: string) => void): Promise<FoundFiles> {
  const paths: string[] = [];
  const folders = [root];
  const visited = new Set<string>();
  for (const folder of folders) {
    const real = await realpath(folder);
    if (visited.has(real)) continue;
    visited.add(real);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      onWarning(`Left out: the folder ${join(spec, relative(root, folder))} cannot be read (${causeOf(error)}).`);
      return [];
    });
    for (const entry of entries.filter(({ name }) => !NOT_A_DOCUMENT.test(name))) {
      const path = join(folder, entry.name);
      const isFolder = entry.isSymbolicLink() ? (await statOf(path))?.isDirectory() : entry.isDirectory();
      (isFolder ? folders : paths).push(path);
    }
    if (paths.length + folders.length > MAX_ENTRIES) throw tooMany(spec);
  }
  return { paths: paths.sort(), named: false };
}

export async function readBytes(path: string, name: string): Promise<Uint8Array> {
  const refuse = (error: unknown): never => {
    throw new InputError(`${name} cannot be opened (${causeOf(error)}).`);
  };
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw new InputError(`${name} is not a regular file: save its contents to one.`);
  if (stats.size > MAX_FILE_BYTES) throw tooLarge(name);
  return readFile(path).catch(refuse);
}

function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

function causeOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]+),.*/s, '$1');
}

function tooMany(spec: string): InputError {
  return new InputError(`${spec} holds over ${MAX_ENTRIES.toLocaleString('en-US')} files: name the ones that matter.`);
}
