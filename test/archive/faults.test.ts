import { execFile } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ArchiveUnavailableError, openArchive } from '../../archive/archive';
import { Store } from '../../archive/store/store';
import { sql } from 'kysely';
import { Client } from 'pg';
import { startPostgres } from '../support/postgres';
import { debate, source } from './debates';
import { filesHolding, newKey, Place, who } from './places';

const run = promisify(execFile);
const WRITER = [process.execPath, '--import', 'tsx', join(__dirname, 'writer.ts')] as const;

describe('SQLite', () => {
  test('its files are private to their owner', async () => {
    const place = new Place();
    await (await place.open()).append('a', debate('a'));
    const modes = readdirSync(place.home).map((name) => [name, statSync(join(place.home, name)).mode & 0o777]);
    expect(Object.fromEntries(modes)).toEqual({
      'archive.db': 0o600,
      'archive.db-shm': 0o600,
      'archive.db-wal': 0o600,
    });
  });

  test('once it is closed, the main file alone holds everything', async () => {
    const [place, copy] = [new Place(), new Place()];
    const archive = await openArchive({ home: place.home, env: {} });
    await archive.append('a', debate('a'));
    await archive.close();
    copyFileSync(join(place.home, 'archive.db'), join(copy.home, 'archive.db'));
    expect(await (await copy.open()).list()).toHaveLength(1);
  });

  test('a purge erases the bytes, while a worker has the archive open', async () => {
    const place = new Place();
    const [worker, { custody }] = [await place.open(), await place.open()];
    for (let n = 0; n < 60; n++) {
      const word = n % 2 ? 'wombat' : 'numbat';
      const { ref, snapshot } = source(`${word}.txt`, `${word} ${n} `.repeat(n * 20 + 1));
      await worker.putSnapshots([snapshot]);
      await worker.append(`d${n}`, debate(`d${n}`, { question: word, client: word, sources: [ref] }, undefined, word));
    }
    for (let n = 1; n < 60; n += 2) await custody.purge(`d${n}`, { ...who, early: true });
    await custody.erase();
    expect(filesHolding(place.home, 'wombat')).toEqual([]);
    expect(filesHolding(place.home, 'numbat')).not.toEqual([]);
    expect(await worker.custody.verify({})).toMatchObject({ ok: true, debates: 30, purged: 30 });
  });

  test('a rotation leaves no copy of the old wrapped key', async () => {
    const place = new Place();
    const archive = await place.open({ key: newKey() });
    const [row] = await place.sql('select wrapped from data_keys');
    await archive.custody.rotateKey(newKey(), 'ops');
    expect(filesHolding(place.home, String(row?.wrapped))).toEqual([]);
  });

  test('processes that create one archive at once lose nothing', async () => {
    const place = new Place();
    const key = newKey();
    const env = { ...process.env, MOOT_DATABASE_URL: '', MOOT_ENCRYPTION_KEY: key };
    await Promise.all([1, 2, 3].map(() => run(WRITER[0], [...WRITER.slice(1), place.home], { env })));
    expect(await (await place.open({ key })).custody.verify({})).toMatchObject({ ok: true, debates: 30, entries: 150 });
  });

  test('a full disk is a clear error, and the store works again once there is room', async () => {
    const store = await Store.open(new Place().home, undefined);
    const write = () =>
      store.write((db) =>
        db
          .insertInto('terms')
          .values({ debate_id: 'a', terms: 'x'.repeat(1e6) })
          .execute(),
      );
    await store.read((db) => sql`pragma max_page_count = 50`.execute(db));
    await expect(write()).rejects.toThrow(/archive.db is on a full disk: free some space/);
    await store.read((db) => sql`pragma max_page_count = 5000`.execute(db));
    await expect(write()).resolves.toHaveLength(1);
    await store.close();
  });

  test('a file that is not a database is named, and left as it is', async () => {
    const place = new Place();
    const text = 'Not a database. '.repeat(100);
    writeFileSync(join(place.home, 'archive.db'), text);
    await expect(place.open()).rejects.toThrow(/archive.db is damaged/);
    expect(readFileSync(join(place.home, 'archive.db'), 'utf8')).toBe(text);
  });
});

describe('PostgreSQL', () => {
  test('the pool outlives an outage, and errors never show the password', async () => {
    const server = await startPostgres();
    try {
      const place = new Place((await server.createDatabase()).replace('moot@', 'moot:s3cret@'));
      const archive = await place.open();
      await Promise.all([...'abc'].map((id) => archive.append(id, debate(id).slice(0, 2))));

      // The lock keeps an append in mid-transaction while the server goes down.
      const blocker = new Client(place.url).on('error', () => undefined);
      await blocker.connect();
      await blocker.query('begin; lock table ledger');
      const inFlight = archive.append('a', debate('a')).catch((error) => error);
      while ((await place.sql('select 1 from pg_locks where not granted')).length === 0);
      await blocker.query(`select pg_terminate_backend(pid) from pg_locks where not granted`);
      await server.halt();

      const errors = [
        await inFlight,
        await archive.list().catch((error) => error),
        await place.open().catch((error) => error),
      ];
      for (const error of errors) {
        expect(error).toBeInstanceOf(ArchiveUnavailableError);
        expect(error.message).toMatch(/127.0.0.1:\d+\/moot_1 cannot be reached/);
        expect(error.message).not.toContain('s3cret');
      }
      await server.resume();
      expect(await archive.events('a')).toHaveLength(2);
      await Promise.all([...'abc'].map((id) => archive.append(id, debate(id))));
      expect(await archive.custody.verify({})).toMatchObject({ ok: true, debates: 3, open: 0 });
      await expect(new Place(`${place.url}_absent`).open()).rejects.toThrow('refused the connection');
    } finally {
      await server.stop();
    }
  }, 600_000);

  test('a URL of another kind is refused', async () => {
    await expect(new Place('mysql://localhost/moot').open()).rejects.toThrow('MOOT_DATABASE_URL must look like');
  });
});
