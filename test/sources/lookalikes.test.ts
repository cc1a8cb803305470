import { inlineIds } from '../../domain/evidence/inline-ids';
import { unsourcedLiteral } from '../../sources/citing/operands';

test.each(['USD3.5 million', 'AUD12.40', 'GMT5.30'])('%s is no sentence ID', (words) => {
  expect(inlineIds(`It is ${words} [D1.2], 见D1.3.`).ids.map(({ id }) => id)).toEqual(['D1.2', 'D1.3']);
});

test('a place in a date is no figure that the query made up', () => {
  expect(unsourcedLiteral('SELECT substr(day, 6, 2), sum(x) FROM t GROUP BY 1', [['06', 40]])).toBeUndefined();
  expect(unsourcedLiteral('SELECT 6, sum(x) FROM t', [[6, 40]])).toContain('comes from the query');
});
