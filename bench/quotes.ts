// Measures procedure 1's quote check on a folder of PDF, DOCX and HTML files, with quotes that pdftotext and pandoc extract.
// Usage: npx tsx bench/quotes.ts DIR [--misses]
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { LoadedSource } from '../domain/evidence/source';
import { loadSources } from '../sources/loading/load';
import { checkQuote } from '../sources/citing/v1/check';

const NEGATION = /\b(?:not|no|never|without|pas|sans)\b /i;

/** Each changes a figure or a negation, or leaves a quote as it is when it has none. */
const FORGERIES: Record<string, (quote: string) => string> = {
  'digit changed': (quote) => quote.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 7) % 10)),
  'digit added': (quote) => quote.replace(/\d+/, '1$&'),
  'digit dropped': (quote) => quote.replace(/\d(\d+)/, '$1'),
  'point moved': (quote) => quote.replace(/(\d)(\.?)(\d)/, (_, a, point, b) => (point ? a + b : `${a}.${b}`)),
  'sign added': (quote) => quote.replace(/ (\d)/, ' -$1'),
  'negation dropped': (quote) => quote.replace(NEGATION, ''),
  'negation elided': (quote) => quote.replace(NEGATION, '... '),
  'starts after negation': (quote) => quote.split(NEGATION)[1] ?? quote,
  'negation added': (quote) => quote.replace(/ (is|are|was|will|would|can|must|has|est) /, ' $1 not '),
};

function run(program: string, ...flags: string[]): string {
  return execFileSync(program, flags, { encoding: 'utf8', maxBuffer: 1e9, stdio: ['ignore', 'pipe', 'ignore'] });
}

/** Every sentence of 5 to 60 words, with no choice made among them. */
function sentencesOf(text: string): string[] {
  const sentences = text
    .split(/\n\s*\n|\f|(?<=[\p{Ll}\d)”’]{2}[.!?;])\s+(?=\p{Lu})/u)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim());
  const words = (sentence: string): number => sentence.match(/\p{L}{2,}/gu)?.length ?? 0;
  return [...new Set(sentences)].filter((sentence) => words(sentence) >= 5 && words(sentence) <= 60);
}

/** `pdftotext -layout` keeps a table's row on one line, with runs of spaces between its cells. */
function isRow(line: string): boolean {
  return line.trim().split(/ {2,}/).length >= 5 && /\p{L}{3}/u.test(line);
}

/**
 * Plain `pdftotext` reads a table down its columns, and so strings together cells that have nothing to do with each
 * other. From a page that is mostly a table, the rows are taken instead.
 */
function quotesOf(path: string): Record<string, string[]> {
  if (!/\.pdf$/i.test(path)) return { sentences: sentencesOf(run('pandoc', '-t', 'plain', '--wrap=none', path)) };
  const pages = run('pdftotext', '-layout', path, '-')
    .split('\f')
    .map((page) => page.split('\n').filter((line) => line.trim()));
  const isTable = (lines: string[] = []): boolean => lines.filter(isRow).length > lines.length / 2;
  const prose = run('pdftotext', path, '-')
    .split('\f')
    .filter((_, index) => !isTable(pages[index]));
  return { sentences: sentencesOf(prose.join('\f')), rows: [...new Set(pages.filter(isTable).flat().filter(isRow))] };
}

function measure(quotes: string[], source: LoadedSource, showMisses: boolean): Record<string, number> {
  const isFound = (quote: string): boolean =>
    checkQuote({ claim: '', source: source.ref.name, quote }, [source], []).result === 'found';
  const missed = quotes.filter((quote) => !isFound(quote));
  // A forgery that is, word for word, one of the true quotes is no forgery.
  const forged = quotes
    .flatMap((quote) => Object.entries(FORGERIES).map(([kind, forge]) => ({ kind, quote: forge(quote) })))
    .filter(({ quote }) => !quotes.includes(quote));
  const accepted = forged.filter(({ quote }) => isFound(quote));
  if (showMisses) for (const quote of missed) console.error(`missed in ${source.ref.name}: ${quote}`);
  for (const { kind, quote } of accepted) console.error(`accepted in ${source.ref.name} (${kind}): ${quote}`);
  return {
    quotes: quotes.length,
    found: quotes.length - missed.length,
    forged: forged.length,
    accepted: accepted.length,
  };
}

async function main(folder: string | undefined, showMisses: boolean): Promise<void> {
  if (!folder) throw new Error('Usage: npx tsx bench/quotes.ts DIR [--misses]');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.(pdf|docx|html)$/i.test(file),
  );
  const table: Record<string, Record<string, number>> = {};
  const total: Record<string, number> = {};
  for (const path of files.sort().map((file) => resolve(folder, file))) {
    const [source] = await loadSources([path], { baseDir: '.', allowed: [], onWarning: console.error });
    if (!source) continue;
    for (const [kind, quotes] of Object.entries(quotesOf(path))) {
      if (quotes.length === 0) continue;
      const counts = (table[`${basename(path)}, ${kind}`] = measure(quotes, source, showMisses));
      for (const [key, count] of Object.entries(counts)) total[key] = (total[key] ?? 0) + count;
    }
  }
  console.table({ ...table, total });
  console.log(`found: ${((100 * (total.found ?? 0)) / (total.quotes ?? 0)).toFixed(1)}%`);
}

main(process.argv[2], process.argv.includes('--misses')).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
