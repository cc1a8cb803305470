import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../domain/errors';
import { anyConfigSchema } from './council-format';
import { spelledAs } from './yaml/shape';
import { readTextFile, statOf } from './text-file';
import { apparentKeys, parseDocument, topLevelKeys } from './yaml/parse';

const IDENTIFYING_KEYS = ['seats', 'chairman', 'council', 'grounding', 'prompts_dir'];

/** The name of the config in a folder, if it has one. */
export function findConfig(folder: string): string | undefined {
  const files = filesIn(folder);
  const own = files.filter((file) => /^moot\.ya?ml$/i.test(file));
  if (own.length > 1) throw new InputError(`${own.join(' and ')} are both here: keep one, or choose with --config`);
  return own[0] ?? files.find((file) => /^config\.yaml$/i.test(file) && isMeantForMoot(join(folder, file)));
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((file) => /\.ya?ml$/i.test(file) && !statOf(join(folder, file))?.isDirectory());
  } catch {
    return [];
  }
}

/** Many tools use the name config.yaml. A broken one of ours has to be reported, and another tool's left alone. */
function isMeantForMoot(path: string): boolean {
  try {
    const text = readTextFile(path, path);
    const keys = topLevelKeys(text) ?? apparentKeys(text);
    const ours = keys.flatMap((key) => spelledAs(key, Object.keys(anyConfigSchema.shape)) ?? []);
    const council = ours.includes('roles') && (ours.includes('chairman') || /system_prompt/i.test(text));
    const telling = ours.some((key) => IDENTIFYING_KEYS.includes(key)) || /api_key_env/i.test(text);
    if ((council && ours.length >= 2) || (telling && ours.length * 2 > keys.length)) return true;
    parseDocument(text, anyConfigSchema, path);
    return ours.length > 0;
  } catch {
    return false;
  }
}
