import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../domain/errors';
import { FORM_LIMITS } from './form-limits';
import type { Upload } from './uploads';

/** An agent may be following instructions that it read somewhere, so it cannot have `~/.ssh` or `.env` sent to a model. */
export async function readProjectFile(cwd: string, path: string): Promise<Upload> {
  const real = await realpath(resolve(cwd, path)).catch(() => undefined);
  const inside = real === undefined ? '..' : relative(await realpath(cwd), real);
  const facts =
    real && !isAbsolute(inside) && !inside.split(sep).some((part) => part.startsWith('.')) && (await stat(real));
  if (!real || !facts || !facts.isFile())
    throw new InputError(`${path} is not a file within ${cwd}, or is a hidden one. Give its text as a source.`);
  if (facts.size > FORM_LIMITS.fileSize) throw new InputError(`${path} is over ${FORM_LIMITS.fileSize / 1e6} MB.`);
  return { name: inside, bytes: await readFile(real) };
}
