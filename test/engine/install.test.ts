import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError } from '../../domain/errors';
import { ensureHome, mootCache, mootHome } from '../../engine/home';
import { openLog, trimLog } from '../../engine/logs';
import { externalTemporal } from '../../engine/temporal/target';
import { findTemporal } from '../../engine/temporal/binary';
import { scratch, serve, serveNothing, writeProgram } from './support';

const quiet = () => undefined;

async function bareMachine() {
  const root = scratch();
  const env = { PATH: join(root, 'bin'), MOOT_CACHE: join(root, 'cache'), MOOT_TEMPORAL_MIRROR: await serveNothing() };
  return { root, env };
}

describe('finding Temporal', () => {
  it('takes MOOT_TEMPORAL_BIN before PATH, and refuses one that is no program', async () => {
    const { root, env } = await bareMachine();
    const onPath = writeProgram(join(root, 'bin/temporal'), '');
    const chosen = writeProgram(join(root, 'chosen'), '');

    expect(await findTemporal(env, quiet)).toBe(onPath);
    expect(await findTemporal({ ...env, MOOT_TEMPORAL_BIN: chosen }, quiet)).toBe(chosen);
    await expect(findTemporal({ ...env, MOOT_TEMPORAL_BIN: root }, quiet)).rejects.toThrow(InputError);
  });

  it('takes no program from a relative entry in PATH', async () => {
    const { root, env } = await bareMachine();
    writeProgram(join(root, 'bin/temporal'), '');
    await expect(findTemporal({ ...env, PATH: relative('.', env.PATH) }, quiet)).rejects.toThrow(/could not install/);
  });

  it('downloads one release for two callers at once, and then uses the cache', async () => {
    const { root, env } = await bareMachine();
    writeProgram(join(root, 'release/temporal'), 'echo released');
    const archive = execFileSync('tar', ['-czf', '-', '-C', join(root, 'release'), 'temporal']);
    const seen: string[] = [];
    const mirror: string = await serve((request, response) => {
      seen.push(request.url!);
      response.end(request.url === '/release' ? archive : JSON.stringify({ archiveUrl: `${mirror}/release` }));
    });
    const find = () => findTemporal({ ...env, MOOT_TEMPORAL_MIRROR: mirror }, quiet);

    const found = [...(await Promise.all([find(), find()])), await find()];

    expect(new Set(found).size).toBe(1);
    expect(execFileSync(found[0]).toString()).toBe('released\n');
    expect(seen).toEqual([expect.stringContaining('sdk-name=sdk-typescript'), '/release']);
  });

  it('falls back on conda-forge, and does not trust an install that was cut short', async () => {
    const { root, env } = await bareMachine();
    writeProgram(join(root, 'cache/temporal/bin/temporal'), 'echo half');
    const conda = `PATH=/usr/bin:/bin; mkdir -p "$5/bin"; printf '#!/bin/sh\\necho %s' "$*" > "$5/bin/temporal"; chmod +x "$5/bin/temporal"`;
    writeProgram(join(root, 'bin/micromamba'), conda);

    expect(execFileSync(await findTemporal(env, quiet)).toString()).toContain('-c conda-forge temporalio-cli');
  });

  it('says what it tried and how to install Temporal when nothing works', async () => {
    const { env } = await bareMachine();
    await expect(findTemporal(env, quiet)).rejects.toThrow(/HTTP 404.*neither micromamba nor conda.*brew install/s);
  });
});

describe('the home', () => {
  it('is private and hidden from git', () => {
    const project = scratch();
    execFileSync('git', ['init', '-q'], { cwd: project });
    const home = mootHome({}, project);
    ensureHome(home);

    expect(statSync(home).mode & 0o777).toBe(0o700);
    expect(execFileSync('git', ['status', '--porcelain'], { cwd: project }).toString()).toBe('');
  });

  it('never hides a whole repository', () => {
    const project = scratch();
    mkdirSync(join(project, '.git'));
    ensureHome(mootHome({ MOOT_HOME: '.' }, project));
    expect(existsSync(join(project, '.gitignore'))).toBe(false);
  });

  it('names the variable to change when it cannot be made', () => {
    const file = join(scratch(), 'file');
    writeFileSync(file, '');
    expect(() => ensureHome(file)).toThrow(/MOOT_HOME/);
  });

  it('has a cache beside it that follows XDG', () => {
    expect(mootCache({ HOME: '/h' })).toBe('/h/.cache/moot');
    expect(mootCache({ HOME: '/h', XDG_CACHE_HOME: '/x' })).toBe('/x/moot');
  });

  it('bounds a log under its writer', () => {
    const file = join(scratch(), 'a.log');
    const writer = openLog(file);
    writeFileSync(writer, Buffer.alloc(6 * 2 ** 20));
    trimLog(file);
    writeFileSync(writer, 'next');
    expect(readFileSync(file, 'utf8')).toBe('next');
    expect(statSync(`${file}.1`).size).toBe(6 * 2 ** 20);
  });
});

describe("a user's own Temporal", () => {
  const TEMPORAL_ADDRESS = 'temporal.example:7233';

  it('counts only with an address, and ignores empty variables', () => {
    expect(externalTemporal({ TEMPORAL_ADDRESS: '', TEMPORAL_NAMESPACE: 'a' })).toBeUndefined();
    expect(externalTemporal({ TEMPORAL_ADDRESS, TEMPORAL_API_KEY: '' })).toEqual({
      address: TEMPORAL_ADDRESS,
      namespace: 'default',
      connectionOptions: {},
    });
  });

  it('uses TLS with an API key', () => {
    expect(externalTemporal({ TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE: 'a.b', TEMPORAL_API_KEY: 'k' })).toMatchObject({
      namespace: 'a.b',
      connectionOptions: { tls: true, apiKey: 'k' },
    });
  });

  it('reads a client certificate, and names one that is missing', () => {
    const file = join(scratch(), 'client.pem');
    const env = { TEMPORAL_ADDRESS, TEMPORAL_TLS_CLIENT_CERT_PATH: file, TEMPORAL_TLS_CLIENT_KEY_DATA: 'key' };
    expect(() => externalTemporal(env)).toThrow(/client\.pem/);

    writeFileSync(file, 'cert');
    const { tls } = externalTemporal(env)!.connectionOptions;
    expect(Buffer.from((tls as { clientCertPair: { crt: Uint8Array } }).clientCertPair.crt).toString()).toBe('cert');
  });

  it('refuses a URL for an address', () => {
    expect(() => externalTemporal({ TEMPORAL_ADDRESS: 'https://temporal.example' })).toThrow(/HOST:PORT/);
  });
});

it('loads the engine in a program that cannot require ES modules, as under jest', () => {
  const dist = join(__dirname, '../../dist/engine');
  const source = `require('${dist}/engine'); require('${dist}/ports').freePort().then(String).then(console.log)`;
  const printed = execFileSync(process.execPath, ['--no-experimental-require-module', '-e', source]);
  expect(String(printed)).toMatch(/^\d+\n$/);
});
