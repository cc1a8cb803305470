import { dirname, resolve } from 'node:path';
import { briefFileSchema, type BriefFile } from '../workflows/protocols/schemas';
import { decodeText } from '../sources/decode';
import { spelledAs } from './yaml/shape';
import { MAX_FILE_BYTES, readTextFile, resolvePath, tooLarge } from './text-file';
import { apparentKeys, parseDocument, parseValue, topLevelKeys } from './yaml/parse';

const STDIN = 'standard input';

/** A YAML or JSON brief, or any other text as the question itself. Its sources are relative to `baseDir`. */
export async function readBriefFile(
  path: string,
  cwd: string,
  stdin?: AsyncIterable<Buffer>,
): Promise<{ brief: BriefFile; baseDir: string; warning?: string }> {
  if (path === '-') {
    const text = await readStream(stdin ?? process.stdin);
    return { brief: briefOf(text, readsAsBrief(text), STDIN), baseDir: resolve(cwd) };
  }
  const file = resolvePath(cwd, path);
  const text = readTextFile(file, path);
  const structured = /\.(ya?ml|json)$/i.test(path);
  const read = { brief: briefOf(text, structured, path), baseDir: dirname(file) };
  // Notepad and TextEdit add ".txt" to a name.
  if (structured || !(/\.(ya?ml|json)\.\w+$/i.test(path) || (/^\W*question"?:/m.test(text) && readsAsBrief(text))))
    return read;
  const mend = 'To use its options and sources, end its name in .yaml or .json';
  return { ...read, warning: `${path} looks like a brief, but its name makes its whole text the question. ${mend}.` };
}

function briefOf(text: string, structured: boolean, name: string): BriefFile {
  return structured
    ? parseDocument(text, briefFileSchema, name)
    : parseValue({ question: text }, briefFileSchema, name);
}

/** True for a brief with a syntax error too, so that the error is reported and its YAML is not taken for the question. */
function readsAsBrief(text: string): boolean {
  const parsed = topLevelKeys(text);
  const keys = (parsed ?? apparentKeys(text)).flatMap(
    (key) => spelledAs(key, Object.keys(briefFileSchema.shape)) ?? [],
  );
  if (!keys.includes('question')) return false;
  // "Context: ..." above "Question: ..." is how people write a prompt.
  if (parsed) return parsed.includes('question') || keys.length === parsed.length;
  return text.trimStart().startsWith('{') || (keys.length > 1 && /^question:/m.test(text));
}

async function readStream(stream: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge(STDIN);
  }
  return decodeText(Buffer.concat(chunks), STDIN);
}
