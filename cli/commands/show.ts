import { existsSync } from 'node:fs';
import { resolveId } from '../../client/debates/ids';
import { readRecord } from '../../client/debates/read';
import { InputError, NotFoundError } from '../../domain/errors';
import type { PrintFlags } from '../flags';
import { checkOutput, printRecord } from '../result';
import { withStores } from '../stores';

export type ShowFlags = PrintFlags & { transcript?: boolean; web?: boolean };

const LIKE_A_PATH = /[\\/]|\.jsonl$/i;

export async function show(given: string, flags: ShowFlags): Promise<void> {
  checkOutput(flags);
  const showFile = async (): Promise<void> => (await import('./show-trail')).showTrail(given, flags);
  const [isFile, likeAPath] = [existsSync(given), LIKE_A_PATH.test(given)];
  if (given === '-' || (isFile && (likeAPath || flags.web))) return showFile();
  if (flags.web)
    throw new InputError(
      `There is no file ${given}. --web opens an exported trail; \`moot up\` serves your own debates.`,
    );

  // A file may have the name of a debate, which then goes first.
  const missing = await withStores(flags, async (stores, project) => {
    const id = await resolveId(stores, given).catch((error: unknown) =>
      error instanceof NotFoundError && (isFile || likeAPath) ? undefined : Promise.reject(error),
    );
    if (id !== undefined) await printRecord(stores.archive, project, await readRecord(stores, id), flags);
    return id === undefined;
  });
  if (missing) await showFile();
}
