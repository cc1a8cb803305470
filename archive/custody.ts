import type { ArchiveConfig } from '../domain/config/config';
import { toMillis } from '../domain/config/duration';
import { messageOf, MootError } from '../domain/errors';
import {
  changeContext,
  mergeContexts,
  readContext,
  readContexts,
  type ClientContext,
  type ContextChange,
} from './clients/context';
import { exportDebate, type Exported } from './export';
import { parseMasterKey, type Keyring } from './crypto/keyring';
import { writeLedger, type Attribution } from './ledger';
import * as retention from './retention';
import type { Hold, HoldTarget, Purge, PurgeStatus } from './retention';
import type { Access } from './scope';
import type { Signer } from './crypto/signing';
import { dropUnused } from './snapshots';
import type { Store } from './store/store';
import type { Verification, VerifyOptions } from './verify/report';
import { verifyArchive } from './verify/stored';

/** Administration of an archive: export, verification, holds, purges and keys. */
export interface Custody {
  export(id: string, write: (text: string) => Promise<unknown>): Promise<Exported>;
  verify(options: VerifyOptions): Promise<Verification>;
  /** The records that purges left, oldest first. */
  purges(): Promise<Purge[]>;
  holds(): Promise<Hold[]>;
  hold(target: HoldTarget, who: Attribution): Promise<void>;
  release(target: HoldTarget, who: Attribution): Promise<void>;
  /** Debates past their retention, held ones included. */
  expired(): Promise<PurgeStatus[]>;
  /** Throws what `purge` would. */
  checkPurge(id: string, early: boolean): Promise<void>;
  /** Returns the number of snapshots that went too. Call `erase` after the last one. */
  purge(id: string, who: Attribution & { early?: boolean }): Promise<number>;
  /** Deletes snapshots that no debate came to use, once they are as old as the default retention. */
  purgeUnusedSnapshots(): Promise<number>;
  /** Clears the bytes of what was purged. */
  erase(): Promise<void>;
  leftHistories(): Promise<retention.Histories[]>;
  markHistoryDeleted(id: string): Promise<void>;
  rotateKey(newKey: string, by: string): Promise<void>;
  contexts(): Promise<ClientContext[]>;
  context(client: string): Promise<ClientContext>;
  changeContext(client: string, change: ContextChange): Promise<ClientContext>;
  mergeContexts(client: string): Promise<ClientContext>;
}

interface Parts {
  access: Access;
  store: Store;
  keyring: Keyring;
  signer: Signer | undefined;
  config: ArchiveConfig;
}

export function createCustody({ access, store, keyring, signer, config }: Parts): Custody {
  const { read } = access;
  /** Temporal's history could not bring these changes back after a power cut. */
  const writeDurably: Access['write'] = async (action) => {
    const result = await access.write(action);
    await store.flush().catch((error: unknown) => {
      throw new MootError(`the change is made, but might not survive a power cut yet: ${messageOf(error)}`);
    });
    return result;
  };
  return {
    export: (id, write) => access.readInTransaction((reader) => exportDebate(reader, id, signer, write)),
    verify: (options) => verifyArchive(access, options),
    purges: () => read(retention.readPurges),
    holds: () => read(retention.readHolds),
    hold: (target, who) => writeDurably((writer) => retention.changeHold(writer, 'held', target, who)),
    release: (target, who) => writeDurably((writer) => retention.changeHold(writer, 'released', target, who)),
    expired: () => read((reader) => retention.findExpired(reader, config)),
    checkPurge: async (id, early) =>
      void (await read((reader) => retention.requirePurgeable(reader, id, config, early))),
    purge: (id, who) => access.write((writer) => retention.purgeDebate(writer, id, config, who)),
    purgeUnusedSnapshots() {
      // However short the retention, a debate that still waits for a worker keeps its sources for a week.
      const age = Math.max(toMillis(config.retention), toMillis('7d'));
      return access.write((writer) => dropUnused(writer, { storedBefore: new Date(Date.now() - age).toISOString() }));
    },
    erase: () => store.erase(),
    leftHistories: () => read(retention.findUndeletedHistories),
    markHistoryDeleted: (id) => access.write((writer) => retention.markHistoryDeleted(writer, id)),
    async rotateKey(newKey, by) {
      const next = parseMasterKey(newKey, 'MOOT_NEW_ENCRYPTION_KEY');
      await writeDurably(async (writer) => {
        await writeLedger(writer, null, { type: 'key_rotated', by });
        await keyring.rewrap(writer.db, next);
      });
    },
    contexts: () => read(readContexts),
    context: (client) => read((reader) => readContext(reader, client)),
    mergeContexts: (client) => writeDurably((writer) => mergeContexts(writer, client)),
    changeContext: (client, change) => writeDurably((writer) => changeContext(writer, client, change)),
  };
}
