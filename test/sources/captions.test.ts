import { Library } from '../../sources/library';
import { sourceFromText } from '../../sources/snapshot';

function aboveLast(...lines) {
  const library = new Library([sourceFromText('accounts.txt', lines.join('\n'))]);
  return library.above(library.idsIn(library.whole()).at(-1)).map(({ quote }) => quote);
}

test('a row keeps both its header and a note on scale that stands under the header', () => {
  const above = aboveLast('Item | 2025 | 2024', '($ million)', 'Sales | 48 | 51', 'Costs | 31 | 30');
  expect(above).toEqual(['Item | 2025 | 2024', '($ million)']);
});

test('a row of amounts such as $2.3M is no header', () => {
  const above = aboveLast(
    'Year | 2024 | 2025',
    'Sales | $2.3M | $3.1M',
    'Margin | 71% | 74%',
    'Result | -$0.9M | -$0.7M',
  );
  expect(above).toEqual(['Year | 2024 | 2025']);
});
