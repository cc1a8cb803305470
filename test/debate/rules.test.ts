import fc from 'fast-check';
import { bordaCount } from '../../workflows/protocols/council/borda';
import { diversityOf } from '../../workflows/protocols/decision/diversity';
import { checkAnswer, type Review } from '../../domain/review/review';
import { localModelOf } from '../../client/debates/seating';
import { refuseSecrets } from '../../client/debates/secrets';
import { configFromObject } from '../../config/load';
import { withConstraints } from '../../domain/debate/brief';
import { seatApart } from '../../domain/models/routing';
import { block } from '../../prompts/blocks';

const seeded = { seed: 7, numRuns: 300 };
const views = (stances: string[], positions: string[]) =>
  positions.map((position, index) => ({ position, stance: stances[index % stances.length]! }));

describe('diversity', () => {
  const reworded = [
    'We should buy Northwind because it grows our market quickly.',
    'Acquiring the company is wise, since it expands our reach fast.',
    'Purchase it: the deal rapidly enlarges our customer base.',
    'The takeover makes sense as a quick way into a bigger market.',
    'Go ahead with the acquisition, as it speeds up market growth.',
  ];
  const different = [
    'Walk away: the lawsuit could cost more than the firm is worth.',
    'Buy now, since their routing engine fills our largest product gap.',
    'Only with an earn-out, because we lack engineers for the migration.',
    'Customers fear a forced move, so keep both products for two years.',
    'Nobody has audited the growth figures, and the founders gain from them.',
  ];

  test('five rewordings of one position score under 0.6', () => {
    expect(diversityOf(views(['for'], reworded), 3)).toBeLessThan(0.6);
  });

  test('five really different ones score over it, with two options or with three', () => {
    expect(diversityOf(views(['against', 'for', 'conditional'], different), 3)).toBeGreaterThan(0.6);
    expect(diversityOf(views(['yes', 'yes', 'yes', 'yes', 'no'], different), 2)).toBeGreaterThan(0.6);
  });

  test('one text under different stances scores under it', () => {
    expect(diversityOf(views(['against', 'for', 'conditional'], Array(5).fill(reworded[0])), 3)).toBeLessThan(0.6);
  });

  test('is always between 0 and 1', () => {
    const view = fc.record({ stance: fc.constantFrom('a', 'b', 'c'), position: fc.string({ unit: 'grapheme' }) });
    fc.assert(
      fc.property(fc.array(view, { maxLength: 12 }), (all) => diversityOf(all, 3) >= 0 && diversityOf(all, 3) <= 1),
      seeded,
    );
  });
});

test('a member whose ballot is missing is not punished for being on fewer ballots', () => {
  const rankings = bordaCount(
    ['a', 'b', 'c'],
    [
      ['b', 'c'],
      ['a', 'c'],
    ],
  );
  expect(rankings.map(({ role_id, rank, score }) => [role_id, rank, score])).toEqual([
    ['a', 1, 10],
    ['b', 1, 10],
    ['c', 3, 0],
  ]);
});

test('no text can close or open a block', () => {
  const hostile = fc.array(fc.constantFrom('<', '/', 'brief', '>', ' ', '\n', '"', 'x')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(hostile, hostile, (text, label) => block('brief', text, label).match(/<\s*\/?\s*brief/g)!.length === 2),
    seeded,
  );
});

test('any signal body is accepted or refused with a reason, and never throws', () => {
  const reviews = [
    { id: 'review-1', state: 'open', decisions: ['approve', 'override'], subjects: ['optimist'] },
  ] as Review[];
  const field = (...likely: unknown[]) => fc.oneof(fc.constantFrom(...likely), fc.jsonValue());
  const body = fc.oneof(
    fc.jsonValue(),
    fc.record(
      {
        reviewer: field('R'),
        decision: field('approve', 'override'),
        scores: field([{ subject: 'optimist', grounding: 2 }]),
        review_id: field('review-1'),
      },
      { requiredKeys: [] },
    ),
  );
  fc.assert(
    fc.property(body, (sent) => {
      const checked = checkAnswer(sent, { reviews });
      return 'answer' in checked ? reviews[0]!.decisions.includes(checked.answer.decision) : checked.reason.length > 0;
    }),
    seeded,
  );
});

describe('seating apart', () => {
  const providerOf = (model: string) => model[0]!;
  const distinct = (models: string[]) => new Set(models.map(providerOf)).size;

  test('finds the first of the most varied seatings, as trying them all would', () => {
    const lineup = fc.uniqueArray(fc.constantFrom('a1', 'a2', 'b1', 'b2', 'c1', 'd1'), { minLength: 1, maxLength: 4 });
    const holds = fc.property(fc.array(lineup, { minLength: 1, maxLength: 4 }), (lineups) => {
      const all = lineups.reduce<string[][]>((some, next) => some.flatMap((one) => next.map((m) => [...one, m])), [[]]);
      const best = all.reduce((a, b) => (distinct(b) > distinct(a) ? b : a));
      expect(seatApart(lineups, providerOf)).toEqual(best);
    });
    fc.assert(holds, seeded);
  });

  test('copes with the most seats and models that a protocol may have', () => {
    const models = [...'abcdefghij'];
    expect(distinct(seatApart(Array(50).fill(models), providerOf))).toBe(10);
  });
});

test.each([
  [
    ['Budget: $10M', 'no debt'],
    ['no debt', 'budget: $8M'],
  ],
  [
    { Budget: '$10M', timeline: 'Q2' },
    { timeline: 'Q2', budget: '$8M' },
  ],
  [[], { budget: '$8M' }],
])('a named constraint replaces its namesake in %j', (written, expected) => {
  expect(withConstraints(written, { budget: '$8M' })).toEqual(expected);
});

test.each([
  [2, { local: true, timeout: '20m' }, 'small'],
  [2, { timeout: '10m' }, undefined],
  [1, { timeout: '10m' }, 'small'],
])('under procedure %i, a model with %j was seated by --local: %s', (procedure, described, model) => {
  const record = { procedure, settings: { models: { 'ollama/small': described } } };
  expect(localModelOf(record as never)).toBe(model);
});

test.each([
  [{ SIGN_IN: 'a-secret-of-some-length' }, 'SIGN_IN'],
  [{ MOOT_DATABASE_URL: 'postgres://moot:a-secret-of-some-length@localhost/moot' }, 'the password of the database'],
])('a source that holds the secret of %j is refused', (env, what) => {
  const oidc = { issuer: 'https://id.example.com', client_id: 'moot', client_secret_env: 'SIGN_IN' };
  const config = { ...configFromObject({}, { baseDir: '.', env: {} }), server: { tokens: [], oidc } };
  const source = { ref: { name: 'notes.txt' }, snapshot: { text: 'It is a-secret-of-some-length.' } };
  expect(() => refuseSecrets(config as never, env, [source as never])).toThrow(`notes.txt holds ${what}.`);
});
