/** npm run chaos -- [--seed N] [--debates N] [--at-once N] [--keep FOLDER] */
import { writeFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../domain/errors';
import { findTemporal } from '../../engine/temporal/binary';
import type { Evidence } from './evidence';
import { breachesIn, longestStall, repeatsIn, seconds } from './invariants';
import { runChaos } from './run';

const MAX_PAUSE_MS = 24_000;

function tally(words: unknown[]): string {
  const counts = [...new Set(words)].sort().map((word) => `${words.filter((other) => other === word).length} ${word}`);
  return counts.join(', ');
}

function summaryOf(evidence: Evidence): Record<string, string> {
  const { debates, asks, outages, commands, served, acknowledged } = evidence;
  const stalls = debates.map((debate) => longestStall(debate, evidence).ms).sort((a, b) => a - b);
  const comebacks = outages
    .filter(({ kind }) => kind === 'worker' || kind === 'server')
    .map(({ from, to }) => to - from);
  const count = (kind: string): number =>
    debates.flatMap(({ events }) => events).filter(({ type }) => type === kind).length;
  return {
    debates: tally(debates.map(({ archived }) => archived)),
    asks: tally(asks.map(({ archived }) => archived)),
    strikes: tally(outages.map(({ kind }) => kind)),
    commands: tally(commands.map(({ code, complaint }) => (code === null ? 'killed' : complaint ? 'failed' : 'done'))),
    requests: `${served.length}: ${served.filter(({ fault }) => fault).length} failed by script, ${repeatsIn(served).length} repeated`,
    reading: `${count('reading')} debates through the reader, ${count('lookup')} lookups`,
    reviews: `${acknowledged.length} acknowledged, and each sent again; ${count('approved')} were approvals of a sign-off`,
    restarts: `longest ${seconds(Math.max(0, ...comebacks))} from the kill`,
    stalls: `a debate's longest: median ${seconds(stalls[stalls.length >> 1] ?? 0)}, worst ${seconds(stalls.at(-1) ?? 0)}`,
    machine: `${availableParallelism()} cores, load ${loadavg()[1]?.toFixed(1)}, ${seconds(process.uptime() * 1000)} in all`,
  };
}

async function main(): Promise<void> {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({ options: { seed: text, debates: text, 'at-once': text, keep: text } });
  const numberOf = (flag: keyof typeof values, usual: number): number => {
    if (!/^[1-9]\d{0,8}$/.test(values[flag] ?? '1')) throw new Error(`--${flag} takes a whole number from 1.`);
    return Number(values[flag] ?? usual);
  };
  const [seed, debates, atOnce] = [numberOf('seed', 1), numberOf('debates', 200), numberOf('at-once', 10)];
  process.env.MOOT_TEMPORAL_BIN = await findTemporal(process.env, console.error);

  const evidence = await runChaos({
    seed,
    debates,
    atOnce,
    longestPauseMs: MAX_PAUSE_MS,
    logs: values.keep,
    onDebateDone: (count) => count % 10 === 0 && console.error(`${count} of ${debates} debates`),
  });
  if (values.keep) writeFileSync(join(values.keep, 'evidence.json'), JSON.stringify(evidence));

  for (const [name, value] of Object.entries({ seed, ...summaryOf(evidence) })) console.log(name.padEnd(9), value);
  for (const [name, breaches] of Object.entries(breachesIn(evidence))) {
    console.log(`${breaches.length > 0 ? `BROKEN ${breaches.length} times:` : 'holds:'} ${name}`);
    for (const breach of breaches.slice(0, 10)) console.log(`  ${breach}`);
    if (breaches.length > 0) process.exitCode = 1;
  }
}

main().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
