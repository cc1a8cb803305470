import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Archive } from '../archive/archive';
import { statOf } from '../config/text-file';
import { writeJson } from '../disk/json';
import { InputError, NotFoundError } from '../domain/errors';
import { oneLine } from '../domain/text/printable';
import type { Study } from '../domain/study/study';
import { requireJson } from './rows';

/** A study holds its scenarios, so it is encrypted whenever the archive is. */
interface EncryptedStudy {
  encoding: string;
  sealed: string;
}

const folderOf = (home: string): string => join(home, 'experiments');
const pathOf = (home: string, name: string): string => join(folderOf(home), `${name}.json`);

export async function saveStudy(archive: Archive, home: string, study: Study): Promise<void> {
  const { encrypted, payloadCodec } = archive;
  const [payload] = encrypted ? await payloadCodec.encode([{ data: Buffer.from(JSON.stringify(study)) }]) : [];
  const stored: Study | EncryptedStudy = payload
    ? {
        encoding: Buffer.from(payload.metadata?.encoding ?? []).toString(),
        sealed: Buffer.from(payload.data ?? []).toString('base64'),
      }
    : study;
  writeJson(pathOf(home, study.name), stored);
}

/** Newest first. */
export function studyNames(home: string): string[] {
  const files = statOf(folderOf(home)) ? readdirSync(folderOf(home)) : [];
  const savedAt = (name: string): number => statOf(pathOf(home, name))?.mtimeMs ?? 0;
  const names = files.filter((file) => file.endsWith('.json')).map((file) => file.slice(0, -'.json'.length));
  return names.sort((a, b) => savedAt(b) - savedAt(a));
}

/** By a name, a unique prefix of one, or `last`. */
export async function loadStudy(archive: Archive, home: string, given: string): Promise<Study> {
  const names = studyNames(home);
  if (names.length === 0) throw new NotFoundError('There is no experiment yet. Start one with `moot experiment run`.');
  const begun = given === 'last' ? names.slice(0, 1) : names.filter((name) => name.startsWith(given));
  const name = names.includes(given) ? given : begun.length === 1 && begun[0];
  if (!name)
    throw new NotFoundError(`"${oneLine(given, 80)}" names no single experiment. Choose from: ${names.join(', ')}.`);

  const path = pathOf(home, name);
  const stored = requireJson(readFileSync(path, 'utf8'), path) as Study | EncryptedStudy;
  if (!('sealed' in stored)) return stored;
  const payload = { metadata: { encoding: Buffer.from(stored.encoding) }, data: Buffer.from(stored.sealed, 'base64') };
  const [opened] = archive.encrypted ? await archive.payloadCodec.decode([payload]) : [];
  if (!opened) throw new InputError(`The experiment ${name} is encrypted: set MOOT_ENCRYPTION_KEY.`);
  return JSON.parse(Buffer.from(opened.data ?? []).toString()) as Study;
}
