import { InputError } from '../domain/errors';
import type { UnreadPart } from '../domain/evidence/source';
import { decode, WORLDWIDE } from './decode';
import { MAX_CHARACTERS, MAX_FILE_BYTES, tooLarge, tooLong } from './limits';
import type { MarkedText } from './snapshot';

export interface RawDocument {
  bytes: Uint8Array;
  /** A download's `Content-Type`. */
  contentType?: string;
}

export interface ReadDocument extends MarkedText {
  /** Only for a format that has pages of its own. */
  pages?: number;
  warnings?: string[];
  unread?: UnreadPart[];
  /** From metadata that its author wrote, as YYYY-MM-DD. */
  date?: string;
}

const EXTENSIONS = {
  pdf: 'pdf',
  docx: 'docx docm dotx',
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
  [/wordprocessingml/i, 'docx'],
  [/spreadsheetml/i, 'xlsx'],
  [/^text\/(csv|tab-separated)/i, 'csv'],
  [/^(text\/html|application\/xhtml)/i, 'html'],
  [/^text\/(x-)?markdown/i, 'markdown'],
];

const MENDS: [RegExp, string][] = [
  [/^(doc|rtf|odt|pages)$/, 'save it as DOCX or PDF'],
  [/^(xls|xlsb|ods|numbers)$/, 'save it as XLSX or CSV'],
  [/^(pptx?|odp|eml|msg)$/, 'save it as PDF'],
  [/^(png|jpe?g|tiff?|gif|heic|webp)$/, 'run OCR on it, and give the text'],
  [/^(zip|gz|tgz|tar|7z|rar)$/, 'unpack it first'],
];

export async function readDocument(name: string, raw: RawDocument): Promise<ReadDocument> {
  if (raw.bytes.length > MAX_FILE_BYTES) throw tooLarge(name);
  if (raw.bytes.length === 0) throw new InputError(`${name} is empty.`);
  const document = await readAs(formatOf(name, raw), name, raw);
  if (!/\S/.test(document.text)) throw new InputError(`${name} holds no text.`);
  if (document.text.length > MAX_CHARACTERS) throw tooLong(name);
  return document;
}

function formatOf(name: string, { bytes, contentType = '' }: RawDocument): Format {
  if (head(bytes, 5) === '%PDF-') return 'pdf';
  const extension = /\.([a-z][a-z\d]*)$/i.exec(name)?.[1]?.toLowerCase();
  const format =
    CONTENT_TYPES.find(([pattern]) => pattern.test(contentType))?.[1] ??
    (Object.keys(EXTENSIONS) as Format[]).find((key) => EXTENSIONS[key].split(' ').includes(extension ?? 'txt'));
  if (format) return format;
  if (/^text\/|json|xml/i.test(contentType)) return 'text';
  const mend =
    MENDS.find(([pattern]) => pattern.test(extension ?? ''))?.[1] ??
    'give PDF, DOCX, XLSX, CSV, HTML, Markdown or code, or name it .txt if it is plain text';
  throw new InputError(`${name} is of a type that moot cannot read (.${extension}): ${mend}.`);
}

async function readAs(format: Format, name: string, { bytes, contentType = '' }: RawDocument): Promise<ReadDocument> {
  if (format === 'pdf') return (await import('./formats/pdf')).readPdf(bytes, name);
  if (format === 'docx') return (await import('./formats/docx')).readDocx(bytes, name);
  if (format === 'xlsx') return (await import('./formats/xlsx')).readXlsx(bytes, name);

  const declarations = contentType + (format === 'html' ? head(bytes, 2048) : '');
  const { text, guessed } = decode(bytes, name, WORLDWIDE, /charset=["']?([\w-]+)/i.exec(declarations)?.[1]);
  const document = await readText(format, name, text);
  if (!guessed) return document;
  const warning = `${name} is not Unicode, and was read as ${guessed}. If it looks garbled, save it as UTF-8.`;
  return { ...document, warnings: [warning, ...(document.warnings ?? [])] };
}

async function readText(format: Format, name: string, text: string): Promise<ReadDocument> {
  if (format === 'html') return (await import('./formats/html')).readHtml(text, name);
  if (text.length > MAX_CHARACTERS) throw tooLong(name);
  if (format === 'csv') return (await import('./formats/csv')).readCsv(text, name);
  const { readMarkdown, readPlain } = await import('./formats/text');
  return format === 'markdown' ? readMarkdown(text) : readPlain(text);
}

function head(bytes: Uint8Array, length: number): string {
  return String.fromCharCode(...bytes.subarray(0, length));
}
