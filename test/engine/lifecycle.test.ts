import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { loadConfig } from '../../config/load';
import { ask } from '../../engine/channel';
import { engineStatus, ensureEngine, stopEngine } from '../../engine/engine';
import { prepareLocalModel } from '../../engine/local';
import { hasGpu } from '../../engine/local/ollama-binary';
import { identify, isAlive, stopProcess } from '../../engine/processes';
import { startServer } from '../../engine/temporal/server';
import { readRecord, writeRecord } from '../../engine/state';
import { findTemporal } from '../../engine/temporal/binary';
import { startModelServer } from '../support/model-server';
import { afterTest, eventually, scratch, serveNothing, writeProgram } from './support';

const ROOT = join(__dirname, '../..');
const say = () => undefined;

async function project(variables: NodeJS.ProcessEnv = {}, folder = '') {
  const cwd = join(scratch(), folder);
  mkdirSync(cwd, { recursive: true });
  const home = join(cwd, '.moot');
  const MOOT_TEMPORAL_BIN = await findTemporal(process.env, say);
  const env = { PATH: process.env.PATH, MOOT_TEMPORAL_BIN, OLLAMA_HOST: await serveNothing(), ...variables };
  afterTest(() => stopEngine(home));

  const moot = (args: string, more = {}, root = ROOT) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const argv = [join(root, 'dist/cli/main.js'), ...args.split(' ')];
      execFile(process.execPath, argv, { cwd, env: { ...env, ...more } }, (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  async function up(more = {}, root = ROOT) {
    const { code, stdout, stderr } = await moot('up --json', more, root);
    if (code !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  async function attach() {
    const engine = await ensureEngine({ home, env, config: await loadConfig({ cwd, env }), say });
    afterTest(engine.release);
    return engine;
  }
  const processOf = (name: 'server' | 'worker' | 'ollama') => readRecord(home, name)!.process;
  const kill = (name: 'server' | 'worker' | 'ollama') => stopWith(processOf(name));
  return { cwd, home, env, moot, up, attach, processOf, kill };
}

async function stopWith(id: ReturnType<typeof identify>) {
  process.kill(id.pid, 'SIGKILL');
  await eventually(() => !isAlive(id));
}

async function withClient<T>(address: string, work: (client: Client) => Promise<T>) {
  const connection = await Connection.connect({ address });
  return work(new Client({ connection })).finally(() => connection.close());
}
const openWorkflow = (address: string) =>
  withClient(address, (client) => client.workflow.start('any', { workflowId: 'open', taskQueue: 'unserved' }));

it('starts one engine for commands at once, and keeps its ports and workflows over down and up', async () => {
  const { home, moot, up, processOf } = await project();
  const [first, ...others] = await Promise.all([up(), up(), up()]);
  expect(others).toEqual([first, first]);
  expect(JSON.parse((await moot('status --json')).stdout)).toEqual(first);
  expect((await fetch(`${first.temporal_http_url}/api/v1/namespaces/default`)).status).toBe(200);
  await openWorkflow(first.address);

  const processes = [processOf('server'), processOf('worker')];
  expect((await moot('down')).stdout).toMatch(/^Stopped/);
  expect(processes.filter(isAlive)).toEqual([]);
  expect(JSON.parse((await moot('status --json')).stdout)).toMatchObject({ running: false, address: null });
  const files = readdirSync(home, { recursive: true }).map((name) => join(home, `${name}`));
  expect(files.filter((file) => statSync(file).mode & 0o077 || file.endsWith('.sock'))).toEqual([]);

  const { address, ui_url } = await up();
  expect({ address, ui_url }).toEqual({ address: first.address, ui_url: first.ui_url });
  const { status } = await withClient(address, (client) => client.workflow.getHandle('open').describe());
  expect(status.name).toBe('RUNNING');
});

it('brings back a killed server by itself, and a killed worker for a command that is attached or comes next', async () => {
  const { home, up, attach, kill } = await project();
  const first = await up();

  await kill('server');
  await eventually(() => engineStatus(home).running);
  const second = await up();
  expect(second).toMatchObject({ address: first.address, pids: { worker: first.pids.worker } });

  await kill('worker');
  await attach();
  await kill('worker');
  await eventually(() => engineStatus(home).running && readRecord(home, 'worker')?.socket);
  expect(engineStatus(home).pids.server).toBe(second.pids.server);
  expect(readRecord(home, 'worker')?.stay).toBe(true);

  await stopEngine(home);
  await sleep(1500);
  expect(engineStatus(home).pids).toEqual({ server: null, worker: null });
});

it('leaves alone a stranger that has been given an old pid, and the engine of a folder that was copied', async () => {
  const { home, moot, up } = await project();
  const child = spawn('sleep', ['300']);
  afterTest(() => child.kill());
  const stranger = identify(child.pid!);
  const process = { ...stranger, started: 'before the reboot' };
  function leaveStaleState() {
    mkdirSync(home, { recursive: true });
    writeRecord(home, 'worker', { process, draining: [process], socket: join(home, 'gone.sock') });
    writeRecord(home, 'server', { process, binary: '/gone', ports: { grpc: 0, http: 0, ui: 0 } });
  }
  leaveStaleState();
  expect((await moot('down')).stdout).toMatch(/^No engine/);
  leaveStaleState();
  await up();

  const copy = join(scratch(), '.moot');
  cpSync(home, copy, { recursive: true, filter: (file) => !file.endsWith('.sock') });
  expect(await stopEngine(copy)).toBe(false);
  expect([isAlive(stranger), engineStatus(home).running]).toEqual([true, true]);
});

it('stops when no command is attached and no workflow is open', async () => {
  const { home, attach } = await project({ MOOT_IDLE_TIMEOUT: '1s' });
  const { address, release } = await attach();
  await sleep(2500);
  await openWorkflow(address);
  release();
  await sleep(3000);
  expect(engineStatus(home).running).toBe(true);

  await withClient(address, (client) => client.workflow.getHandle('open').terminate());
  await eventually(() => !Object.values(engineStatus(home).pids).some(Boolean));
});

it('stays up when idle after up, even in a deep folder, and stops when its home is deleted', async () => {
  const { home, up, processOf } = await project({ MOOT_IDLE_TIMEOUT: '1s' }, 'deep/'.repeat(30));
  await up();
  await sleep(3000);
  expect(engineStatus(home).running).toBe(true);
  const socketFolder = dirname(readRecord(home, 'worker')!.socket!);
  expect(statSync(socketFolder).mode & 0o777).toBe(0o700);

  const processes = [processOf('server'), processOf('worker')];
  afterTest(() => Promise.all(processes.map((id) => stopProcess(id, 0))));
  rmSync(home, { recursive: true });
  await eventually(() => !processes.some(isAlive));
  expect(existsSync(socketFolder)).toBe(false);
});

it('replaces the worker for another build, proxy or archive setting, and hands over the keys in its memory', async () => {
  const { cwd, home, up, processOf } = await project();
  const first = await up({ OPENAI_API_KEY: 'only-in-memory' });
  const firstWorker = processOf('worker');

  const second = await up({ NO_PROXY: 'changed.example' });
  const otherBuild = scratch();
  for (const name of ['dist', 'package.json']) cpSync(join(ROOT, name), join(otherBuild, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(otherBuild, 'node_modules'));
  writeFileSync(join(otherBuild, 'dist/build-id'), 'another');
  const third = await up({ NO_PROXY: 'changed.example' }, otherBuild);
  writeFileSync(join(cwd, 'moot.yaml'), 'archive: { retention: 1y }');
  const fourth = await up({ NO_PROXY: 'changed.example' }, otherBuild);

  expect(new Set([first, second, third, fourth].map(({ pids }) => pids.worker)).size).toBe(4);
  expect(third.pids.server).toBe(first.pids.server);
  await eventually(() => !isAlive(firstWorker));
  const answer = (await ask(readRecord(home, 'worker')!.socket, { type: 'hand-over' }))!;
  expect(answer.profiles![0].config.providers.openai.api_key).toBe('only-in-memory');
});

it('replaces a worker that speaks as release 0.1.0 does, and takes its keys', async () => {
  const { cwd, home, env, up } = await project();
  const config = await loadConfig({ cwd, env: { ...env, OPENAI_API_KEY: 'only-in-memory' } });
  const answers = { attach: { outdated: true }, 'hand-over': { profiles: [{ id: 'a'.repeat(24), config }] } };
  const socket = join(cwd, 'old.sock');
  const source = `process.on('SIGUSR2', () => process.exit(0));
    require('net').createServer((socket) => socket.once('data', (line) => socket.write(
      JSON.stringify(${JSON.stringify(answers)}[JSON.parse(line).type] ?? { error: 'TypeError' }) + '\\n',
    ))).listen(${JSON.stringify(socket)});`;
  const old = spawn(process.execPath, ['-e', source]);
  afterTest(() => old.kill());
  await eventually(() => existsSync(socket));
  mkdirSync(home);
  writeRecord(home, 'worker', { process: identify(old.pid!), socket });

  await up();

  await eventually(() => old.exitCode === 0);
  const { profiles } = (await ask(readRecord(home, 'worker')!.socket, { type: 'hand-over' }))!;
  expect(profiles!.map(({ config }) => config.providers.openai.api_key)).toEqual(['only-in-memory', 'only-in-memory']);
});

it('says why a worker cannot start, and lets no wrong key harm an engine that runs', async () => {
  const newKey = () => randomBytes(32).toString('base64');
  const { home, moot, up } = await project({ MOOT_ENCRYPTION_KEY: newKey() });
  const malformed = await moot('up', { MOOT_ENCRYPTION_KEY: 'short' });
  expect(malformed).toMatchObject({ code: 2, stderr: expect.stringContaining('MOOT_ENCRYPTION_KEY') });
  expect(engineStatus(home).pids).toEqual({ server: null, worker: null });

  const healthy = await up();
  for (const MOOT_ENCRYPTION_KEY of [newKey(), '']) {
    expect((await moot('up', { MOOT_ENCRYPTION_KEY })).stderr).toMatch(
      /did not start.*MOOT_ENCRYPTION_KEY.*left as it was/s,
    );
  }
  expect(await up()).toEqual(healthy);
});

it('stops the Ollama that it started, and brings it back on the same port', async () => {
  const bin = scratch();
  const serve = `require('http').createServer((_, response) => response.end(JSON.stringify({
    models: [{ name: 'qwen3:4b-instruct' }], key: process.env.OPENAI_API_KEY, flash: process.env.OLLAMA_FLASH_ATTENTION,
  }))).listen(process.env.OLLAMA_HOST.split(':')[1], '127.0.0.1')`;
  writeProgram(join(bin, 'ollama'), serve, process.execPath);
  const { home, env, up, kill, processOf } = await project({ PATH: bin, OPENAI_API_KEY: 'secret' });
  const { provider } = await prepareLocalModel({ home, env, say });
  const answer = () => fetch(provider.base_url).then((response) => response.text(), say);
  expect(await answer()).not.toContain('secret');
  expect(JSON.parse((await answer())!).flash).toBe(hasGpu(env) ? undefined : '0');

  await stopEngine(home);
  expect(isAlive(processOf('ollama'))).toBe(false);
  await up();
  expect(await answer()).toContain('qwen3');
  await kill('ollama');
  await eventually(answer);
  await stopProcess(processOf('worker'), 30_000);
  expect(isAlive(processOf('ollama'))).toBe(false);
});

it("runs a foreground worker for a user's own Temporal, starts nothing else, and drains on SIGTERM", async () => {
  const { cwd, home, env, moot } = await project();
  expect(await moot('worker')).toMatchObject({ code: 2, stderr: expect.stringContaining('set TEMPORAL_ADDRESS') });
  const server = await startServer({ binary: env.MOOT_TEMPORAL_BIN, dbFile: join(scratch(), 'db') });
  afterTest(server.stop);
  const external = { TEMPORAL_ADDRESS: server.address };
  expect((await moot('up', external)).code).toBe(2);
  expect(JSON.parse((await moot('status --json', external)).stdout)).toMatchObject({ address: server.address });

  const worker = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'worker'], {
    cwd,
    env: { ...env, ...external },
  });
  afterTest(() => worker.kill('SIGKILL'));
  let log = '';
  worker.stderr.on('data', (chunk) => (log += chunk));
  await eventually(() => log.includes('worker started'));
  worker.kill('SIGTERM');
  expect(await once(worker, 'close')).toEqual([0, null]);
  expect(log).toContain('worker stopped');
  expect(existsSync(join(home, 'engine'))).toBe(false);

  await server.stop();
  expect(await moot('status', external)).toMatchObject({ code: 1, stderr: expect.stringContaining('Cannot reach') });
});

it('refuses a bad MOOT_IDLE_TIMEOUT, and knows its version', async () => {
  const { moot } = await project();
  expect(await moot('up', { MOOT_IDLE_TIMEOUT: 'soon' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('MOOT_IDLE_TIMEOUT'),
  });
  expect((await moot('--version')).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version,
  );
});

it("finishes a plain Temporal client's debate after down and up, on its first URL and with its key", async () => {
  const { cwd, moot, up } = await project();
  let answering = false;
  const models = await startModelServer(() => (answering ? undefined : { delayMs: 600_000 }));
  afterTest(() => models.close());
  models.key = 'from-dot-env';
  const configure = (base_url: string) => {
    const providers = { gateway: { base_url, api_key_env: 'GATEWAY_KEY' } };
    writeFileSync(
      join(cwd, 'moot.yaml'),
      JSON.stringify({ providers, seats: { default: 'gateway/m' }, review: { mode: 'flag' } }),
    );
  };
  configure(models.openaiUrl);
  writeFileSync(join(cwd, '.env'), `GATEWAY_KEY=${models.key}`);

  const { address } = await up();
  const args = [{ brief: { question: 'Should we move the warehouse?' }, protocol: 'decision' }];
  await withClient(address, (client) =>
    client.workflow.start('debate', { workflowId: 'plain', taskQueue: 'moot', args }),
  );
  await eventually(() => models.requests.length > 0);
  await moot('down');
  answering = true;
  configure(await serveNothing());
  await up();

  const record = await withClient(address, async (client) => {
    await client.workflow.getHandle('plain').result();
    return client.workflow.getHandle('plain').query('record');
  });
  expect(record).toMatchObject({ status: 'completed', absent: [] });
});
