import { createReadStream } from 'node:fs';
import type { Archive } from '../../archive/archive';
import { loadPublicKey } from '../../archive/crypto/signing';
import { verifyExport } from '../../archive/verify/file';
import type { Verification, VerifyOptions } from '../../archive/verify/report';
import { InputError, messageOf, MootError } from '../../domain/errors';
import { createInspector } from './findings';

export interface Expectations {
  /** Paths of Ed25519 public keys. */
  publicKey?: string[];
  /** A head from an earlier verification. */
  head?: string;
}

function optionsOf({ publicKey = [], head }: Expectations): VerifyOptions {
  if (head !== undefined && !/^[0-9a-f]{64}$/.test(head)) {
    throw new InputError('A head is the 64 hex digits that `moot audit verify` printed.');
  }
  return { publicKeys: publicKey.map(loadPublicKey), head, createInspector };
}

/** Needs no archive, key, config or Temporal. `-` is stdin. */
export async function verifyTrail(
  path: string,
  expectations: Expectations = {},
  inspector = createInspector,
): Promise<Verification> {
  const options = { ...optionsOf(expectations), createInspector: inspector };
  try {
    return await verifyExport(path === '-' ? process.stdin : createReadStream(path), options);
  } catch (error) {
    throw error instanceof MootError ? error : new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

export function verifyArchive(archive: Archive, expectations: Expectations = {}): Promise<Verification> {
  return archive.custody.verify(optionsOf(expectations));
}
