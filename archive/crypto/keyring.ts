import { randomBytes } from 'node:crypto';
import { InputError } from '../../domain/errors';
import { decrypt, encrypt } from './cipher';
import type { Store } from '../store/store';
import type { Db, Tables } from '../store/tables';
import { Vault } from './vault';

type KeyRow = Tables['data_keys'];

export const HOW_TO_MAKE_A_KEY = 'make one with `openssl rand -base64 32`';
const PLAIN = new Vault();

export function parseMasterKey(text: string, variable: string): Buffer {
  if (!/^[\w+/-]{43}=?$/.test(text.trim())) {
    throw new InputError(`${variable} must be 32 bytes in base64: ${HOW_TO_MAKE_A_KEY}`);
  }
  return Buffer.from(text.trim(), 'base64');
}

/** Authenticated with the wrapped key, so that nobody can set `over_plain` to make forged plain rows acceptable. */
const labelOf = (row: Omit<KeyRow, 'wrapped'>): string => `data key ${row.version} ${row.over_plain}`;
const wrap = (master: Buffer, dataKey: Buffer, row: Omit<KeyRow, 'wrapped'>): string =>
  encrypt(master, dataKey, labelOf(row)).toString('base64');
const findRow = (db: Db): Promise<KeyRow | undefined> => db.selectFrom('data_keys').selectAll().executeTakeFirst();

async function holdsRows(db: Db): Promise<boolean> {
  for (const table of ['debates', 'snapshots', 'ledger', 'secrets'] as const) {
    const row = db.selectFrom(table).select((eb) => eb.lit(1).as('one'));
    if (await row.limit(1).executeTakeFirst()) return true;
  }
  return false;
}

/** The archive's data key, which MOOT_ENCRYPTION_KEY wraps. */
export class Keyring {
  private unlocked?: Vault;

  constructor(
    private readonly store: Store,
    private readonly master: Buffer | undefined,
  ) {}

  /** Fails on a wrong or missing key. A read-only command never turns encryption on, even if a key is set. */
  async open(): Promise<void> {
    const { keys } = await this.forReading();
    if (this.master && !keys && !(await this.store.read(holdsRows))) await this.forWriting();
  }

  /** Until there is a data key this asks every time, since another process may turn encryption on. */
  async forReading(): Promise<Vault> {
    if (this.unlocked) return this.unlocked;
    const row = await this.store.read(findRow);
    return row ? (this.unlocked = new Vault(this.unwrap(row), row.over_plain === 1)) : PLAIN;
  }

  async forWriting(): Promise<Vault> {
    const { master } = this;
    const vault = await this.forReading();
    if (vault.keys || !master) return vault;
    await this.store.write(async (db) => {
      await this.store.lock(db, 'archive');
      if (await findRow(db)) return;
      const row = { version: 1, over_plain: (await holdsRows(db)) ? 1 : 0 } as const;
      const wrapped = wrap(master, randomBytes(32), row);
      await db
        .insertInto('data_keys')
        .values({ ...row, wrapped })
        .execute();
    });
    await this.store.flush();
    return this.forReading();
  }

  /** Wraps the same data key anew, so no entry and no history changes. The caller holds the archive's lock. */
  async rewrap(db: Db, next: Buffer): Promise<void> {
    const row = await findRow(db);
    if (!row) throw new InputError('this archive is not encrypted, so it has no key to rotate');
    if (this.master?.equals(next)) throw new InputError('the new key is the same as MOOT_ENCRYPTION_KEY');
    await db
      .updateTable('data_keys')
      .set({ wrapped: wrap(next, this.unwrap(row), row) })
      .execute();
  }

  private unwrap(row: KeyRow): Buffer {
    if (!this.master) throw new InputError('this archive is encrypted: set MOOT_ENCRYPTION_KEY to its key');
    const dataKey = decrypt(this.master, Buffer.from(row.wrapped, 'base64'), labelOf(row));
    if (dataKey) return dataKey;
    throw new InputError(
      'MOOT_ENCRYPTION_KEY is not the key of this archive: set the right one (after a rotation, the new one)',
    );
  }
}
