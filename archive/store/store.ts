import { join } from 'node:path';
import { explainDatabaseError } from './faults';
import { migrate } from './migrations';
import type { Backend, Db } from './tables';

/** A migrated database, whose errors are reworded to name the cause and the fix. */
export class Store {
  private constructor(private readonly backend: Backend) {}

  static async open(home: string, url: string | undefined): Promise<Store> {
    const path = join(home, 'archive.db');
    let backend: Backend | undefined;
    try {
      backend = url ? (await import('./postgres')).openPostgres(url) : (await import('./sqlite')).openSqlite(path);
      await migrate(backend);
      return new Store(backend);
    } catch (error) {
      await backend?.db.destroy().catch(() => undefined);
      throw explainDatabaseError(error, backend?.place ?? path);
    }
  }

  read<T>(action: (db: Db) => Promise<T>): Promise<T> {
    return this.explained(action(this.backend.db));
  }

  /** Several reads that see the same moment. */
  readInTransaction<T>(action: (db: Db) => Promise<T>): Promise<T> {
    const transaction = this.backend.db.transaction().setIsolationLevel('repeatable read').setAccessMode('read only');
    return this.explained(transaction.execute(action));
  }

  write<T>(action: (db: Db) => Promise<T>): Promise<T> {
    return this.explained(this.backend.db.transaction().setIsolationLevel('read committed').execute(action));
  }

  lock(transaction: Db, name: string): Promise<void> {
    return this.backend.lock(transaction, name);
  }

  flush(): Promise<void> {
    return this.explained(this.backend.flush());
  }

  erase(): Promise<void> {
    return this.explained(this.backend.erase());
  }

  close(): Promise<void> {
    return this.backend.db.destroy();
  }

  private explained<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      throw explainDatabaseError(error, this.backend.place);
    });
  }
}
