import { Composer, CST, Document, isMap, isScalar, LineCounter, Parser } from 'yaml';
import type { z } from 'zod';
import { Shape } from './shape';
import { MAX_FILE_BYTES, tooLarge } from './text-file';
import { Problems, SYNTAX, wordIssue } from './yaml-problems';
import { repair } from './yaml-repair';
import { MAX_DEPTH, ValueReader } from './yaml-values';

/** Reads YAML or JSON as people write it. Throws an InputError that names the file, line, field and mend. */
export function parseDocument<T>(text: string, schema: z.ZodType<T>, fileName: string): T {
  const { document, source, problems } = parse(text, fileName);
  return check(document, source, schema, problems);
}

/** The same reading and messages for a value that a program built. */
export function parseValue<T>(value: unknown, schema: z.ZodType<T>, name: string): T {
  return check(new Document(value), '', schema, new Problems(name));
}

/** The keys of a document that reads as a mapping. */
export function topLevelKeys(text: string): string[] | undefined {
  try {
    const { contents } = parse(text, '').document;
    return isMap(contents) ? contents.items.map(({ key }) => String(key)) : undefined;
  } catch {
    return undefined;
  }
}

/** What look like the top-level keys of a document, however broken it is. */
export function apparentKeys(text: string): string[] {
  const key = text.trimStart().startsWith('{') ? /"(\w+)"\s*:/g : /^["']?(\w+)["']?[ \t]*:/gm;
  return [...text.matchAll(key)].map(([, name = '']) => name);
}

function parse(text: string, fileName: string): { document: Document; source: string; problems: Problems } {
  if (text.length > MAX_FILE_BYTES) throw tooLarge(fileName);
  const clean = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const source = isJson(clean) ? clean : repair(clean);
  const lines = new LineCounter();
  const problems = new Problems(fileName, lines);

  const tokens = [...new Parser(lines.addNewLine).parse(source)];
  for (const token of tokens) if (token.type === 'document') checkDepth(token.value, 0, problems);
  // Repeated keys are found later, in linear time and in any letter case.
  const documents = [...new Composer({ uniqueKeys: false }).compose(tokens)];
  const [error] = documents.flatMap(({ errors, warnings }) => [
    ...errors,
    ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ]);
  if (error) {
    const mend = SYNTAX[error.code] ?? 'check the indentation, and put text with punctuation in quotes';
    problems.stop({ range: [unclosedQuote(tokens) ?? error.pos[0]] }, `cannot read this: ${mend}`);
  }
  const filled = documents.filter(({ contents }) => contents && !(isScalar(contents) && contents.value === null));
  if (filled[1]) problems.stop(filled[1], 'a second document starts here: remove the "---", or split the file');
  return { document: filled[0] ?? new Document({}), source, problems };
}

function check<T>(document: Document, source: string, schema: z.ZodType<T>, problems: Problems): T {
  const shape = Shape.of(schema);
  if (!isMap(document.contents) && shape.takes('object') && !shape.takes('array')) {
    problems.stop(
      document.contents,
      `expected "key: value" lines, with keys such as ${shape.keys.slice(0, 3).join(', ')}`,
    );
  }
  const value = new ValueReader(document, source, problems).read(document.contents, shape);
  problems.throwIfAny();
  const parsed = schema.safeParse(value, { error: wordIssue });
  parsed.error?.issues.forEach((issue) => problems.addIssue(issue));
  problems.throwIfAny();
  return parsed.data as T;
}

/** Before the composer, which recurses without a limit. */
function checkDepth(token: CST.Token | null | undefined, depth: number, problems: Problems): void {
  if (!CST.isCollection(token)) return;
  if (depth > MAX_DEPTH) problems.stop({ range: [token.offset] }, `nested over ${MAX_DEPTH} levels deep: flatten it`);
  for (const { key, value } of token.items) [key, value].forEach((inner) => checkDepth(inner, depth + 1, problems));
}

/** The parser reports an open quote where it gave up, which can be far below. */
function unclosedQuote(tokens: CST.Token[]): number | undefined {
  let offset: number | undefined;
  for (const token of tokens) {
    if (token.type !== 'document') continue;
    CST.visit(token, ({ value }) => {
      const quoted = value?.type === 'double-quoted-scalar' || value?.type === 'single-quoted-scalar';
      if (quoted && !value.source.slice(1).endsWith(value.source.charAt(0))) offset ??= value.offset;
    });
  }
  return offset;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
