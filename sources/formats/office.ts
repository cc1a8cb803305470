import { posix } from 'node:path';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { InputError, messageOf } from '../../domain/errors';
import { oneLine } from '../../domain/text/printable';
import { MAX_UNPACKED_BYTES } from '../limits';
import { type MarkupHandlers, markupParser } from './markup';

const MAX_PARTS = 20_000;
/** Office wraps a locked file in the container of its formats from before 2007. */
const OLD_CONTAINER = 'd0cf11e0';

interface Relation {
  id: string;
  /** The last word of its type, which is the same in the strict and the transitional format. */
  kind: string;
  path: string;
}

/** The ZIP of XML parts that a DOCX or an XLSX is. */
export class OfficeFile {
  private unpacked = 0;

  private constructor(
    private readonly name: string,
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Uint8Array, name: string): Promise<OfficeFile> {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    if (buffer.toString('hex', 0, 4) === OLD_CONTAINER) {
      throw new InputError(`${name} is locked with a password, or in an old Office format: save an unlocked copy.`);
    }
    try {
      const zip = await fromBufferPromise(buffer, { lazyEntries: true });
      if (zip.entryCount > MAX_PARTS) throw new Error(`it has over ${MAX_PARTS} parts`);
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
      return new OfficeFile(name, zip, entries);
    } catch (error) {
      throw damaged(name, error);
    }
  }

  /** The document's or the workbook's own part. */
  async mainPart(): Promise<string> {
    const main = (await this.relations('')).find(({ kind }) => kind === 'officeDocument');
    if (!main) throw damaged(this.name, 'it holds no document');
    return main.path;
  }

  async relations(part: string): Promise<Relation[]> {
    const folder = posix.dirname(part);
    const path = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
    const relations: Relation[] = [];
    if (!this.entries.has(path.toLowerCase())) return relations;
    await this.read(path, {
      open(_tag, { Id: id = '', Type: type, Target: target }) {
        if (!type || !target) return;
        relations.push({ id, kind: posix.basename(type), path: posix.resolve('/', folder, target).slice(1) });
      },
    });
    return relations;
  }

  async read(path: string, handlers: MarkupHandlers): Promise<void> {
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw damaged(this.name, `${path} is missing`);
    // The stated size can be trusted, since yauzl stops a part that outgrows it.
    this.unpacked += entry.uncompressedSize;
    if (this.unpacked > MAX_UNPACKED_BYTES) {
      throw new InputError(`${this.name} unpacks to over the limit of ${MAX_UNPACKED_BYTES / 1e6} MB: split it.`);
    }
    const parser = markupParser(this.name, 'xml', handlers);
    try {
      for await (const text of (await this.zip.openReadStreamPromise(entry)).setEncoding('utf8')) parser.write(text);
      parser.end();
    } catch (error) {
      throw error instanceof InputError ? error : damaged(this.name, error);
    }
  }
}

function damaged(name: string, cause: unknown): InputError {
  const reason = oneLine(messageOf(cause).split('. ')[0] ?? '', 120);
  return new InputError(`${name} is damaged, or not what its name says (${reason}): open it and save it again.`);
}
