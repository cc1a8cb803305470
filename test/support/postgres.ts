import { execFile, execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { mootCache } from '../../engine/home';
import { withLock } from '../../engine/lock';
import { freePort } from '../../engine/ports';
import { condaCreate, installedIn, onPath } from '../../engine/programs';

export interface Postgres {
  /** The data folder, for tests that search its files. */
  folder: string;
  /** Makes an empty database, and returns its URL. */
  createDatabase(): Promise<string>;
  /** An outage: the server drops its clients and stops. */
  halt(): Promise<void>;
  resume(): Promise<void>;
  stop(): Promise<void>;
}

const DEBIAN = '/usr/lib/postgresql';
const isRoot = process.getuid?.() === 0;

async function findPrograms(): Promise<string> {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin/postgres')) : [];
  const found = [onPath('postgres', process.env), ...debian.reverse()].find((path) => path && existsSync(path));
  if (found) return dirname(realpathSync(found));
  // The server runs as `nobody` under root, who cannot see into root's home.
  const prefix = isRoot ? join(tmpdir(), 'moot-test-postgres') : join(mootCache(process.env), 'postgres');
  await withLock(`${prefix}.lock`, async () => {
    if (!installedIn(prefix, 'postgres')) await condaCreate(prefix, 'postgresql', process.env);
  });
  return join(prefix, 'bin');
}

export async function query(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new Client(url).on('error', () => undefined);
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** A real PostgreSQL on a loopback port, in a temporary folder. */
export async function startPostgres(): Promise<Postgres> {
  const programs = await findPrograms();
  const folder = mkdtempSync(join(tmpdir(), 'moot-pg-'));
  // PostgreSQL refuses to run as root.
  const idOfNobody = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  const user = isRoot ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C', PATH: process.env.PATH } };
  const setup = ['-D', folder, '-U', 'moot', '-A', 'trust', '-E', 'UTF8', '--no-sync'];
  await promisify(execFile)(join(programs, 'initdb'), setup, options);

  const port = await freePort();
  const urlOf = (database: string) => `postgres://moot@127.0.0.1:${port}/${database}`;
  let server: ChildProcess | undefined;
  let databases = 0;

  async function resume() {
    const flags = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'];
    const started = (server = spawn(join(programs, 'postgres'), flags, {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    }));
    let log = '';
    started.stderr.on('data', (text) => (log += text));
    while (!(await query(urlOf('postgres'), 'select 1').catch(() => undefined))) {
      if (started.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`);
      await setTimeout(50);
    }
  }
  async function halt() {
    if (server?.kill('SIGINT')) await once(server, 'exit');
    server = undefined;
  }

  await resume();
  return {
    folder,
    async createDatabase() {
      const name = `moot_${++databases}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    halt,
    resume,
    async stop() {
      await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
