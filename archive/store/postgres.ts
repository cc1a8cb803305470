import { Socket } from 'node:net';
import { Kysely, PostgresDialect, sql } from 'kysely';
import { Pool } from 'pg';
import { InputError } from '../../domain/errors';
import type { Backend, Tables } from './tables';

const MAX_SILENCE_MS = 120_000;
/** Sets moot's advisory locks apart from those of other programs: "moot" in ASCII. */
const LOCK_SPACE = 0x6d6f6f74;

function addressOf(url: string): string {
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new InputError('MOOT_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/DATABASE');
  }
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed?.host && !parsed.pathname.includes('@') ? `${parsed.host}${parsed.pathname}` : 'MOOT_DATABASE_URL';
}

/** A server that vanishes without closing the connection would otherwise hold a pooled client for ever. */
function socketWithTimeout(): Socket {
  const socket = new Socket();
  return socket.setTimeout(MAX_SILENCE_MS, () => socket.destroy(new Error('the connection timed out')));
}

export function openPostgres(url: string): Backend {
  const place = addressOf(url);
  const pool = new Pool({
    connectionString: url,
    application_name: 'moot',
    max: 10,
    connectionTimeoutMillis: 15_000,
    allowExitOnIdle: true,
    stream: socketWithTimeout,
  });
  // An error event with no listener ends the process. The query in flight rejects, and the pool drops the client.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    kind: 'postgres',
    place,
    db,
    async lock(transaction, name) {
      await sql`select pg_advisory_xact_lock(${sql.lit(LOCK_SPACE)}, hashtext(${name}))`.execute(transaction);
    },
    flush: async () => undefined,
    async erase() {
      await sql`vacuum entries, debates, terms, snapshots, contexts, data_keys`.execute(db);
    },
  };
}
