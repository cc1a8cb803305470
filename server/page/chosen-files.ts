import { FORM_LIMITS, MAX_UPLOAD_BYTES } from '../form-limits';
import { keptFiles } from './drafts';

/** A file in a draft. It is copied when chosen, since a browser cannot read a file that has been saved since. */
export interface Chosen {
  /** Of its copy. Empty when it has none. */
  id: string;
  /** No other in the list has it. */
  name: string;
  size: number;
  /** Its name on the disk, when that was taken. */
  renamedFrom?: string;
  problem?: keyof typeof PROBLEMS;
}

export const PROBLEMS = {
  large: `is over the limit of ${FORM_LIMITS.fileSize / 1e6} MB a file. Split it, or remove it.`,
  empty: 'is empty. Remove it.',
  unreadable: 'cannot be read. If it is a folder, choose the files in it, or a ZIP of it.',
  changed: 'was saved again or moved after you chose it. Choose it again, or keep the earlier copy.',
  lost: 'is no longer kept by this browser. Choose it again.',
};

/** The files on the disk, for as long as the page stays loaded. */
const originals = new Map<string, File>();

const isReadable = (file: Blob): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

async function isSame(bytes: ArrayBuffer, { id, size }: Chosen): Promise<boolean> {
  const copy = size === bytes.byteLength && (await keptFiles.get(id));
  if (!copy) return false;
  const other = new Uint8Array(await copy.arrayBuffer());
  return new Uint8Array(bytes).every((byte, at) => byte === other[at]);
}

function freeName(wanted: string, list: Chosen[]): string {
  const taken = new Set(list.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let copy = 2; taken.has(name.toLowerCase()); copy++) name = wanted.replace(/(\.\w+)?$/, `-${copy}$1`);
  return name;
}

export function discard(files: Chosen[]): void {
  for (const { id } of files) {
    originals.delete(id);
    void keptFiles.remove(id);
  }
}

/** A file takes the place of a namesake that has a problem. Any other namesake stays, unless it is the very same. */
export async function withAdded(files: Chosen[], added: File[]): Promise<Chosen[]> {
  let list = await checked(files);
  for (const file of added) {
    const namesakes = list.filter(({ name, renamedFrom = name }) => renamedFrom === file.name);
    const bytes = file.size > FORM_LIMITS.fileSize ? undefined : await file.arrayBuffer().catch(() => undefined);
    const sound = namesakes.filter(({ problem }) => !problem);
    if (bytes && (await Promise.all(sound.map((other) => isSame(bytes, other)))).includes(true)) continue;

    const replaced = namesakes.filter(({ problem }) => problem).slice(0, 1);
    discard(replaced);
    list = list.filter((other) => !replaced.includes(other));
    const name = freeName(file.name, list);
    const id = bytes?.byteLength ? await keptFiles.add(new Blob([bytes])) : '';
    const problem = id ? undefined : bytes ? 'empty' : file.size > FORM_LIMITS.fileSize ? 'large' : 'unreadable';
    if (id) originals.set(id, file);
    list.push({ id, name, size: file.size, problem, renamedFrom: name === file.name ? undefined : file.name });
  }
  return list;
}

/** Marks the files that have changed on the disk, and those whose copy is gone. */
export function checked(files: Chosen[]): Promise<Chosen[]> {
  return Promise.all(
    files.map(async (file): Promise<Chosen> => {
      if (file.problem) return file;
      if (!(await keptFiles.get(file.id))) return { ...file, problem: 'lost' };
      const original = originals.get(file.id);
      return !original || (await isReadable(original)) ? file : { ...file, problem: 'changed' };
    }),
  );
}

export function withEarlierCopy(file: Chosen): Chosen {
  originals.delete(file.id);
  return { ...file, problem: undefined };
}

/** Why the files cannot be sent together, if they cannot. */
export function overLimit(files: Chosen[], most: number = FORM_LIMITS.files): string | undefined {
  const sound = files.filter(({ problem }) => !problem);
  const bytes = sound.reduce((sum, { size }) => sum + size, 0);
  if (sound.length > most) return `These are ${sound.length} files, and the limit is ${most}. Put them in a ZIP.`;
  if (bytes <= MAX_UPLOAD_BYTES) return undefined;
  return `The files come to ${Math.ceil(bytes / 1e6)} MB, and the limit is ${MAX_UPLOAD_BYTES / 1e6} MB. Remove some.`;
}

/** Those that have no problem, as they were when chosen. */
export async function copiesOf(files: Chosen[]): Promise<File[]> {
  const copies = files.map(async ({ id, name, problem }) => {
    const copy = !problem && (await keptFiles.get(id));
    return copy ? [new File([copy], name)] : [];
  });
  return (await Promise.all(copies)).flat();
}

/** All of them, or an error: none is left out in silence. `onChange` gets the list if a new problem is found. */
export async function toSend(files: Chosen[], onChange: (files: Chosen[]) => void, most?: number): Promise<File[]> {
  const now = await checked(files);
  if (now.some((file, at) => file !== files[at])) onChange(now);
  const faulty = now.filter(({ problem }) => problem).map(({ name }) => name);
  const refusal = faulty.length > 0 ? `Nothing was sent. First see to ${faulty.join(', ')}.` : overLimit(now, most);
  if (refusal) throw new Error(refusal);
  return copiesOf(now);
}
