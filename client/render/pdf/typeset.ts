// The program of a worker thread, since typesetting blocks its thread and a server has other work to do.
import { parentPort, workerData } from 'node:worker_threads';
import { NodeCompiler } from '@myriaddreamin/typst-ts-node-compiler';

export interface Job {
  source: string;
  /** Besides Typst's own fonts and the machine's. */
  fonts: Uint8Array[];
}

/** `missing` are the letters and digits that no font has. */
export type Typeset = { pdf: Uint8Array } | { missing: string[] };

/** Models answer yes and no with these, and the built-in fonts have the plain forms. */
const PLAIN_SYMBOLS: Record<string, string> = { '✅': '✓', '❌': '✗', '❓': '?', '❗': '!' };

const hex = (character: string): string => (character.codePointAt(0) as number).toString(16);

function compile(compiler: NodeCompiler, source: string, pdfStandard?: string): Buffer {
  return compiler.pdf({ mainFileContent: source }, { pdfStandard });
}

/** A plain PDF shows an empty box for a character that no font has. PDF/A forbids that, so a trial names them all. */
function missingCharacters(compiler: NodeCompiler, source: string): string[] {
  const characters = [...new Set(source.match(/[^\0-\xff\p{M}\p{Cf}\p{Z}]/gu))];
  try {
    compile(compiler, characters.map((character) => `#"${character}"`).join('\n\n'), 'a-2b');
    return [];
  } catch (error) {
    // The message is a debug print of Typst's errors, each of which quotes its character or that one's code.
    const { message } = error as Error;
    return characters.filter((character) => message.includes(character) || message.includes(`u{${hex(character)}}`));
  }
}

function typeset({ source, fonts }: Job): Typeset {
  const compiler = NodeCompiler.create({ fontArgs: [{ fontBlobs: fonts.map((font) => Buffer.from(font)) }] });
  try {
    const missing = missingCharacters(compiler, source);
    const letters = missing.filter((character) => /[\p{L}\p{Nd}]/u.test(character));
    if (letters.length > 0) return { missing: letters };
    const standIn = (symbol: string): string => PLAIN_SYMBOLS[symbol] ?? `[U+${hex(symbol).toUpperCase()}]`;
    return {
      pdf: compile(
        compiler,
        missing.reduce((text, symbol) => text.replaceAll(symbol, standIn(symbol)), source),
      ),
    };
  } finally {
    // The cache belongs to the process, and would keep every document.
    compiler.evictCache(0);
  }
}

parentPort?.postMessage(typeset(workerData as Job));
