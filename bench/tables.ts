// How many figures in FinanceBench's evidence tables are read on the right row under the right year.
// Usage: npx tsx bench/tables.ts FOLDER [--other-pages] [--misses]
// FOLDER holds questions.jsonl and pdfs/. What is right comes from `pdftotext -layout`: in a row that has as many
// figures as its header has cells, the nth figure is under the nth cell. Other rows are counted, but not judged.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { sectionsOf } from '../sources/snapshot';
import { filingsIn } from './filings';

const FIGURE = /^[-(]*\d[\d,.]*[%)]*$|^[-–—]%?$|^N\/?[AM]$/i;
const YEAR = /(?<![\d,.])(?:19|20)\d\d(?![\d,.]\d)/g;

interface Expected {
  label: string;
  /** Absent where the row cannot be judged. */
  year?: string;
  figure: string;
}

const bare = (text: string): string => text.replace(/[\s$^]/g, '');
const letters = (text: string): string => text.replace(/\P{L}/gu, '');
const yearOf = (text: string): string | undefined =>
  new Set(text.match(YEAR)).size === 1 ? text.match(YEAR)?.[0] : undefined;

function expectedOn(page: string): Expected[] {
  let header: (string | undefined)[] = [];
  return page.split('\n').flatMap((line) => {
    const cells = line
      .replace(/\$/g, '  ')
      .replace(/(?<=[\d)—]) +(?=[%)](?: |$|%))/g, '')
      .trim()
      .split(/ {2,}/);
    const figures = cells.slice(cells.findLastIndex((cell) => !FIGURE.test(cell)) + 1);
    const isHeader = cells.length > 1 && figures.every((cell) => yearOf(cell) === cell);
    if (isHeader) {
      const years = cells.map((cell) => (cell.length < 40 ? yearOf(cell) : undefined));
      header = years.filter(Boolean).length > 1 ? years.slice(years.findIndex(Boolean)) : [];
    } else if (cells.length === 1 && line.trim().length > 110) header = [];
    if (isHeader || cells.length < 2 || (figures.length < 2 && header.length === 0)) return [];
    const label = letters(cells.slice(0, -figures.length)[0] ?? '').slice(-25);
    return figures
      .map((figure, at) => ({ label, figure, year: figures.length === header.length ? header[at] : undefined }))
      .filter(({ figure }) => /\d/.test(figure));
  });
}

function verdictOn({ label, year, figure }: Expected, page: string): string {
  const headings = page
    .split('\n')
    .map((line) => line.split(' | '))
    .filter((cells) => letters(cells[0] ?? '').includes(label))
    .flat()
    .map((cell) => /^(?:(.*): )?(.*)$/.exec(cell) ?? [])
    .filter(([, , value = '']) => bare(value) === figure)
    .map(([, heading = '']) => heading);
  if (!year) return headings.some(Boolean) ? 'not judged, labelled' : 'not judged, unlabelled';
  if (headings.some((heading) => yearOf(heading) === year)) return 'right';
  if (headings.some((heading) => yearOf(heading))) return 'wrong year';
  return headings.length > 0 ? 'right row, no year' : 'not found on its row';
}

async function main(): Promise<void> {
  const options = { 'other-pages': { type: 'boolean' }, misses: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!positionals[0]) throw new Error('Usage: npx tsx bench/tables.ts FOLDER [--other-pages] [--misses]');
  const counts: Record<string, number> = {};
  for await (const { path, source, questions } of filingsIn(positionals[0])) {
    const marked = questions.flatMap(({ pages }) => pages);
    const layout = execFileSync('pdftotext', ['-layout', path, '-'], { encoding: 'utf8', maxBuffer: 1e9 }).split('\f');
    for (const { label, start, end } of sectionsOf(source.snapshot)) {
      const number = Number(label.slice('p. '.length));
      if (marked.includes(number) === Boolean(values['other-pages'])) continue;
      for (const expected of expectedOn(layout[number - 1] ?? '')) {
        const verdict = verdictOn(expected, source.snapshot.text.slice(start, end));
        counts[verdict] = (counts[verdict] ?? 0) + 1;
        if (values.misses && !/^right$|, labelled/.test(verdict))
          console.error(source.ref.name, label, verdict, JSON.stringify(expected));
      }
    }
  }
  console.table(counts);
  const judged = Object.entries(counts).reduce(
    (sum, [verdict, count]) => sum + (verdict.includes('judged') ? 0 : count),
    0,
  );
  console.log(`right: ${counts.right} of ${judged} (${((100 * (counts.right ?? 0)) / judged).toFixed(1)}%)`);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
