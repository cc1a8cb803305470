// Measures moot on the embedded engine, against scripted model servers.
// Usage: npm run bench [NAME...]
import { availableParallelism, loadavg } from 'node:os';
import { messageOf } from '../../domain/errors';
import { findTemporal } from '../../engine/temporal/binary';
import { buildIfStale } from '../../test/support/global-setup';
import { council, decision } from './critical-path';
import { faults } from './faults';
import type { Scenario } from './figures';
import { files } from './files';
import { reader, reading } from './large-reading';
import { crowd, thousand, waiting } from './load';
import { pages } from './pages';
import { prefix } from './prefix';
import { routing } from './routing';
import { start } from './start';
import { hedging, stagger } from './stragglers';

const SCENARIOS: Record<string, Scenario> = {
  decision,
  council,
  start,
  hedging,
  stagger,
  crowd,
  thousand,
  waiting,
  pages,
  files,
  reader,
  reading,
  prefix,
  faults,
  routing,
};

async function main(names: string[]): Promise<void> {
  const known = Object.keys(SCENARIOS);
  const stranger = names.find((name) => !known.includes(name));
  if (stranger) throw new Error(`No scenario is called "${stranger}". Choose from: ${known.join(', ')}.`);
  buildIfStale();
  process.env.MOOT_TEMPORAL_BIN = await findTemporal(process.env, console.error);
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores`);

  const load = (): string => (loadavg()[0] ?? 0).toFixed(1);
  for (const [name, { about, run }] of Object.entries(SCENARIOS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.log(`\n${name}: ${about}`);
    const before = load();
    for (const { what, value, goal, met } of await run()) {
      console.log(`  ${what}: ${value}${goal ? ` (goal: ${goal}; ${met ? 'met' : 'MISSED'})` : ''}`);
      if (goal && !met) process.exitCode = 1;
    }
    console.log(`  load average: ${before} before, ${load()} after`);
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
