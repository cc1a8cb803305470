/** How long a command waits for the embedded engine. Run `npm run build`, then `npx tsx bench/engine-start.ts`. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadConfig } from '../config/load';
import { ensureEngine, stopEngine } from '../engine/engine';

const ROUNDS = 5;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function main(): Promise<void> {
  const times = { 'first start': [], 'cold start': [], 'engine up': [], stop: [] } as Record<string, number[]>;
  for (let round = 0; round < ROUNDS; round++) {
    const cwd = mkdtempSync(join(tmpdir(), 'moot-bench-'));
    const [home, env] = [join(cwd, '.moot'), process.env];
    const config = await loadConfig({ cwd, env });
    const attach = async (): Promise<void> => (await ensureEngine({ home, env, config, say: console.error })).release();
    const stop = (): Promise<boolean> => stopEngine(home);
    try {
      const steps = { 'first start': attach, stop, 'cold start': attach, 'engine up': attach };
      for (const [name, step] of Object.entries(steps)) times[name]?.push(await timed(step));
    } finally {
      await stop();
      rmSync(cwd, { recursive: true });
    }
  }
  for (const [name, all] of Object.entries(times)) {
    const sorted = all.sort((a, b) => a - b).map(Math.round);
    console.log(`${name}: median ${sorted[ROUNDS >> 1]} ms, from ${sorted[0]} to ${sorted.at(-1)}`);
  }
}

void main();
