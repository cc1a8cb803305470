import { parse } from 'csv-parse/sync';
import type { Study } from '../../domain/study/study';
import { toCsv, toHtml, toMarkdown } from '../../experiments/report/formats';
import type { Outcome } from '../../experiments/report/outcomes';
import { buildReport } from '../../experiments/report/report';

/** Each arm's overall score by scenario. Arms named `base…` are controls, and null is a failed trial. */
function reportOn(scores: Record<string, (number | null)[]>, words = 'plain') {
  const trials = Object.entries(scores).flatMap(([arm, own]) =>
    own.map((overall, index) => ({
      ...{ arm, scenario: `s${index}`, category: words, question: words, repeat: 1, debate: 'id', choice: words },
      ...{ tokens: 100, seconds: 2, cost_usd: index === 0 && arm === 'base' ? null : 0.01, models: ['o/m'] },
      ...{ finished: overall !== null, undecided: false, answer: null, failed_calls: 0, evaluation: null },
      ...(overall === null
        ? { scores: {}, unscored: 'failed', error: words }
        : { scores: { overall }, unscored: null, error: null }),
    })),
  ) as Outcome[];
  const arms = Object.keys(scores).map((name) => ({ name, kind: 'single', control: name.startsWith('base') }));
  const scenarios = Object.values(scores)[0]!.map(() => ({ category: words, answer: null }));
  const study = {
    name: 'test',
    repeats: 1,
    arms,
    scenarios,
    evaluator: { reads: 'result' },
    digests: { 'o/m': 'abc123' },
    warnings: [words],
  };
  return buildReport(study as unknown as Study, trials);
}

const base = [5, 5, 5, 5, 5, 5, 5, 5];

test.each([
  [[7, 8, 7, 6, 8, 7, 7, 8], /^In this experiment "duel" did better than "base": \+2.25 points/],
  [[3, 2, 3, 4, 2, 3, 3, 2], /^In this experiment "duel" did worse than "base": −2.25 points/],
  [[7, 3, 6, 4, 8, 2, 5, 6], /^There are too few cases to tell/],
  [[9, 9, 9.5, null, null, null, null, null], /^There are too few cases to tell.* over 3 scenarios/],
  [Array(8).fill(null), /^There are too few cases to tell.*no scenario is scored for both/],
])('the report opens with a plain sentence: %j', (duel, sentence) => {
  const report = reportOn({ duel, base });

  expect(toMarkdown(report)).toMatch(sentence);
  expect(toHtml(report)).not.toMatch(/NaN|undefined|Infinity/);
});

test('a lead that would pass alone does not pass as one of many', () => {
  const lucky = [7, 6, 5, 7, 5, 6, 5, 6];
  const crowded = reportOn({ lucky, a: base, b: base, c: base, d: base, base });

  expect(reportOn({ lucky, base }).verdict).toBe('better');
  expect(crowded.comparisons.find(({ arms }) => arms.join() === 'lucky')!.verdict).toBe('too_few_cases');
});

test('one unknown cost leaves the mean unknown, and the models are named with their digests', () => {
  const report = reportOn({ duel: base, base });

  expect(report.arms.map(({ cost_usd }) => cost_usd)).toEqual([expect.closeTo(0.01), null]);
  expect(toMarkdown(report)).toContain('| o/m | abc123 | duel, base |');
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\u001b =1'])('%j stays text in a spreadsheet', (words) => {
  const [row] = parse(toCsv(reportOn({ duel: [null], base: [5] }, words)), { columns: true }) as Record<
    string,
    string
  >[];

  for (const column of ['question', 'category', 'choice', 'error']) expect(row![column]).toMatch(/^'[=+@-]/);
  expect(row).toMatchObject({ overall: '', unscored: 'failed', models: 'o/m@abc123' });
});

test('markup stays text, and the page loads nothing', () => {
  const report = reportOn({ duel: [6, 7, null], base: [5, 5, 5] }, '"><img src=x>|[a](b)');

  expect(toHtml(report)).toContain('&#60;img');
  expect(toHtml(report)).not.toMatch(/<(img|script|link|a)\b|url\(/);
  expect(toMarkdown(report)).not.toMatch(/[^\\](<img|\[a\])/);
});

test('an interval is never shown with no width, nor past the ends of the scale', () => {
  const [even, wild] = [reportOn({ duel: base, base }), reportOn({ duel: [10, 1], base: [5, 5] })];

  expect([even.comparisons[0]!.interval, even.arms[0]!.means.overall!.interval]).toEqual([null, null]);
  expect(wild.comparisons[0]!.interval).toEqual([-9, 9]);
  expect(wild.arms[0]!.means.overall!.interval).toEqual([1, 10]);
});
