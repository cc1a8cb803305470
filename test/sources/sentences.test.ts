import fc from 'fast-check';
import { sentencesOf } from '../../sources/sentences';
import { sourceOf } from '../../sources/snapshot';

function cut(text, marks: { label: string; start: number }[] = []) {
  const sentences = sentencesOf(sourceOf('a', { text, marks }).snapshot);
  return [...sentences].map((_, index) => sentences.text(index));
}

test.each([
  [['Northwind Inc. Chairman J. R. Smith met Dr. Lee.', 'It was sold to Acme Inc.', 'The price was $4.2 million.']],
  [['See Invoice No. 4 (Fig. 2), e.g. Table 3.', 'The answer was no.', 'Revenue in the U.S. Midwest fell.']],
  [['4.2. Termination is by notice.', '"Why?" he asked.', 'See https://a.example/?Q=1 for more.']],
  [['Der Umsatz stieg z. B. am 3. Mai um ca. 4,2 Mio. Euro gem. Abs. 2 Nr. 5.', 'Die Miete bleibt.']],
  [['M. Dupont, cf. Art. 4, a signé.', 'Il a dit « non. »', 'Nous partons.']],
  [['It ends in May.[^1]', '**It may be renewed.**', 'Nobody asked.^2', 'So it lapsed.']],
])('cuts %j', (sentences) => expect(cut(sentences.join(' '))).toEqual(sentences));

test('cuts Chinese and Japanese', () => {
  const sentences = ['租约五月到期。', '收入为4.2亿元！', '彼は「終わりだ。」と言った。', '次です。'];
  expect(cut(sentences.join(''))).toEqual(sentences);
});

test('joins wrapped lines, and keeps headings, items and rows apart', () => {
  const text = [
    'Terms of the lease',
    'The tenant, which since the merger has been known as Northwind',
    'Logistics, must give notice in writing within no more than thirty',
    '(30) days. It must also:',
    '(a) pay the rent; and',
    '(b) keep the roof',
    'in repair.',
    '- no pets',
    '- no signs',
    'Rent | 5. Paid | 6',
    '|---|---|',
    'Fee | 7 | 8',
    'Audited: no',
    'Insured: yes',
  ].join('\n');
  expect(cut(text)).toEqual([
    'Terms of the lease',
    'The tenant, which since the merger has been known as Northwind Logistics, must give notice in writing within no more than thirty (30) days.',
    'It must also:',
    '(a) pay the rent; and',
    '(b) keep the roof in repair.',
    ...['- no pets', '- no signs', 'Rent | 5. Paid | 6', 'Fee | 7 | 8', 'Audited: no', 'Insured: yes'],
  ]);
});

test.each([
  ['raw CSV', ['name,fee', 'acme,5', 'bolt and sons,6']],
  ['code', ['import os', 'def run(a):', 'return a', 'x = run(1)']],
])('takes each line of %s as one', (_, lines) => expect(cut(lines.join('\n'))).toEqual(lines));

test('follows a sentence over the end of a page, and locates it where it begins', () => {
  const text = 'It is signed. The seller is not\n\nliable for tax. It ends.';
  const marks = [
    { label: 'p. 1', start: 0 },
    { label: 'p. 2', start: text.indexOf('liable') },
  ];
  expect(cut(text, marks)[1]).toBe('The seller is not liable for tax.');
  expect([...sentencesOf({ text, marks })].map(({ location }) => location)).toEqual(['p. 1', 'p. 1', 'p. 2']);
});

test('cuts a paragraph of any length in the same places', () => {
  const sentences = Array.from({ length: 3000 }, (_, at) => `Dr. Lee paid Acme Inc. ${at} dollars for No. ${at}.`);
  expect(cut(sentences.join(' '))).toEqual(sentences);
});

test('loses no word, and caps a runaway sentence', () => {
  const piece = fc.constantFrom('Word ', 'word', '. ', '。', '\n', '\n\n', '😀', 'Inc. ', '1. ', 'x'.repeat(700), ' ');
  const property = fc.property(fc.array(piece, { maxLength: 100, size: 'max' }), (pieces) => {
    const sentences = cut(pieces.join(''));
    expect(sentences.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''));
    expect(sentences.filter((text) => !text || text.length > 1000 || /\p{Cs}/u.test(text))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
