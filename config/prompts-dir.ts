import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../domain/errors';
import { readTextFile } from './text-file';

const MAX_PROMPTS = 100;
const MAX_PROMPT_LENGTH = 20_000;

/** The wording in each NAME.md or NAME.txt, by name. A README is there for people. */
export function readPrompts(folder: string): Record<string, string> {
  const prompts = new Map<string, string>();
  for (const file of readdirSync(folder).sort()) {
    const name = /^([^.].{0,99})\.(?:md|txt)$/i.exec(file)?.[1]?.toLowerCase();
    if (!name || name === 'readme') continue;
    const path = join(folder, file);
    if (prompts.has(name)) throw new InputError(`${path}: another file words "${name}" too: keep one of the two`);
    if (prompts.size === MAX_PROMPTS)
      throw new InputError(`${folder}: over ${MAX_PROMPTS} files: keep only prompts there`);
    const text = readTextFile(path, path).trim();
    if (text === '') throw new InputError(`${path}: this prompt is empty: write it, or delete the file`);
    if (text.length > MAX_PROMPT_LENGTH) throw new InputError(`${path}: over 20,000 characters: shorten the prompt`);
    prompts.set(name, text);
  }
  return Object.fromEntries(prompts);
}
