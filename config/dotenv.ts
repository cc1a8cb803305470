import { join } from 'node:path';
import { parse } from 'dotenv';
import { InputError } from '../domain/errors';
import { readTextFile, statOf } from './text-file';

const READ_BY_MOOT = /^(MOOT|TEMPORAL|OLLAMA|OPENAI|AZURE_OPENAI)_|_API_KEY$/;
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(["'`])?/gm;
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

/** `${OTHER}` is expanded here because dotenv-expand also runs the commands in `$(...)`. */
function readVariables(text: string, real: NodeJS.ProcessEnv, fileName: string): Map<string, string> {
  // dotenv would cut a password such as p#ss at the "#". NUL stands in for it, since no text file holds one.
  const parsed = parse(text.replace(/(?<=\S)#/g, '\0'), { fast: true });
  const assignments = new Map(Array.from(text.matchAll(ASSIGNMENT), (match) => [match[1], match]));
  const variables = new Map<string, string>();
  for (const [name, written] of Object.entries(parsed)) {
    const { 2: quote, index } = assignments.get(name) ?? { 2: undefined, index: 0 };
    const refuse = (problem: string): never => {
      throw new InputError(`${fileName}, line ${text.slice(0, index).split('\n').length}: ${problem}`);
    };
    if (quote && written.startsWith(quote)) refuse(`the quotes do not pair up. Put one ${quote} at each end.`);

    let length = written.length;
    const expand = (_: string, other: string, fallback = ''): string => {
      const found = (Object.hasOwn(real, other) ? real[other] : variables.get(other)) || fallback;
      return (length += found.length) > MAX_VALUE_LENGTH ? '' : found;
    };
    const literal = written.replaceAll('\0', '#');
    const value = quote === "'" ? literal : literal.replace(/\$\{(\w+)(?::-([^${}]*))?\}/g, expand);
    if (length > MAX_VALUE_LENGTH) refuse('the value is over 100,000 characters. Shorten it.');
    variables.set(name, value);
    if (READ_BY_MOOT.test(name.toUpperCase())) variables.set(name.toUpperCase(), value);
  }
  return variables;
}
