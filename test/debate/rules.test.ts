import fc from 'fast-check';
import { bordaCount } from '../../workflows/protocols/council/borda';
import { diversityOf } from '../../workflows/protocols/decision/diversity';
import { checkAnswer, type Review } from '../../domain/review/review';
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
