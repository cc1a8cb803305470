import { join } from 'node:path';
import { InputError } from '../domain/errors';
import { readTextFile, statOf } from './text-file';

const ASSIGNMENT = /^\s*(?:(?:export|set)\s+)?([A-Za-z_][\w.]*)\s*(?:=|:(?=\s))(.*)$/is;
const READ_BY_MOOT = /^(MOOT|TEMPORAL|OLLAMA|OPENAI|AZURE_OPENAI)_|_API_KEY$/;
const QUOTED: Record<string, RegExp> = { '"': /^"((?:[^"\\]|\\.)*)"/s, "'": /^'([^']*)'/, '`': /^`([^`]*)`/ };
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MAX_VALUE_LENGTH = 100_000;

/** A copy of `env` with the variables of the .env file in `cwd`, if there is one. Real variables win. */
export function withDotEnv(env: NodeJS.ProcessEnv, cwd: string): NodeJS.ProcessEnv {
  const path = join(cwd, '.env');
  const stats = statOf(path);
  // Python users often call their virtual environment .env.
  if (!stats || stats.isDirectory()) return { ...env };
  const real = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  return { ...Object.fromEntries(readVariables(readTextFile(path, path), real, path)), ...real };
}

/** Other tools share this file, so a line that assigns nothing is passed over. */
function readVariables(text: string, real: NodeJS.ProcessEnv, fileName: string): Map<string, string> {
  const variables = new Map<string, string>();
  const lines = text.split('\n');
  for (let index = 0; index < lines.length; index++) {
    const [, name, rest] = ASSIGNMENT.exec(lines[index] ?? '') ?? [];
    if (name === undefined || rest === undefined) continue;
    const where = `${fileName}, line ${index + 1}`;
    let written = rest.trimStart();
    const quote = written.charAt(0);
    let value = (rest.split(/\s#/)[0] ?? '').trim();

    const pattern = QUOTED[quote];
    if (pattern) {
      let closed = pattern.exec(written);
      while (!closed && index + 1 < lines.length && written.length <= MAX_VALUE_LENGTH) {
        const next = lines[++index] ?? '';
        written += `\n${next}`;
        if (next.includes(quote)) closed = pattern.exec(written);
      }
      if (!closed || !/^\s*(;?\s*$|#)/.test(written.slice(closed[0].length).trim())) {
        throw new InputError(`${where}: the quotes do not pair up. Put one ${quote} at each end of the value.`);
      }
      value = closed[1] ?? '';
      if (quote === '"') value = value.replace(/\\([nrt"\\])/g, (_, mark: string) => ESCAPES[mark] ?? mark);
    }

    let length = value.length;
    const expand = (_: string, other: string, fallback = ''): string => {
      const found = (Object.hasOwn(real, other) ? real[other] : variables.get(other)) || fallback;
      length += found.length;
      return length > MAX_VALUE_LENGTH ? '' : found;
    };
    if (quote !== "'") value = value.replace(/\$\{(\w+)(?::-([^${}]*))?\}/g, expand);
    if (length > MAX_VALUE_LENGTH) throw new InputError(`${where}: the value is over 100,000 characters. Shorten it.`);

    variables.set(name, value);
    if (READ_BY_MOOT.test(name.toUpperCase())) variables.set(name.toUpperCase(), value);
  }
  return variables;
}
