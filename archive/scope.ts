import type { Signer } from './crypto/signing';
import type { Db } from './store/tables';
import type { Vault } from './crypto/vault';

export interface Reader {
  db: Db;
  vault: Vault;
  /** Spellings of one client's name that have different tokens. */
  apart: string[];
}

/** One transaction. Take a debate's lock before the archive's, which guards the ledger and the use of snapshots. */
export interface Writer extends Reader {
  signer?: Signer;
  lock(name: 'archive' | `debate ${string}`): Promise<void>;
}

export interface Access {
  read<T>(action: (reader: Reader) => Promise<T>): Promise<T>;
  /** Several reads that see the same moment. */
  readInTransaction<T>(action: (reader: Reader) => Promise<T>): Promise<T>;
  write<T>(action: (writer: Writer) => Promise<T>): Promise<T>;
}

/** Both databases cap the parameters of one statement. */
export function inBatches<T>(items: T[], size = 500): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
