import { extname } from 'node:path';
import type { Archive } from '../../archive/archive';
import { printConfigSchema, type PrintConfig } from '../../domain/config/config';
import type { Comparison } from '../../domain/debate/comparison';
import type { DebateRecord } from '../../domain/debate/record';
import { InputError } from '../../domain/errors';
import { blocks, type Block } from '../../domain/render/document';
import { plainText } from '../../domain/render/tree';
import { comparisonSection } from './comparison';
import type { DocumentFile } from './layout';
import { toMarkdown } from './markdown';
import { resultBody } from './result';
import { title } from './title';
import { transcriptBody } from './transcript';
import { languageOf } from '../../domain/render/headings';

export const MEDIA_TYPES = {
  markdown: 'text/markdown',
  html: 'text/html',
  docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  pdf: 'application/pdf',
};
export type Format = keyof typeof MEDIA_TYPES;

export interface Contents {
  /** Every turn, in place of the result. */
  transcript?: boolean;
  /** What changed since a fork's parent, to end with. */
  comparison?: Comparison;
}

const ENDINGS = new Map<string, Format>([
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.docx', 'docx'],
  ['.pdf', 'pdf'],
]);

export const formatOf = (path: string): Format => ENDINGS.get(extname(path).toLowerCase()) ?? 'markdown';

function documentOf(record: DebateRecord, { transcript, comparison }: Contents, commands: boolean): Block[] {
  const body = (transcript ? transcriptBody : resultBody)(record, { commands });
  return blocks(title(record), body, comparison && comparisonSection(comparison));
}

export function renderMarkdown(record: DebateRecord, contents: Contents = {}): string {
  return `${toMarkdown(documentOf(record, contents, true))}\n`;
}

/** A debate as a file. Each format's writer is loaded when it is first needed, and is given only the document. */
export async function renderFile(
  archive: Pick<Archive, 'head' | 'snapshot'>,
  record: DebateRecord,
  format: Format,
  { print = printConfigSchema.parse({}), ...contents }: Contents & { print?: PrintConfig } = {},
): Promise<Buffer> {
  if (format === 'markdown') return Buffer.from(renderMarkdown(record, contents));
  // There is none when the workers keep another archive.
  const hash = (await archive.head(record.id))?.hash;
  const file: DocumentFile = {
    title: plainText(title(record)),
    content: documentOf(record, contents, false),
    header: record.confidential ? 'Confidential' : '',
    footer: [`Debate ${record.id}`, ...(hash ? [`Trail ${hash}`] : [])],
    language: languageOf(record.brief),
  };
  switch (format) {
    case 'html':
      return Buffer.from(await (await import('./html')).toHtml(file, archive));
    case 'docx':
      return (await import('./docx/docx')).toDocx(file, print);
    case 'pdf':
      return (await import('./pdf/pdf')).toPdf(file, print);
    default:
      throw new InputError(`There is no format "${format}". Choose from ${Object.keys(MEDIA_TYPES).join(', ')}.`);
  }
}
