import type { Stats } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { InputError, messageOf } from '../../domain/errors';
import type { SkippedFile } from '../../domain/evidence/source';
import { oneLine } from '../../domain/text/printable';
import { MAX_FILE_BYTES, tooLarge } from '../limits';

/** Far above the limit on sources, since a folder also holds files that are not documents. */
const MAX_ENTRIES = 20_000;
/** What programs leave beside documents, such as `~$report.docx`, Office's lock on an open file. Nobody misses it. */
const LITTER = /^(~\$|\._|\.~lock\.|(\.DS_Store|\.git|\.gitkeep|\.moot|__MACOSX|Thumbs\.db|desktop\.ini)$)/i;
/** Hidden files may hold keys. */
const HIDDEN = /^(\.|node_modules$)/i;

export interface Listeners {
  onWarning: (text: string) => void;
  /** Told of each file or folder that was given and is left out. */
  onSkipped?: (file: SkippedFile) => void;
}

interface FoundFiles {
  paths: string[];
  /** Whether the spec is one file's own name, and not a folder or a glob. */
  named: boolean;
}

export async function findFiles(spec: string, baseDir: string, listeners: Listeners): Promise<FoundFiles> {
  const expanded = spec.replace(/^~(?=$|[/\\])/, () => homedir());
  // A brief written on Windows has backslashes.
  for (const path of [expanded, expanded.replaceAll('\\', '/')].map((form) => resolve(baseDir, form))) {
    const stats = await statOf(path);
    if (stats) return stats.isDirectory() ? walk(path, spec, listeners) : { paths: [path], named: true };
  }

  const { glob, isDynamicPattern } = await import('tinyglobby');
  if (!isDynamicPattern(expanded)) {
    throw new InputError(`The source ${spec} does not exist (looked for ${resolve(baseDir, expanded)}).`);
  }
  const ignore = expanded.includes('node_modules') ? [] : ['**/node_modules/**'];
  const matches = await glob(expanded, { cwd: baseDir, absolute: true, caseSensitiveMatch: false, ignore });
  const paths = matches.filter((path) => isWanted(basename(path), listeners)).map((path) => resolve(path));
  if (paths.length === 0) throw new InputError(`No file matches the source ${spec} (looked in ${resolve(baseDir)}).`);
  if (paths.length > MAX_ENTRIES) throw tooMany(spec);
  return { paths: paths.sort(), named: false };
}

async function walk(root: string, spec: string, listeners: Listeners): Promise<FoundFiles> {
  const paths: string[] = [];
  const folders = [root];
  const visited = new Set<string>();
  for (const folder of folders) {
    const real = await realpath(folder);
    if (visited.has(real)) continue;
    visited.add(real);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      const [name, reason] = [join(spec, relative(root, folder)), `cannot be read (${causeOf(error)})`];
      listeners.onWarning(`Left out: the folder ${name} ${reason}.`);
      listeners.onSkipped?.({
        name: oneLine(relative(root, folder) || basename(root)),
        reason: `The folder ${reason}.`,
      });
      return [];
    });
    for (const entry of entries.filter(({ name }) => isWanted(join(relative(root, folder), name), listeners))) {
      const path = join(folder, entry.name);
      const isFolder = entry.isSymbolicLink() ? (await statOf(path))?.isDirectory() : entry.isDirectory();
      (isFolder ? folders : paths).push(path);
    }
    if (paths.length + folders.length > MAX_ENTRIES) throw tooMany(spec);
  }
  return { paths: paths.sort(), named: false };
}

export function isWanted(path: string, { onSkipped }: Listeners): boolean {
  if (LITTER.test(basename(path))) return false;
  if (!HIDDEN.test(basename(path))) return true;
  onSkipped?.({ name: oneLine(path), reason: 'Hidden files and node_modules are read only when given by name.' });
  return false;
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
