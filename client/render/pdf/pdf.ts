import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import PQueue from 'p-queue';
import { packagePath } from '../../../disk/package';
import type { PrintConfig } from '../../../domain/config/config';
import { InputError, messageOf } from '../../../domain/errors';
import type { DocumentFile } from '../layout';
import type { Job, Typeset } from './typeset';
import { toTypst } from './typst';

/** How a TrueType font, an OpenType font and a collection of them begin. */
const FONT_SIGNATURES = ['\0\x01\0\0', 'true', 'OTTO', 'ttcf'];
const MAX_LETTERS_SHOWN = 8;

/** One at a time, so that many requests to a server cost it no more memory than one. */
const typesetting = new PQueue({ concurrency: 1 });

/** Rejects with an InputError when no font has one of the document's letters. */
export async function toPdf(file: DocumentFile, config: PrintConfig): Promise<Buffer> {
  const result = await typesetting.add(async () =>
    typeset({ source: toTypst(file, config), fonts: await Promise.all(config.fonts.map(readFont)) }),
  );
  if ('pdf' in result) return Buffer.from(result.pdf);
  const letters = result.missing.slice(0, MAX_LETTERS_SHOWN).join(' ');
  throw new InputError(
    `No font for the PDF has these letters: ${letters}. Ask for a Word file (.docx), which takes any script, ` +
      'or name a font that has them under print.fonts in moot.yaml.',
  );
}

async function typeset(workerData: Job): Promise<Typeset> {
  // This process's own flags, such as --eval, are not meant for the thread.
  const worker = new Worker(packagePath('dist/client/render/pdf/typeset.js'), { workerData, execArgv: [] });
  const [result] = await once(worker, 'message');
  return result as Typeset;
}

async function readFont(path: string): Promise<Buffer> {
  const font = await readFile(path).catch((error: unknown) => {
    throw new InputError(`print.fonts: cannot read ${path} (${messageOf(error)}). Give its path from the config file.`);
  });
  if (FONT_SIGNATURES.includes(font.toString('latin1', 0, 4))) return font;
  throw new InputError(`print.fonts: ${path} is not a TrueType or OpenType font. Give a .ttf, .otf or .ttc file.`);
}
