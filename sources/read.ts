import { InputError } from '../domain/errors';
import type { UnreadPart } from '../domain/evidence/source';
import { decode, WORLDWIDE } from './decode';
import { MAX_CHARACTERS, MAX_CHARACTERS_A_FILE, MAX_FILE_BYTES, tooLarge, tooLong } from './limits';
import type { MarkedText } from './snapshot';

export interface RawDocument {
  bytes: Uint8Array;
  /** A download's `Content-Type`. */
  contentType?: string;
}

/** A file in a ZIP, or attached to an email. */
export interface ContainedFile {
  path: string;
  size: number;
  open: (name: string) => Promise<Uint8Array>;
}

export interface ReadDocument extends MarkedText {
  /** Only for a format that has pages of its own. */
  pages?: number;
  warnings?: string[];
  unread?: UnreadPart[];
  /** For the record: what it holds besides its text in force, such as comments. */
  notice?: string;
  /** Each is a source of its own. */
  files?: ContainedFile[];
  /** From metadata that its author wrote, as YYYY-MM-DD. */
  date?: string;
}

const EXTENSIONS = {
  pdf: 'pdf',
  picture: 'png jpg jpeg jfif tif tiff gif webp avif',
  docx: 'docx docm dotx dotm',
  pptx: 'pptx pptm ppsx potx',
  odt: 'odt ott',
  ods: 'ods ots',
  rtf: 'rtf',
  eml: 'eml',
  msg: 'msg',
  zip: 'zip',
  xlsx: 'xlsx xlsm xltx',
  csv: 'csv tsv',
  html: 'html htm xhtml',
  markdown: 'md markdown mdx rmd qmd',
  text:
    'txt text log rst adoc org tex bib srt vtt json jsonl ndjson yaml yml toml ini cfg conf properties xml xsd ' +
    'js jsx mjs cjs ts tsx mts cts vue svelte css scss less py pyi rb php pl lua r jl go rs java kt kts scala groovy ' +
    'gradle swift m c h cc cpp cxx hpp cs fs vb dart ex exs erl hs ml clj lisp zig sol cob cbl f90 sas sh bash zsh ' +
    'ps1 bat cmd sql graphql proto tf hcl nix cmake mk diff patch',
};
type Format = keyof typeof EXTENSIONS;

const CONTENT_TYPES: [RegExp, Format][] = [
  [/^application\/pdf/i, 'pdf'],
  [/^image\/(png|jpeg|tiff|gif|webp|avif)/i, 'picture'],
  [/wordprocessingml/i, 'docx'],
  [/spreadsheetml/i, 'xlsx'],
  [/presentationml/i, 'pptx'],
  [/opendocument\.text/i, 'odt'],
  [/opendocument\.spreadsheet/i, 'ods'],
  [/^message\/rfc822/i, 'eml'],
  [/ms-outlook/i, 'msg'],
  [/^text\/(csv|tab-separated)/i, 'csv'],
  [/^(text\/html|application\/xhtml)/i, 'html'],
  [/^text\/(x-)?markdown/i, 'markdown'],
];

const MENDS: [RegExp, string][] = [
  [/^(doc|pages)$/, 'save it as DOCX or PDF'],
  [/^(xls|xlsb|numbers)$/, 'save it as XLSX or CSV'],
  [/^(ppt|odp|key)$/, 'save it as PPTX or PDF'],
  [/^(mbox|pst|ost)$/, 'save the messages as EML or MSG'],
  [/^(heic|heif|bmp)$/, 'save it as PNG or JPEG'],
  [/^(gz|tgz|tar|7z|rar)$/, 'unpack it first'],
];

/** As a terminal's log has them. Without its escape, `[32m` would join the figure after it. */
// eslint-disable-next-line no-control-regex -- the escape is what it looks for
const COLOUR_CODE = /\x1b\[[\d;]{0,40}[mK]/g;

export async function readDocument(name: string, raw: RawDocument): Promise<ReadDocument> {
  if (raw.bytes.length > MAX_FILE_BYTES) throw tooLarge(name);
  if (raw.bytes.length === 0) throw new InputError(`${name} is empty.`);
  const document = await readAs(formatOf(name, raw), name, raw);
  if (!/\S/.test(document.text) && !document.files) {
    const reasons = [
      document.notice,
      ...(document.unread ?? []).map(({ part, reason }) => `${part}: ${reason}`),
    ].filter(Boolean);
    throw new InputError(`${name} holds no text${reasons.length > 0 ? ` (${reasons.join('; ')})` : ''}.`);
  }
  if (document.text.length > MAX_CHARACTERS) throw tooLong(name);
  return document;
}

function formatOf(name: string, { bytes, contentType = '' }: RawDocument): Format {
  if (head(bytes, 5) === '%PDF-') return 'pdf';
  if (head(bytes, 5) === '{\\rtf') return 'rtf';
  const extension = /\.([a-z][a-z\d]*)$/i.exec(name)?.[1]?.toLowerCase();
  const format =
    CONTENT_TYPES.find(([pattern]) => pattern.test(contentType))?.[1] ??
    (Object.keys(EXTENSIONS) as Format[]).find((key) => EXTENSIONS[key].split(' ').includes(extension ?? 'txt'));
  if (format) return format;
  if (/^text\/|json|xml/i.test(contentType)) return 'text';
  const mend =
    MENDS.find(([pattern]) => pattern.test(extension ?? ''))?.[1] ??
    'give PDF, DOCX, XLSX, PPTX, CSV, email, HTML, Markdown or code, or name it .txt if it is plain text';
  throw new InputError(`${name} is of a type that moot cannot read (.${extension}): ${mend}.`);
}

async function readAs(format: Format, name: string, { bytes, contentType = '' }: RawDocument): Promise<ReadDocument> {
  if (format === 'pdf') return (await import('./formats/pdf')).readPdf(bytes, name);
  if (format === 'picture') return (await import('./formats/picture')).readPicture(bytes, name);
  if (format === 'docx') return (await import('./formats/office/docx')).readDocx(bytes, name);
  if (format === 'xlsx') return (await import('./formats/office/xlsx')).readXlsx(bytes, name);
  if (format === 'pptx') return (await import('./formats/office/pptx')).readPptx(bytes, name);
  if (format === 'odt') return (await import('./formats/office/odt')).readOdt(bytes, name);
  if (format === 'ods') return (await import('./formats/office/ods')).readOds(bytes, name);
  if (format === 'rtf') return (await import('./formats/rtf/read')).readRtf(bytes, name);
  if (format === 'eml') return (await import('./formats/mail')).readEml(bytes, name);
  if (format === 'msg') return (await import('./formats/mail')).readMsg(bytes, name);
  if (format === 'zip') return (await import('./formats/zip')).readZip(bytes, name);

  const declarations = contentType + (format === 'html' ? head(bytes, 2048) : '');
  const { text, guessed } = decode(bytes, name, WORLDWIDE, /charset=["']?([\w-]+)/i.exec(declarations)?.[1]);
  const document = await readText(format, name, text.replace(COLOUR_CODE, ''));
  if (!guessed) return document;
  const warning = `${name} is not UTF-8, and was read as ${guessed}. If it looks garbled, save it as UTF-8.`;
  return { ...document, warnings: [warning, ...(document.warnings ?? [])] };
}

async function readText(format: Format, name: string, text: string): Promise<ReadDocument> {
  if (format === 'html') return (await import('./formats/html')).readHtml(text, name);
  if (format === 'csv') return (await import('./formats/tables/csv')).readCsv(text, name);
  if (text.length > MAX_CHARACTERS_A_FILE) throw tooLong(name);
  const { readMarkdown, readPlain } = await import('./formats/text');
  if (format === 'markdown') return readMarkdown(text, name);
  const isProse = /\.te?xt$|^[^.]*$/i.test(name);
  return isProse ? (await import('./formats/clauses')).withClauses(readPlain(text)) : readPlain(text);
}

function head(bytes: Uint8Array, length: number): string {
  return String.fromCharCode(...bytes.subarray(0, length));
}
