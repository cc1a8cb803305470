import type { PayloadCodec } from '@temporalio/common';
import { archiveConfigSchema, type ArchiveConfig } from '../domain/config/config';
import type { AskEvent, DebateEvent } from '../domain/debate/events';
import type { DebateRecord, DebateSummary, Outcome, Status } from '../domain/debate/record';
import type { Snapshot, SourceRef } from '../domain/evidence/source';
import { appendAskEvents, appendEvents, appendOutcome, type AskBatch } from './append';
import type { Identify } from './clients/identity';
import { identifier, listClients, type KnownClient } from './clients/names';
import { encryptingCodec, keylessCodec } from './crypto/codec';
import { readContext, sourcesOfContext } from './clients/context';
import { createCustody, type Custody } from './custody';
import { findDebate, isStorable } from './debate-row';
import { Keyring, parseMasterKey } from './crypto/keyring';
import { readAskEvents, readEntry, readEvents, readRecord } from './reading';
import type { Access } from './scope';
import { findIds, findRelated, listDebates, type ListFilter } from './search';
import { authenticate, type Purpose } from './crypto/secrets';
import { loadSigner, type Signer } from './crypto/signing';
import { putSnapshots, readSnapshot, readSnapshots } from './snapshots';
import { Store } from './store/store';

export type { Identify } from './clients/identity';
export type { ListFilter } from './search';
export { ArchiveUnavailableError } from './store/faults';

interface ArchiveOptions {
  /** An existing folder, for the SQLite file. */
  home: string;
  env: Record<string, string | undefined>;
  config?: ArchiveConfig;
}

export interface Head {
  next_seq: number;
  status: Status;
  /** Of the latest `started` or `resumed`. */
  run_id: string;
  /** Of the trail's last entry. */
  hash: string;
  /** The debate is gone, and its ID stays taken. */
  purged?: true;
  /** It is read from an exported trail, so no more will come. */
  file?: true;
}

export interface Archive {
  readonly encrypted: boolean;
  /** With no key it changes nothing, and explains an encrypted payload. */
  readonly payloadCodec: PayloadCodec;
  /** What `moot audit` and `moot context` do. */
  readonly custody: Custody;
  putSnapshots(snapshots: Snapshot[]): Promise<void>;
  snapshot(hash: string): Promise<Snapshot | undefined>;
  /** Those that the archive has, by their hashes. */
  snapshots(hashes: string[]): Promise<Map<string, Snapshot>>;
  /** One transaction. Stored events are skipped. A gap, a purged ID or another run's `started` is a ConflictError. */
  append(id: string, events: DebateEvent[]): Promise<void>;
  events(id: string, options?: { from?: number }): Promise<DebateEvent[]>;
  head(id: string): Promise<Head | undefined>;
  /** False when there is no such debate. Rejects when it is encrypted and the key is not the right one. */
  canRead(id: string): Promise<boolean>;
  record(id: string): Promise<DebateRecord | undefined>;
  /** Newest first. */
  list(filter?: ListFilter): Promise<DebateSummary[]>;
  /** In order, so an exact match is first. A purged debate is found only by its whole ID. */
  findIds(prefix: string, limit: number): Promise<string[]>;
  /** The record shows the latest outcome; the trail keeps them all. */
  addOutcome(id: string, outcome: Outcome): Promise<void>;
  /** Adds to the trail what an ask has done. Events that are stored are skipped. */
  addAskEvents(id: string, batch: AskBatch): Promise<void>;
  askEvents(id: string): Promise<AskEvent[]>;
  /** That client's completed debates, best match first. Confidential ones are among them. */
  related(client: string, text: string, limit: number): Promise<DebateRecord[]>;
  clients(): Promise<KnownClient[]>;
  /** Tells which spellings are one client, as things stand now. */
  identifier(): Promise<Identify>;
  contextSources(client: string): Promise<SourceRef[]>;
  /** A code for the message that only those who can open this archive can make. */
  authenticate(purpose: Purpose, message: string): Promise<string>;
  close(): Promise<void>;
}

function createAccess(store: Store, keyring: Keyring, signer: Signer | undefined, apart: string[]): Access {
  return {
    async read(action) {
      const vault = await keyring.forReading();
      return store.read((db) => action({ db, vault, apart }));
    },
    async readInTransaction(action) {
      const vault = await keyring.forReading();
      return store.readInTransaction((db) => action({ db, vault, apart }));
    },
    async write(action) {
      const vault = await keyring.forWriting();
      return store.write((db) => action({ db, vault, apart, signer, lock: (name) => store.lock(db, name) }));
    },
  };
}

/** SQLite in `home`, or PostgreSQL with MOOT_DATABASE_URL. Any number of processes may open one archive. */
export async function openArchive({
  home,
  env,
  config = archiveConfigSchema.parse({}),
}: ArchiveOptions): Promise<Archive> {
  const master = env.MOOT_ENCRYPTION_KEY ? parseMasterKey(env.MOOT_ENCRYPTION_KEY, 'MOOT_ENCRYPTION_KEY') : undefined;
  const signer = config.signing_key === undefined ? undefined : loadSigner(config.signing_key);
  const store = await Store.open(home, env.MOOT_DATABASE_URL);
  const keyring = new Keyring(store, master);
  await keyring.open().catch(async (error: unknown) => {
    await store.close();
    throw error;
  });
  const access = createAccess(store, keyring, signer, config.apart ?? []);
  const { read, write } = access;

  return {
    encrypted: master !== undefined,
    payloadCodec: master ? encryptingCodec(keyring) : keylessCodec,
    custody: createCustody({ access, store, keyring, signer, config }),
    async putSnapshots(snapshots) {
      if (snapshots.length > 0) await write((writer) => putSnapshots(writer, snapshots));
    },
    snapshots: (hashes) => read((reader) => readSnapshots(reader, hashes)),
    snapshot: (hash) => read((reader) => readSnapshot(reader, hash)),
    async append(id, events) {
      if (events.length > 0) await write((writer) => appendEvents(writer, id, events));
    },
    events: (id, { from = 0 } = {}) => read((reader) => readEvents(reader, id, from)),
    async head(id) {
      const row = await read((reader) => findDebate(reader, id));
      return (
        row && {
          next_seq: row.next_seq,
          status: row.status,
          run_id: row.run_id,
          hash: row.head,
          ...(row.purged > 0 && { purged: true }),
        }
      );
    },
    canRead: async (id) => isStorable(id) && (await read((reader) => readEntry(reader, id, 0))) !== undefined,
    record: (id) => read((reader) => readRecord(reader, id)),
    list: (filter = {}) => read((reader) => listDebates(reader, filter)),
    findIds: (prefix, limit) => read((reader) => findIds(reader, prefix, limit)),
    addOutcome: (id, outcome) => write((writer) => appendOutcome(writer, id, outcome)),
    askEvents: (id) => read((reader) => readAskEvents(reader, id)),
    addAskEvents: (id, batch) => write((writer) => appendAskEvents(writer, id, batch)),
    related: (client, text, limit) => read((reader) => findRelated(reader, client, text, limit)),
    clients: () => read(listClients),
    identifier: () => read(identifier),
    contextSources: async (client) => sourcesOfContext(await read((reader) => readContext(reader, client))),
    authenticate: (purpose, message) => authenticate(access, purpose, message),
    close: () => store.close(),
  };
}
