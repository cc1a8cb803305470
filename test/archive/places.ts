import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { openArchive, type Archive } from '../../archive/archive';
import { generateSigningKeys, loadPublicKey } from '../../archive/crypto/signing';
import { archiveConfigSchema } from '../../domain/config/config';
import { query, startPostgres, type Postgres } from '../support/postgres';

export const newKey = () => randomBytes(32).toString('base64');
export const who = { by: 'counsel', reason: 'a test' };

const folders: string[] = [];
const archives: Archive[] = [];

afterEach(async () => {
  for (const archive of archives.splice(0)) await archive.close();
});
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function newFolder(): string {
  folders.push(mkdtempSync(join(tmpdir(), 'moot-archive-')));
  return folders.at(-1)!;
}

export function newSigningKey() {
  const signing_key = join(newFolder(), 'signing.pem');
  writeFileSync(signing_key, generateSigningKeys().privateKey);
  return { signing_key, publicKeys: [loadPublicKey(signing_key)] };
}

/** The files that hold `text`. Another process reads them, since closing a file here would drop SQLite's locks. */
export function filesHolding(folder: string, text: string): string[] {
  if (readdirSync(folder).length === 0) throw new Error(`${folder} is empty`);
  const found = execFileSync('sh', ['-c', 'grep -rliF -e "$0" "$1"; [ $? -le 1 ]', text, folder], { encoding: 'utf8' });
  return found.split('\n').filter(Boolean);
}

/** Somewhere to keep one archive, with the access that its administrator has. */
export class Place {
  readonly home = newFolder();

  constructor(readonly url?: string) {}

  async open({ key, ...config }: { key?: string; [setting: string]: unknown } = {}): Promise<Archive> {
    const env = { MOOT_DATABASE_URL: this.url, MOOT_ENCRYPTION_KEY: key };
    const archive = await openArchive({ home: this.home, env, config: archiveConfigSchema.parse(config) });
    archives.push(archive);
    return archive;
  }

  async sql(statement: string): Promise<Record<string, unknown>[]> {
    if (this.url) return query(this.url, statement);
    const database = new Database(join(this.home, 'archive.db'));
    try {
      if (statement.startsWith('select')) return database.prepare(statement).all() as Record<string, unknown>[];
      database.exec(statement);
      return [];
    } finally {
      database.close();
    }
  }

  /** Changes the archive as someone who can switch its triggers off. */
  async tamper(statement: string): Promise<void> {
    if (this.url) return void (await this.sql(`set session_replication_role = replica; ${statement}`));
    const triggers = await this.sql(`select name from sqlite_master where type = 'trigger'`);
    await this.sql(`${triggers.map(({ name }) => `drop trigger ${name};`).join('')} ${statement}`);
  }
}

/** Declares the same tests for each database. */
export function onBothStores(declare: (newPlace: () => Promise<Place>, server: () => Postgres | undefined) => void) {
  describe('SQLite', () =>
    declare(
      async () => new Place(),
      () => undefined,
    ));
  describe('PostgreSQL', () => {
    let server: Postgres;
    beforeAll(async () => void (server = await startPostgres()), 600_000);
    afterAll(() => server?.stop());
    declare(
      async () => new Place(await server.createDatabase()),
      () => server,
    );
  });
}
