// Fills a new archive, then times its reads and watches the memory of a verification.
// Usage: npx tsx bench/archive.ts [DEBATES]   (MOOT_ENCRYPTION_KEY and MOOT_DATABASE_URL apply; use an empty database)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { openArchive, type Archive } from '../archive/archive';
import { verifyArchive } from '../client/audit/verify';
import type { DebateEvent } from '../domain/debate/events';
import {
  called,
  cited,
  completed,
  numbered,
  REPORT,
  reviewClosed,
  reviewOpened,
  splitScores,
  started,
} from '../test/archive/debates';

const CALLS = 13;
const idOf = (n: number): string => `debate-${(Math.imul(n, 2654435761) >>> 0).toString(16)}`;
const wordsOf = (seed: number, count: number): string =>
  Array.from({ length: count }, (_, at) => `w${(seed * 7919 + at * 104_729) % 20_000}`).join(' ');

/** 13 calls of about 3 kB, a checked quote, a review, and 150 searchable words. */
function debateOf(n: number): DebateEvent[] {
  const brief = { question: wordsOf(n, 30), client: `client-${n % 50}`, sources: [REPORT.ref] };
  const [prompt, reply] = [wordsOf(n, 300), wordsOf(n + 1, 120)];
  return numbered(
    [
      started(idOf(n), brief),
      ...Array.from({ length: CALLS }, (_, call) => called(prompt, reply, `call-${call}`)),
      cited([REPORT], 'Churn among large customers doubled'),
      splitScores,
      reviewOpened(),
      reviewClosed(),
      { type: 'answer', answer: reply },
      completed,
    ],
    0,
    new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString(),
  );
}

async function time(name: string, action: (run: number) => Promise<unknown>, runs = 21): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await action(run);
    times.push(performance.now() - start);
  }
  const [median = 0, slowest = 0] = [times.sort((a, b) => a - b)[runs >> 1], times.at(-1)];
  console.log(`${name.padEnd(44)} median ${median.toFixed(1)} ms, slowest ${slowest.toFixed(1)} ms`);
}

/** In a process of its own, so that the peak is the verification's. */
function measureVerify(home: string): void {
  execFileSync(process.execPath, [...process.execArgv, __filename, '--verify', home], { stdio: 'inherit' });
}

async function verify(archive: Archive): Promise<void> {
  const start = performance.now();
  let peak = 0;
  const watch = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  const { ok, debates, entries } = await verifyArchive(archive).finally(() => clearInterval(watch));
  if (!ok) throw new Error('the archive did not verify');
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(
    `verify ${debates} debates, ${entries} entries: ${seconds} s, peak memory ${Math.round(peak / 2 ** 20)} MB`,
  );
}

async function measure(archive: Archive, home: string, count: number): Promise<void> {
  console.log(
    `${count} debates, ${cpus().length} cores, Node ${process.version}, ${archive.encrypted ? 'encrypted' : 'plain'}`,
  );
  await archive.putSnapshots([REPORT.snapshot]);
  for (let n = 0; n < count; n++) {
    await archive.append(idOf(n), debateOf(n));
    if (n + 1 === Math.ceil(count / 5)) measureVerify(home);
  }
  measureVerify(home);
  await time('open and close', async () => (await openArchive({ home, env: process.env })).close());
  await time('list, 50 newest', () => archive.list({ limit: 50 }));
  await time('list, one client', (run) => archive.list({ client: `client-${run}`, limit: 50 }));
  await time('list, a status that none has', () => archive.list({ status: 'failed', limit: 50 }));
  await time('list, a word that none has', () => archive.list({ text: 'absent', limit: 50 }));
  await time('show: find by prefix, read the record', async (run) => {
    const [id = ''] = await archive.findIds(idOf((run * 397) % count).slice(0, -1), 6);
    if (!(await archive.record(id))) throw new Error(`no record of ${id}`);
  });
  await time('related', (run) => archive.related(`client-${run}`, wordsOf(run, 30), 5));
  await time(
    '100 debates at once, an event an append',
    (run) => {
      const appendEach = async (n: number): Promise<void> => {
        for (const event of debateOf(n)) await archive.append(idOf(n), [event]);
      };
      return Promise.all(Array.from({ length: 100 }, (_, n) => appendEach(count + run * 100 + n)));
    },
    3,
  );
}

async function main([first = '10000', given]: string[]): Promise<void> {
  const verifying = first === '--verify' && given !== undefined;
  const home = verifying ? given : mkdtempSync(join(tmpdir(), 'moot-bench-'));
  const archive = await openArchive({ home, env: process.env });
  try {
    await (verifying ? verify(archive) : measure(archive, home, Number(first)));
  } finally {
    await archive.close();
    if (!verifying) rmSync(home, { recursive: true });
  }
}

void main(process.argv.slice(2));
