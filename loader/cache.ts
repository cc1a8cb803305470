import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readJson, writeJson } from '../disk/json';
import { packagePath } from '../disk/package';
import type { ProtocolFile } from '../domain/config/config';
import { InputError } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import { ensureHome } from '../engine/home';
import { hashOfFile, type Compiled } from './compiled';
import { sha256 } from '../disk/sha256';

const TIMEOUT_MS = 120_000;

type Entry = Compiled & { build: string };

/** By the entry's path. It also serves a process that cannot write to the state folder. */
const remembered = new Map<string, Entry>();
let turn: Promise<unknown> = Promise.resolve();

/** Each file as it is now. Only those that changed are bundled, and debates that start together wait for one run. */
export function compile(files: ProtocolFile[], home: string): Promise<Compiled[]> {
  const compiling = turn.then(() => compileStale(files, home));
  turn = compiling.catch(() => undefined);
  return compiling;
}

async function compileStale(files: ProtocolFile[], home: string): Promise<Compiled[]> {
  if (files.length === 0) return [];
  const build = readFileSync(packagePath('dist/build-id'), 'utf8');
  const entryPath = (file: ProtocolFile): string =>
    join(home, 'protocols', `${sha256(JSON.stringify(file)).slice(0, 24)}.json`);
  const isFresh = (entry?: Entry): boolean =>
    entry?.build === build && Object.entries(entry.inputs).every(([path, hash]) => hashOfFile(path) === hash);

  const known = files.map((file): Compiled | undefined => {
    if (hashOfFile(file.path) === null)
      return {
        inputs: {},
        problem: `${file.label}: there is no such file to read. Mend its path under protocols in the config.`,
      };
    const entry = remembered.get(entryPath(file));
    return isFresh(entry) ? entry : [readJson<Entry>(entryPath(file))].find(isFresh);
  });
  const stale = files.filter((_, index) => !known[index]);
  const made = stale.length > 0 ? await bundleApart(stale) : [];
  for (const [index, file] of stale.entries()) {
    const entry = { ...(made[index] as Compiled), build };
    remembered.set(entryPath(file), entry);
    try {
      ensureHome(home);
      writeJson(entryPath(file), entry);
    } catch {
      // The next command bundles it again.
    }
  }
  return known.map((compiled) => compiled ?? (made.shift() as Compiled));
}

async function bundleApart(files: ProtocolFile[]): Promise<Compiled[]> {
  const args = [packagePath('dist/loader/main.js'), JSON.stringify(files)];
  try {
    const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: TIMEOUT_MS, maxBuffer: 2 ** 27 });
    return JSON.parse(stdout) as Compiled[];
  } catch (error) {
    const { killed, stderr = '' } = error as { killed?: boolean; stderr?: string };
    const why = killed
      ? `it took over ${TIMEOUT_MS / 1000} s`
      : oneLine(/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr, 300);
    throw new InputError(`${files.map(({ label }) => label).join(', ')} could not be bundled: ${why}`);
  }
}
