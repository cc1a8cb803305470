// Times reading, indexing and searching a generated PDF, each size in a process of its own.
// Usage: npx tsx bench/reading.ts [PAGES...]
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Library } from '../sources/library';
import { loadSources } from '../sources/loading/load';
import { checkQuote } from '../sources/citing/v1/check';
import { NEEDLE, report } from './long-report';

async function measure(path: string): Promise<Record<string, number>> {
  const seconds = (from: number): number => Math.round((performance.now() - from) / 10) / 100;
  const stalls = monitorEventLoopDelay();
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  stalls.enable();
  const sources = await loadSources([path], { baseDir: '.', allowed: [], onWarning: console.error });
  const read = seconds(start);
  const spans = await new Library(sources).select('When does the warehouse lease end?', { tokens: 6000 });
  const [total, { user, system }] = [seconds(start), process.cpuUsage(cpuBefore)];
  stalls.disable();

  const checking = performance.now();
  const { span } = checkQuote({ claim: '', source: path, quote: NEEDLE }, sources, []);
  if (!span || !spans.some(({ start, end }) => start < span.end && span.start < end)) throw new Error('Needle lost.');
  return {
    pages: sources[0]?.ref.pages ?? 0,
    'read s': read,
    'with index and search s': total,
    'CPU s': Math.round((user + system) / 1e4) / 100,
    'longest stall s': Math.round(stalls.max / 1e7) / 100,
    'first quote check s': seconds(checking),
    'peak MB': Math.round(process.resourceUsage().maxRSS / 1024),
  };
}

async function main(words: string[]): Promise<void> {
  if (words[0] === '--file') return console.log(JSON.stringify(await measure(words[1] ?? '')));
  const folder = await mkdtemp(join(tmpdir(), 'moot-reading-'));
  const rows: unknown[] = [];
  try {
    for (const pages of words.length > 0 ? words.map(Number) : [100, 1000]) {
      const path = join(folder, `report-${pages}.pdf`);
      await writeFile(path, await report(pages));
      const flags = [...process.execArgv, __filename, '--file', path];
      rows.push(JSON.parse(execFileSync(process.execPath, flags, { encoding: 'utf8' })));
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  console.table(rows);
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
