import { realpath } from 'node:fs/promises';
import { dirname, relative, sep } from 'node:path';
import { InputError } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import {
  type LoadedSource,
  MAX_FOLDER,
  MAX_NOTICE,
  MAX_SOURCES,
  MAX_UNREAD_PARTS,
  MAX_UNREAD_TEXT,
} from '../../domain/evidence/source';
import { findFiles, isWanted, type Listeners, readBytes } from './files';
import {
  MAX_CELLS_A_DEBATE,
  MAX_CHARACTERS,
  MAX_CONTAINED_BYTES,
  MAX_CONTAINED_FILES,
  MAX_CONTAINER_DEPTH,
  MAX_FILE_BYTES,
  MAX_PAGES,
  tooLarge,
  tooManyContained,
} from '../limits';
import { distinctNames } from './names';
import { type ContainedFile, type RawDocument, readDocument } from '../read';
import { sourceOf } from '../snapshot';
import { sha256 } from '../../disk/sha256';

/** Reading stops once so many files have been refused. */
const MAX_REFUSALS = 20;

interface LoadOptions extends Listeners {
  /** What relative paths start from. */
  baseDir: string;
  /** The hosts that URLs may be fetched from. */
  allowed: string[];
}

interface Candidate {
  /** Its path's segments, of which its name is made. */
  path: string[];
  /** Asked for by name, so a failure to read it is an error and not a warning. */
  named: boolean;
  /** Relative to what was given, so that no path of the user's machine travels. */
  folder?: string;
  url?: string;
  /** How many ZIPs or emails it lies in. */
  depth?: number;
  open: (name: string) => Promise<RawDocument>;
}

/** What has come out of one ZIP or email so far, at any depth. */
interface Unpacking {
  name: string;
  files: number;
  bytes: number;
  /** The names of all the sources, in lower case. */
  taken: Set<string>;
}

/** Reads files, folders, globs and URLs, in the order given. */
export async function loadSources(specs: string[], options: LoadOptions): Promise<LoadedSource[]> {
  const candidates = new Map<string, Candidate>();
  const groups = new Map<string, string[]>();
  for (const spec of specs) {
    const found = /^[a-z][a-z\d+.-]+:\/\//i.test(spec) ? [fromUrl(spec, options)] : await fromDisk(spec, options);
    for (const [identity, candidate] of found) {
      if (!candidates.get(identity)?.named) candidates.set(identity, candidate);
    }
    groups.set(spec, [...new Map(found).keys()]);
  }

  const sources = await readAll(candidates, options);
  for (const [spec, identities] of groups) {
    if (!identities.some((identity) => sources.has(identity))) {
      throw new InputError(`The source ${spec} holds no document that can be read.`);
    }
  }
  return [...sources.values()].flat();
}

/** Reads files that arrive as bytes. Their names are only labels, and never reach the disk. */
export async function readUploads(
  files: { name: string; bytes: Uint8Array }[],
  options: Listeners,
): Promise<LoadedSource[]> {
  const candidates = files.map(({ name, bytes }): [string, Candidate] => [
    `${sha256(bytes)} ${name}`,
    { path: segments(name), folder: segments(name).slice(0, -1).join('/'), named: true, open: async () => ({ bytes }) },
  ]);
  return [...(await readAll(new Map(candidates), options)).values()].flat();
}

async function fromDisk(spec: string, options: LoadOptions): Promise<[string, Candidate][]> {
  const { paths, named } = await findFiles(spec, options.baseDir, options);
  const root = commonFolder(paths);
  return Promise.all(
    paths.map(async (path): Promise<[string, Candidate]> => [
      await realpath(path).catch(() => path),
      {
        path: segments(path),
        folder: relative(root, dirname(path)),
        named,
        open: async (name) => ({ bytes: await readBytes(path, name) }),
      },
    ]),
  );
}

/** `paths` are sorted, so what the first and the last share, all do. */
function commonFolder(paths: string[]): string {
  let folder = dirname(paths[0] ?? '');
  while (folder !== dirname(folder) && !paths.at(-1)?.startsWith(folder + sep)) folder = dirname(folder);
  return folder;
}

function fromUrl(spec: string, { allowed }: LoadOptions): [string, Candidate] {
  if (!URL.canParse(spec) || spec.length > 2000) throw new InputError(`The source ${oneLine(spec, 200)} is not a URL.`);
  const url = new URL(spec);
  url.hash = '';
  const open = async (): Promise<RawDocument> => (await import('./download')).download(url, allowed);
  const path = url.pathname.replace(/(%[\da-f]{2})+/gi, (code) =>
    Buffer.from(code.replaceAll('%', ''), 'hex').toString(),
  );
  return [url.href, { path: segments(`${url.host}/${path}`), named: true, url: url.href, open }];
}

function segments(path: string): string[] {
  const parts = path.split(/[/\\]/).map((part) => oneLine(part.normalize('NFC').slice(-255)));
  const kept = parts.filter((part) => !/^\.{0,2}$/.test(part)).slice(-7);
  return kept.length > 0 ? kept : ['unnamed'];
}

/** The sources that each candidate gave: none if it was left out, and several for a ZIP or an email. */
async function readAll(candidates: Map<string, Candidate>, options: Listeners): Promise<Map<string, LoadedSource[]>> {
  const names = distinctNames([...candidates.values()].map(({ path }) => path));
  const taken = new Set(names.map((name) => name.toLowerCase()));
  const sources = new Map<string, LoadedSource[]>();
  const refusals: InputError[] = [];
  let [documents, pages, characters, cells] = [0, 0, 0, 0];
  for (const [index, [identity, candidate]] of [...candidates].entries()) {
    const name = names[index] ?? '';
    const found: LoadedSource[] = [];
    const refused = refusals.length;
    const reading = readOne(name, candidate, options, { name, taken, files: 0, bytes: 0 });
    for await (const source of untilRefused(reading, refusals)) {
      found.push(source);
      refuseOver(++documents, MAX_SOURCES, 'documents', source);
      refuseOver((pages += source.ref.pages), MAX_PAGES, 'pages', source);
      refuseOver((characters += source.ref.characters), MAX_CHARACTERS, 'characters', source);
      for (const { rows, columns } of source.snapshot.tables ?? []) cells += rows.length * columns.length;
      refuseOver(cells, MAX_CELLS_A_DEBATE, 'table cells', source);
    }
    if (found.length > 0) sources.set(identity, found);
    else if (candidate.named && refusals.length === refused)
      refusals.push(new InputError(`${name} holds no document that can be read.`));
    if (refusals.length >= MAX_REFUSALS) break;
  }
  if (refusals.length > 1) throw new InputError(refusals.map(({ message }) => message).join('\n'));
  if (refusals[0]) throw refusals[0];
  return sources;
}

/** One bad file does not hide the next, so that all can be mended in one go. */
async function* untilRefused(
  reading: AsyncGenerator<LoadedSource>,
  refusals: InputError[],
): AsyncGenerator<LoadedSource> {
  try {
    yield* reading;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    refusals.push(error);
  }
}

async function* readOne(
  name: string,
  candidate: Candidate,
  options: Listeners,
  unpacking: Unpacking,
): AsyncGenerator<LoadedSource> {
  const { named, folder, url, open, depth = 0 } = candidate;
  let source: LoadedSource | undefined;
  let contents: [string, Candidate][];
  try {
    const raw = await open(name);
    const { pages, date, notice, files = [], warnings = [], unread = [], ...marked } = await readDocument(name, raw);
    if (files.length > 0 && depth >= MAX_CONTAINER_DEPTH)
      throw new InputError(
        `${name} lies ${MAX_CONTAINER_DEPTH} ZIPs or emails deep, which is the limit: unpack it first.`,
      );
    contents = contentsOf(name, files, depth + 1, options, unpacking);
    for (const warning of warnings) options.onWarning(warning);
    const parts = unread
      .slice(0, MAX_UNREAD_PARTS)
      .map(({ part, reason }) => ({ part: oneLine(part, MAX_UNREAD_TEXT), reason }));
    const known = {
      file_sha256: sha256(raw.bytes),
      ...(pages && { pages }),
      ...(url && { url }),
      ...(date && { date }),
      ...(notice && { notice: oneLine(notice, MAX_NOTICE) }),
      ...(folder && !name.includes(folder) && { folder: oneLine(folder, MAX_FOLDER) }),
      ...(parts.length > 0 && { unread: parts }),
    };
    if (marked.text) source = { ...sourceOf(name, marked, known), warnings };
    else if (contents.length === 0) throw new InputError(`${name} holds no document that can be read.`);
  } catch (error) {
    if (named || !(error instanceof InputError)) throw error;
    options.onWarning(`Left out: ${error.message}`);
    options.onSkipped?.({ name, reason: error.message });
    return;
  }
  if (source) yield source;
  for (const [inner, file] of contents) yield* readOne(inner, file, options, unpacking);
}

/** A ZIP's files or an email's attachments, named and passed over as those of a folder are. */
function contentsOf(
  container: string,
  files: ContainedFile[],
  depth: number,
  options: Listeners,
  unpacking: Unpacking,
): [string, Candidate][] {
  const wanted = files
    .map((file) => ({ ...file, path: segments(file.path) }))
    .filter(({ path }) => path.every((_, at) => isWanted([container, ...path.slice(0, at + 1)].join('/'), options)));
  unpacking.files += wanted.length;
  for (const { size } of wanted) if (size <= MAX_FILE_BYTES) unpacking.bytes += size;
  if (unpacking.files > MAX_CONTAINED_FILES || unpacking.bytes > MAX_CONTAINED_BYTES)
    throw tooManyContained(unpacking.name);

  const names = distinctNames(wanted.map(({ path }) => path));
  return wanted.map(({ path, size, open }, index) => {
    const own = names[index] ?? '';
    let name = own;
    for (let copy = 1; unpacking.taken.has(name.toLowerCase()); copy++)
      name = `${container.slice(-100)}${copy > 1 ? `-${copy}` : ''}/${own}`;
    unpacking.taken.add(name.toLowerCase());
    const read = async (): Promise<RawDocument> => {
      if (size > MAX_FILE_BYTES) throw tooLarge(name);
      return { bytes: await open(name) };
    };
    return [name, { path, named: false, depth, folder: [container, ...path.slice(0, -1)].join('/'), open: read }];
  });
}

function refuseOver(total: number, limit: number, unit: string, { ref }: LoadedSource): void {
  if (total <= limit) return;
  const most = `${limit.toLocaleString('en-US')} ${unit}`;
  throw new InputError(`With ${ref.name} the sources pass the limit of ${most} a debate: leave some out.`);
}
