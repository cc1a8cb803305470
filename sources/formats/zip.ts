import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { type Entry, fromBufferPromise, getFileNameLowLevel, type ZipFile } from 'yauzl';
import { InputError } from '../../domain/errors';
import { damaged, MAX_CONTAINED_FILES, tooManyContained } from '../limits';
import type { ContainedFile, ReadDocument } from '../read';

const [FILE_TYPE, LINK] = [0o170000, 0o120000];

/** A ZIP's files. They are unpacked in memory, one at a time, and their paths are only labels. */
export async function readZip(bytes: Uint8Array, name: string): Promise<ReadDocument> {
  const files: ContainedFile[] = [];
  try {
    const options = { lazyEntries: true, decodeStrings: false };
    const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), options);
    // Folders are entries too.
    if (zip.entryCount > MAX_CONTAINED_FILES * 4) throw tooManyContained(name);
    for await (const entry of zip.eachEntry()) {
      const { fileNameRaw: raw, generalPurposeBitFlag, extraFields } = entry;
      // macOS writes names in UTF-8 without saying so.
      const path = isUtf8(raw) ? raw.toString() : getFileNameLowLevel(generalPurposeBitFlag, raw, extraFields, false);
      if (!/[/\\]$/.test(path))
        files.push({ path, size: entry.uncompressedSize, open: (label) => unpack(zip, entry, label) });
    }
  } catch (error) {
    throw damaged(name, error);
  }
  return { text: '', marks: [], files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

async function unpack(zip: ZipFile, entry: Entry, name: string): Promise<Uint8Array> {
  if (entry.isEncrypted()) throw new InputError(`${name} is locked with a password: unpack the ZIP first.`);
  if (((entry.externalFileAttributes >>> 16) & FILE_TYPE) === LINK)
    throw new InputError(`${name} is a link, and not a file.`);
  try {
    return await buffer(await zip.openReadStreamPromise(entry));
  } catch (error) {
    throw damaged(name, error);
  }
}
