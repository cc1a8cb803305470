import fc from 'fast-check';
import { checkClaim } from '../../sources/citing/check';
import { Documents } from '../../sources/library/document';
import { sourceFromText } from '../../sources/snapshot';

const SENTENCES = [
  'Northwind reported a result of ($4.2 million) for the year.',
  'Kestrel failed to renew its licence in less than a week.',
  'Penetration test passed: ❌',
  'Customer: Harbourline Foods; Annual recurring revenue: $1,722,000',
  'Customer: Alder Dairies; Annual recurring revenue: $546,000',
];
const citable = {
  documents: new Documents([sourceFromText('a.txt', SENTENCES.join('\n\n'))]),
  lookups: [],
  allowed: [],
};
const quoting = (quote: string, claim = 'So it says.') => checkClaim({ claim, source: 'a.txt', quote }, citable);

test('no alteration of a quote changes the words on its receipt', () => {
  const edit = fc.tuple(fc.nat(70), fc.nat(12), fc.constantFrom('', ' ... ', '-', '✅', 'not ', '9', '>', ')'));
  let found = 0;
  fc.assert(
    fc.property(fc.constantFrom(...SENTENCES), fc.array(edit, { maxLength: 3 }), (sentence, edits) => {
      const altered = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sentence);
      const { quotes = [] } = quoting(altered);
      found += quotes.length;
      for (const { id, quote } of quotes) expect(quote).toBe(SENTENCES[Number(id.slice(3)) - 1]);
    }),
    { seed: 15, numRuns: 500 },
  );
  expect(found).toBeGreaterThan(100);
});

test.each([
  ['skips to the next row', 'Customer: Harbourline Foods ... Annual recurring revenue: $546,000'],
  ['joins two sentences', 'Northwind reported ... its licence'],
])('a quote that %s is not found', (_, quote) => {
  expect(quoting(quote).verdict).toBe('quote_not_found');
});

test("a claim is held to the source's figure, and not to the quote's", () => {
  expect(quoting('a result of $4.2 million', 'The result was a profit of $4.2 million.')).toMatchObject({
    verdict: 'unsupported',
    quotes: [{ quote: SENTENCES[0] }],
  });
});

test('an ID that does not exist is named, and fails the claim', () => {
  expect(checkClaim({ claim: 'So.', cites: ['D1.1', 'D1.99'] }, citable)).toMatchObject({
    verdict: 'quote_not_found',
    reason: 'No sentence has the ID D1.99.',
  });
});

test('a heading that is cited for the sentence under it brings that sentence, and no other', () => {
  const claim = 'Northwind has never lost a large customer.';
  const documents = new Documents([sourceFromText('b.md', `# Customers\n\n${claim}`)]);
  const idsFor = (said: string) =>
    checkClaim({ claim: said, cites: ['D1.1'] }, { ...citable, documents }).quotes!.map(({ id }) => id);
  expect([idsFor(claim), idsFor('Prices are rising.')]).toEqual([['D1.1', 'D1.2'], ['D1.1']]);
});
