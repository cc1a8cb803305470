import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type CompiledQuery,
  type DatabaseConnection,
  type Driver,
  type QueryResult,
  type TransactionSettings,
} from 'kysely';
import Database from 'libsql';
import { messageOf, MootError } from '../../domain/errors';
import type { Backend, Tables } from './tables';

const MAX_WAIT_MS = 60_000;
const MAX_STATEMENTS = 200;
const PRAGMAS = ['journal_mode = wal', 'synchronous = normal', 'secure_delete = on', 'temp_store = file'];

/** SQLite's own busy timeout would stop the event loop, and with it a worker's heartbeats. */
async function retryWhileBusy<T>(action: () => T): Promise<T> {
  const deadline = Date.now() + MAX_WAIT_MS;
  for (let pause = 1; ; pause = Math.min(pause * 2, 20)) {
    try {
      return action();
    } catch (error) {
      if (!/database is locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
      await setTimeout(pause * (0.5 + Math.random()));
    }
  }
}

/** Kysely's own driver prepares each statement anew, and begins writes without taking the write lock. */
class SqliteDriver implements Driver, DatabaseConnection {
  private readonly statements = new Map<string, Database.Statement>();
  private queue: Promise<void> = Promise.resolve();
  private release = (): void => undefined;

  constructor(private readonly database: Database.Database) {}

  async init(): Promise<void> {
    for (const pragma of PRAGMAS) await this.exec(`pragma ${pragma}`);
  }

  async acquireConnection(): Promise<DatabaseConnection> {
    const earlier = this.queue;
    let release = this.release;
    this.queue = new Promise((resolve) => (release = resolve));
    await earlier;
    // Timers get their turn, and so do the finalizers that free libsql's result sets.
    await setImmediate();
    this.release = release;
    return this;
  }

  async releaseConnection(): Promise<void> {
    this.release();
  }

  beginTransaction(_: DatabaseConnection, { accessMode }: TransactionSettings): Promise<void> {
    return this.exec(accessMode === 'read only' ? 'begin' : 'begin immediate');
  }

  commitTransaction(): Promise<void> {
    return this.exec('commit');
  }

  async rollbackTransaction(): Promise<void> {
    // After a full disk, SQLite has rolled back by itself.
    if (this.database.inTransaction) await this.exec('rollback');
  }

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return retryWhileBusy(() => {
      const statement = this.statements.get(sql) ?? this.database.prepare(sql);
      if (this.statements.size < MAX_STATEMENTS) this.statements.set(sql, statement);
      if (statement.reader) return { rows: statement.all(parameters) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    });
  }

  streamQuery(): never {
    throw new Error('the archive reads in pages');
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    this.statements.clear();
    try {
      // libsql closes the file only when its statements are collected, so it would leave the newest commits in the log.
      this.database.exec('pragma wal_checkpoint(passive)');
    } catch {
      // They are safe there, and the next process to open the archive finds them.
    }
    this.database.close();
    this.release();
  }

  exec(sql: string): Promise<void> {
    return retryWhileBusy(() => void this.database.exec(sql));
  }

  /** Moves the write-ahead log into the main file, and empties it. */
  checkpoint(): Promise<void> {
    return retryWhileBusy(() => {
      const [result] = this.database.prepare('pragma wal_checkpoint(truncate)').all() as { busy: number }[];
      if (result?.busy) throw new Error('database is locked');
    });
  }
}

/** SQLite gives its -wal and -shm files the mode of the main file. */
function makePrivate(path: string): void {
  try {
    // Never open an existing file here: closing it would drop the locks that this process holds on it.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (!existsSync(path)) throw new MootError(`cannot create the archive: ${messageOf(error)}`);
  }
  for (const file of [path, `${path}-wal`, `${path}-shm`]) {
    try {
      chmodSync(file, 0o600);
    } catch {
      // It is absent, or another user's, who chose to share it.
    }
  }
}

export function openSqlite(path: string): Backend {
  makePrivate(path);
  const driver = new SqliteDriver(new Database(path));
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (kysely) => new SqliteIntrospector(kysely),
    },
  });
  const flush = (): Promise<void> => db.connection().execute(() => driver.checkpoint());
  return {
    kind: 'sqlite',
    place: path,
    db,
    // A write transaction already holds the whole file.
    lock: async () => undefined,
    flush,
    async erase() {
      // `secure_delete` misses the copies that a page split leaves behind.
      await db.connection().execute(() => driver.exec('vacuum'));
      await flush();
    },
  };
}
