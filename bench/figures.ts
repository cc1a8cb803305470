// Measures the figure check on the arithmetic questions of TAT-QA. Every third table is held out.
// Usage: npx tsx bench/figures.ts TATQA_DEV_JSON [--tuning] [--misses]
import { readFileSync } from 'node:fs';
import { calculate } from '../domain/evidence/arithmetic';
import { checkFigures, type CitedText } from '../domain/evidence/quantities/check';
import { Library } from '../sources/library';
import { readDocument } from '../sources/read';
import { sourceOf } from '../sources/snapshot';

interface Question {
  question: string;
  answer: number;
  derivation: string;
  answer_type: string;
  scale: string;
}
interface Page {
  table: { table: string[][] };
  paragraphs: { text: string }[];
  questions: Question[];
}
interface Case {
  claim: string;
  cited: CitedText[];
  calculation: string;
}

const MAX_CITES = 8;
const NUMBER = /\d[\d,]*(?:\.\d+)?/g;
const SCALE_NOTES: Record<string, RegExp> = {
  thousand: /thousands|[$€£'’]000\b/i,
  million: /millions|[$€£] ?(?:m|million)\b/i,
  billion: /billions|[$€£] ?bn\b/i,
};

/** The page as a web page, its paragraphs above its table, read and cut as any source is. */
async function sentencesOf({ table, paragraphs }: Page): Promise<CitedText[]> {
  const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const rows = table.table.map((row) => `<tr>${row.map((cell) => `<td>${escape(cell)}</td>`).join('')}</tr>`);
  const html = `${paragraphs.map(({ text }) => `<p>${escape(text)}</p>`).join('')}<table>${rows.join('')}</table>`;
  const library = new Library([
    sourceOf('report.html', await readDocument('report.html', { bytes: Buffer.from(html) })),
  ]);
  const quotes = library.whole().flatMap((span) => library.quotesIn(span));
  return quotes.map(({ id, source, location, quote }, index) => {
    const neighbours = [quotes[index - 1], quotes[index + 1]].flatMap((other) => other ?? []);
    return {
      text: quote,
      context: [source, location, ...[...library.above(id), ...neighbours].map((one) => one.quote)].join('\n'),
    };
  });
}

function numbersIn(text: string): number[] {
  return (text.match(NUMBER) ?? []).map((digits) => Number(digits.replaceAll(',', '')));
}

/** TAT-QA does not say which rows a derivation uses: take those with the most of its numbers, a row before a sentence. */
function cite(sentences: CitedText[], derivation: string): CitedText[] {
  const wanted = numbersIn(derivation.replace(/\/ ?\d\b(?![.,]\d)|[-*] ?(?:1|100) *$/g, ''));
  const held = ({ text }: CitedText): number => wanted.filter((number) => numbersIn(text).includes(number)).length;
  const ranked = sentences.toReversed().sort((a, b) => held(b) - held(a));
  const cited = wanted.flatMap((number) => ranked.find(({ text }) => numbersIn(text).includes(number)) ?? []);
  return [...new Set(cited)].slice(0, MAX_CITES);
}

function figure(value: number, scale: string, decimals: number): string {
  const digits = value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return scale === 'percent' ? `${digits}%` : `${digits} ${scale}`.trim();
}

/** The true claim, and its distortions. A scale that the page never states is left out: the table's own units. */
function casesOf(page: Page, sentences: CitedText[], asked: Question): Record<string, Case[]> {
  const { question, answer, derivation, scale: given } = asked;
  const isStated = SCALE_NOTES[given]?.test(sentences.map(({ text }) => text).join('\n')) ?? true;
  const scale = isStated ? given : '';
  const cited = cite(sentences, derivation);
  const decimals = String(answer).split('.')[1]?.length ?? 0;
  const claiming = (value: number, { unit = scale, lead = 'It is', calculation = derivation } = {}): Case => {
    return { claim: `${lead} ${figure(value, unit, decimals)}.`, cited, calculation };
  };
  // A whole number that ends in zero may be a fair rounding of the answer.
  const changed = (steps: number): Case => {
    const digits = Math.round(answer * 10 ** decimals) + Math.sign(answer || 1) * steps;
    return claiming((digits % 10 === 0 ? digits + Math.sign(digits) : digits) / 10 ** decimals);
  };

  // Each operand in turn becomes a number that is nowhere on the page, and the answer is worked out again.
  const onPage = new Set(numbersIn(JSON.stringify([page.table, page.paragraphs])));
  const original = calculate(derivation);
  const invented = [...derivation.matchAll(NUMBER)].flatMap(({ 0: digits, index }) => {
    let other = Number((Number(digits.replaceAll(',', '')) * 1.13 + 0.7).toFixed(2));
    while (onPage.has(other)) other += 1;
    const calculation = derivation.slice(0, index) + other + derivation.slice(index + digits.length);
    const result = calculate(calculation);
    if ('error' in result || 'error' in original || original.value.isZero()) return [];
    return [claiming((result.value.toNumber() * answer) / original.value.toNumber(), { calculation })];
  });
  const otherScales = ['thousand', 'million', 'billion', 'percent'].filter((other) => other !== given);
  const isChange = /^[^*/+]*\d[ %)]*-[^*/+]*$/.test(derivation) && /\bchange in\b/i.test(question) && answer !== 0;
  const [right, wrong] = answer > 0 ? ['rose', 'fell'] : ['fell', 'rose'];
  return {
    true: [claiming(answer)],
    'true, after its question': [claiming(answer, { lead: `${question} It is` })],
    'true, with a scale that the page may not state': [claiming(answer, { unit: given })],
    'true, as "rose by" or "fell by"': isChange ? [claiming(Math.abs(answer), { lead: `It ${right} by` })] : [],
    'changed result': [changed(2), changed(2 + Math.round(Math.abs(answer) * 10 ** decimals * 0.1))],
    'changed sign': answer === 0 ? [] : [claiming(-answer)],
    'changed scale':
      answer === 0
        ? []
        : [
            ...otherScales.map((unit) => claiming(answer, { unit })),
            claiming(answer * (given === 'percent' ? 100 : 1000), { unit: given }),
          ],
    'operand not in the source': invented,
    '"rose" for "fell", or the reverse': isChange ? [claiming(Math.abs(answer), { lead: `It ${wrong} by` })] : [],
  };
}

async function main(): Promise<void> {
  const [path, ...flags] = process.argv.slice(2);
  if (!path) throw new Error('Usage: npx tsx bench/figures.ts TATQA_DEV_JSON [--tuning] [--misses]');
  const pages = (JSON.parse(readFileSync(path, 'utf8')) as Page[]).filter(
    (_, index) => (index % 3 !== 2) === flags.includes('--tuning'),
  );
  const tally: Record<string, { cases: number; accepted: number; 'of those, with no working': number }> = {};
  let milliseconds = 0;
  for (const page of pages) {
    const sentences = await sentencesOf(page);
    for (const question of page.questions.filter(({ answer_type }) => answer_type === 'arithmetic')) {
      for (const [kind, cases] of Object.entries(casesOf(page, sentences, question))) {
        for (const { claim, cited, calculation } of cases) {
          const start = performance.now();
          const check = checkFigures(claim, cited, calculation);
          milliseconds += performance.now() - start;
          const counts = (tally[kind] ??= { cases: 0, accepted: 0, 'of those, with no working': 0 });
          counts.cases++;
          if (check.ok) counts.accepted++;
          // The figure happens to stand in a cited row, so the claim needs no calculation.
          if (check.ok && !check.working) counts['of those, with no working']++;
          const isMiss = check.ok !== kind.startsWith('true');
          if (isMiss && flags.includes('--misses'))
            console.error(JSON.stringify({ kind, claim, calculation, check, cited }));
        }
      }
    }
  }
  const checks = Object.values(tally).reduce((sum, { cases }) => sum + cases, 0);
  console.log(`${pages.length} tables, ${(milliseconds / checks).toFixed(1)} ms a check`);
  console.table(
    Object.entries(tally).map(([kind, counts]) => ({
      kind,
      ...counts,
      share: `${((100 * counts.accepted) / counts.cases).toFixed(1)}%`,
    })),
  );
}

void main();
