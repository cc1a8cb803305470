import { randomUUID } from 'node:crypto';
import { open, realpath, rename, rm, type FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import type { Exported } from '../../archive/export';
import type { Attribution } from '../../archive/ledger';
import type { HoldTarget } from '../../archive/retention';
import { statOf } from '../../config/text-file';
import { clientNameSchema } from '../../domain/debate/brief';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { parseInput } from '../../domain/text/problems';
import type { Archive } from '../../archive/archive';
import { resolveId } from '../debates/ids';
import type { Stores } from '../stores';
import { currentUser } from '../user';

const attributionSchema = z.object({
  by: z.string().trim().min(1, 'give a name').max(200),
  reason: z.string('say why, for the record').trim().min(1, 'say why, for the record').max(2000),
});

export function attribute({ by = currentUser(), reason }: Partial<Attribution>, what: string): Attribution {
  return parseInput(attributionSchema, { by, reason }, what);
}

async function isOtherFile(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(100)).finally(() => file.close());
  return bytesRead > 0 && !buffer.includes('"moot-audit"');
}

/** The file appears whole or not at all, and only its owner can read it. It replaces an earlier export. */
export async function exportTrail(archive: Archive, id: string, path: string, force = false): Promise<Exported> {
  const existing = statOf(path);
  if (existing?.isDirectory()) throw new InputError(`${path} is a folder: name a file`);
  const refuse = (error: unknown): never => {
    throw error instanceof MootError ? error : new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  };
  const writeTo = (file: FileHandle): Promise<Exported> =>
    archive.custody.export(id, (text) => file.appendFile(text).catch(refuse)).finally(() => file.close());
  let draft: string | undefined;
  try {
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) return await writeTo(await open(path, 'w'));
    if (existing && !force && (await isOtherFile(path))) {
      throw new InputError(`${path} exists, and is not an audit trail. Add --force to overwrite it.`);
    }
    const target = existing ? await realpath(path) : path;
    draft = `${target}.${randomUUID().slice(0, 8)}.part`;
    const exported = await writeTo(await open(draft, 'wx', 0o600));
    await rename(draft, target);
    return exported;
  } catch (error) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    return refuse(error);
  }
}

/** Places or lifts a legal hold on one debate, or on all of a client's. */
export async function changeHold(
  stores: Stores,
  change: 'hold' | 'release',
  { id, client, ...who }: { id?: string; client?: string } & Partial<Attribution>,
): Promise<HoldTarget & Attribution> {
  if ((id === undefined) === (client === undefined)) throw new InputError("Give either a debate's ID or --client.");
  const attribution = attribute(who, `the ${change}`);
  const target =
    id === undefined
      ? { client: parseInput(clientNameSchema, client, 'client') }
      : { debate: await resolveId(stores, id) };
  await stores.archive.custody[change](target, attribution);
  return { ...target, ...attribution };
}
