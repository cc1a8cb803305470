import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../engine/ports';

const MAIN = join(__dirname, '../../dist/cli/main.js');

export type Project = Awaited<ReturnType<typeof newProject>>;

/** A fresh folder in which to run the built `moot` command as a user would. `close` stops whatever it started. */
export async function newProject(config?: object, extraEnv: NodeJS.ProcessEnv = {}, main = MAIN) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'moot-')));
  const { PATH, HOME, MOOT_TEMPORAL_BIN } = process.env;
  // A closed port, so that no test finds an Ollama that happens to run on this machine.
  const env: NodeJS.ProcessEnv = {
    PATH,
    HOME,
    MOOT_TEMPORAL_BIN,
    OLLAMA_HOST: `127.0.0.1:${await freePort()}`,
    ...extraEnv,
  };
  const running = new Set<ReturnType<typeof start>>();
  const write = (name: string, content: string | object) =>
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  if (config) write('moot.yaml', config);

  function start(args: string[], input?: string) {
    const child = spawn(process.execPath, [main, ...args], { cwd, env });
    const seen = { out: '', err: '' };
    child.stdout.on('data', (data) => (seen.out += data));
    child.stderr.on('data', (data) => (seen.err += data));
    child.stdin.end(input);
    const ended = new Promise<typeof seen & { code: number | null }>((resolve) =>
      child.on('close', (code) => resolve({ ...seen, code })),
    );
    return { child, seen, ended };
  }

  function background(...args: string[]) {
    const started = start(args);
    running.add(started);
    return started;
  }

  const moot = (...args: string[]) => start(args).ended;

  return {
    cwd,
    env,
    write,
    moot,
    background,
    piped: (input: string, ...args: string[]) => start(args, input).ended,
    async json(...args: string[]) {
      const { out, err } = await moot(...args, '--json');
      if (!out) throw new Error(`moot ${args.join(' ')} printed nothing: ${err}`);
      return JSON.parse(out);
    },
    /** The state files that hold these words. */
    filesWith(words: string) {
      const files = readdirSync(join(cwd, '.moot'), { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      return files
        .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(words))
        .map(({ name }) => name);
    },
    async close() {
      for (const { child } of running) child.kill('SIGKILL');
      await Promise.all([...running].map(({ ended }) => ended));
      delete env.TEMPORAL_ADDRESS;
      await moot('down');
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
