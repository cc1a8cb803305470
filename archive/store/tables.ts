import type { Kysely } from 'kysely';
import type { Protocol } from '../../domain/debate/brief';
import type { Status } from '../../domain/debate/record';

/** What `list` and `head` read. It only repeats what the entries say, and `verify` checks that it does. */
export interface DebateRow {
  id: string;
  /** A tag of the client's name. */
  client: string | null;
  protocol: Protocol;
  status: Status;
  started_at: string;
  ended_at: string | null;
  run_id: string;
  next_seq: number;
  /** The number of entries, seals and outcomes included, and the hash of the last. */
  length: number;
  head: string;
  /** `{ client, question }` */
  summary: string;
  golden: 0 | 1;
  /** 1: gone from the archive. 2: gone from Temporal too. */
  purged: 0 | 1 | 2;
}

/** Every `body` and `summary` is JSON, or its ciphertext. JSON escapes the characters that PostgreSQL refuses. */
export interface Tables {
  migrations: { version: number };
  debates: DebateRow;
  entries: { debate_id: string; n: number; seq: number | null; body: string; hash: string };
  ledger: { n: number; debate_id: string | null; type: string; body: string; hash: string };
  /** Tags of a debate's words, with a space on both sides of each. */
  terms: { debate_id: string; terms: string };
  snapshots: { id: string; stored_at: string; body: string };
  snapshot_uses: { snapshot_id: string; debate_id: string };
  contexts: { client: string; body: string };
  context_uses: { snapshot_id: string; client: string };
  secrets: { name: string; body: string };
  /** `over_plain`: the archive already held plain rows when the key was made. */
  data_keys: { version: number; wrapped: string; over_plain: 0 | 1 };
}

export type Db = Kysely<Tables>;

/** All that differs between SQLite and PostgreSQL. */
export interface Backend {
  kind: 'sqlite' | 'postgres';
  /** For messages. It holds no password. */
  place: string;
  db: Db;
  /** Makes other writers that ask for `name` wait until this transaction ends. */
  lock(transaction: Db, name: string): Promise<void>;
  /** Returns once every commit so far would survive a power cut. */
  flush(): Promise<void>;
  /** Clears the bytes of deleted rows, as far as the database lets a client. */
  erase(): Promise<void>;
}
