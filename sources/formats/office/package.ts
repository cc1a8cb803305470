import { posix } from 'node:path';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { InputError } from '../../../domain/errors';
import { damaged, MAX_UNPACKED_BYTES } from '../../limits';
import { type MarkupHandlers, markupParser, treeHandlers, type XmlNode } from '../markup';

/** Parsing more XML than this takes over a second, so it is first scanned for whether it is within the limits. */
const QUICK_BYTES = 10_000_000;
const MAX_PARTS = 20_000;
/** Office wraps a locked file in the container of its formats from before 2007. */
const OLD_CONTAINER = 'd0cf11e0';

export interface Relation {
  id: string;
  /** The last word of its type, which is the same in the strict and the transitional format. */
  kind: string;
  path: string;
}

/** The ZIP of XML parts that an Office or OpenDocument file is. */
export class OfficeFile {
  private unpacked = 0;

  private constructor(
    readonly name: string,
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
      open(_tag, { Id: id = '', Type: type, Target: target, TargetMode: mode }) {
        if (!type || !target || mode === 'External') return;
        relations.push({ id, kind: posix.basename(type), path: posix.resolve('/', folder, target).slice(1) });
      },
    });
    return relations;
  }

  has(path: string): boolean {
    return this.entries.has(path.toLowerCase());
  }

  async read(path: string, handlers: MarkupHandlers): Promise<void> {
    this.unpacked += this.entry(path).uncompressedSize;
    this.refuseOver(this.unpacked);
    const parser = markupParser(this.name, 'xml', handlers);
    await this.eachChunk(path, (text) => parser.write(text));
    parser.end();
  }

  /** A whole part, or undefined if the file has none. */
  async tree(path: string | undefined): Promise<XmlNode | undefined> {
    let root: XmlNode | undefined;
    if (path && this.has(path))
      await this.read(
        path,
        treeHandlers(
          this.name,
          () => true,
          (node) => (root = node),
        ),
      );
    return root;
  }

  /** Throws `refusal` at once if large parts hold over `limit` of what `measure` counts in their raw XML. */
  async precheck(paths: string[], limit: number, refusal: InputError, measure: (xml: string) => number): Promise<void> {
    const size = paths.reduce((sum, path) => sum + this.entry(path).uncompressedSize, 0);
    this.refuseOver(size);
    let total = 0;
    for (const path of size > QUICK_BYTES ? paths : []) {
      await this.eachChunk(path, (xml) => {
        if ((total += measure(xml)) > limit) throw refusal;
      });
    }
  }

  private entry(path: string): Entry {
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw damaged(this.name, `${path} is missing`);
    return entry;
  }

  /** A stated size can be trusted, since yauzl stops a part that outgrows it. */
  private refuseOver(bytes: number): void {
    if (bytes > MAX_UNPACKED_BYTES)
      throw new InputError(`${this.name} unpacks to over the limit of ${MAX_UNPACKED_BYTES / 1e6} MB: split it.`);
  }

  private async eachChunk(path: string, onText: (text: string) => void): Promise<void> {
    try {
      for await (const text of (await this.zip.openReadStreamPromise(this.entry(path))).setEncoding('utf8'))
        onText(text);
    } catch (error) {
      throw damaged(this.name, error);
    }
  }
}

export function pathOf(relations: Relation[], kind: string): string | undefined {
  return relations.find((relation) => relation.kind === kind)?.path;
}

/** Roughly how many characters stand outside the tags of a piece of XML. */
export function textLength(xml: string): number {
  let length = xml.includes('<') ? 0 : xml.length;
  for (const [text] of xml.matchAll(/(?<=>)[^<>\n]+/g)) length += text.length;
  return length;
}
