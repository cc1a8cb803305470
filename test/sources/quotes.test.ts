import fc from 'fast-check';
import { checkQuote } from '../../sources/citing/v1/check';
import { sourceFromText, sourceOf } from '../../sources/snapshot';

const check = (text, quote) => checkQuote({ claim: '', source: 'a.txt', quote }, [sourceFromText('a.txt', text)], []);

test.each([
  ['case', 'Revenue Grew Last Year.', 'REVENUE grew last year'],
  ['quote marks', 'It is the “best” of Acme’s years.', `the "best" of Acme's years`],
  ['ligatures', 'The ﬁnal oﬀer stands firm.', 'the final offer stands'],
  ['hyphenation', 'The acqui-\nsition is well-\nfunded today.', 'the acquisition is well-funded'],
  ['a hyphenated "no"', 'They gave no-\ntice in March.', 'they gave notice in March'],
  ['soft hyphens', 'The acqui\u00adsition is funded.', 'the acquisition is funded'],
  ['Markdown', 'Churn is **very _high_** in [the north](https://x.test/a).', 'churn is very high in the north'],
  ['a block quote', '> Churn rose by\n> 5% in May.', 'Churn rose by 5% in May'],
  ['decomposed accents', 'La séance est levée à 16h05.', 'La séance est levée'.normalize('NFD')],
  ['accents set beside their letters', 'The Ageˆncia de Aviac¸a˜o agreed.', 'the Agência de Aviação agreed'],
  ['kinds of minus', 'The margin was −3% in May.', 'the margin was -3% in May'],
  ['kinds of dash', 'It grew 3–5% a year.', 'it grew 3-5% a year'],
  ['a fair ellipsis', 'The lease, signed in Lisbon, ends in March.', 'The lease ... ends in March'],
  ['ellipses at the ends', 'Sadly the lease ends in March too.', '…the lease ends in March…'],
  ['a negation that is kept', 'We do not expect growth.', 'do not expect growth'],
  ['a negation in another clause', 'It is not cheap but the team is strong.', 'the team is strong'],
  ['a "No" in the row above', 'Renewed: No\nrevenue grew by half', 'revenue grew by half'],
  ['a second, fair occurrence', 'Not ready for sale. Later it was ready for sale.', 'ready for sale'],
  ['a footnote number left out', 'The market shrank.^12 Prices fell.', 'The market shrank. Prices fell'],
  ['a row by its values', 'Client: Acme Ltd | 2024: 1,200 | 2025: 900', 'Acme Ltd 1,200 900'],
  ['a labelled figure', 'Revenue: $10M', 'Revenue: $10M'],
  ['Chinese', '公司去年的收入增长了百分之十。', '去年的收入增长了'],
])('forgives %s', (_, text, quote) => {
  expect(check(text, quote).result).toBe('found');
});

test.each([
  ['a moved point', 'Sales grew 1.5% last year.', 'sales grew 15% last year'],
  ['a comma for a point', 'We sold 1.500 tonnes then.', 'we sold 1,500 tonnes'],
  ['a leading point', 'Rates rose .5 points then.', 'rates rose 5 points'],
  ['a start inside a number', 'We lost 112 clients last year.', '12 clients last year'],
  ['a start after a point', 'We lost 1.5 million in the year.', '5 million in the year'],
  ['a stop inside a number', 'The price was set at 1,500.', 'the price was set at 1'],
  ['a stop inside spaced thousands', 'Le coût est de 1 200 000 $.', 'le coût est de 1 200'],
  ['a start inside spaced thousands', 'Il y a 1 200 logements à vendre.', '200 logements à vendre'],
  ['a stop before the scale', 'The price is $10 million.', 'the price is $10'],
  ['a stop before a suffix', 'The price is $10M.', 'the price is $10'],
  ['a stop before a percent sign', 'The churn rate is 12%.', 'the churn rate is 12'],
  ['a stop inside a range', 'It will take 3-5 years.', 'it will take 3'],
  ['a start inside a number word', 'We have twenty-five large clients.', 'five large clients'],
  ['a dropped minus', 'The margin was -3% in May.', 'the margin was 3% in May'],
  ['a start after a minus', 'It was -$3M in the last year.', '$3M in the last year'],
  ['a dropped trailing minus', 'Balance: 3.25- | Note: late', 'Balance: 3.25 | Note: late'],
  ['a stop before a trailing minus', 'Balance: 3.25- | Note: late', 'Balance: 3.25'],
  ['dropped brackets', 'Net income was (3.2) in May.', 'net income was 3.2 in May'],
  ['a turned comparison', 'The churn is <5% a year.', 'the churn is >5% a year'],
  ['another currency', 'The price is €10 a seat.', 'the price is $10 a seat'],
  ['figures run together', 'Rooms 1 5 are empty now.', 'rooms 15 are empty now'],
  ['a flattened exponent', 'We hold 10² units in stock.', 'we hold 102 units in stock'],
  ['a dropped exponent', 'We hold 10^6 units in stock.', 'we hold 10 units in stock'],
  ['a figure swapped by an ellipsis', 'Revenue was $10M and costs were $5M.', 'Revenue was … $5M'],
  ['a dropped negation', 'The deal is not safe for us.', 'the deal is safe for us'],
  ['an added negation', 'The deal is safe for us.', 'the deal is not safe for us'],
  ['a negation under an ellipsis', 'The deal is not safe for us.', 'the deal is [...] safe for us'],
  ['a contraction under an ellipsis', 'The deal really isn’t safe for us.', 'the deal really ... safe for us'],
  ['a prefix under an ellipsis', 'The deal is unsafe for all of us.', 'the deal is ... safe for all of us'],
  ['a start after "not"', 'It is **not**\nready for production use.', 'ready for production use'],
  ['a start after "No"', 'No customers have left us.', 'customers have left us'],
  ['a start after "No" and a line break', 'There are no\nEuropean customers at risk.', 'European customers at risk'],
  ['a start after "un"', 'It is unprofitable in every region.', 'profitable in every region'],
  ['a start after "non-"', 'This is a non-binding offer to buy.', 'binding offer to buy'],
  ['a start soon after a negation', 'There is no evidence that the product is unsafe.', 'the product is unsafe'],
  ['a stop before "not"', 'The auditors did not agree.', 'the auditors did'],
  ['a stop inside "can’t"', 'The whole team can’t move.', 'the whole team can'],
  ['a stop before "-free"', 'The plan is full of risk-free assets.', 'the plan is full of risk'],
  ['a negation run into a word', 'The firm is not able to pay.', 'the firm is notable to pay'],
  ['a French negation', 'Le projet n’est pas conforme au règlement.', 'conforme au règlement'],
  ['a negated column', 'Client: Acme Ltd | Not paid: 1,200', 'Acme Ltd 1,200'],
  ['pieces out of order', 'Costs fell sharply. Later sales rose.', 'sales rose ... costs fell'],
  ['pieces far apart', `Costs fell ${'word '.repeat(200)} very sharply.`, 'costs fell ... very sharply'],
  ['an empty quote', 'Some text is here.', ' '],
  ['punctuation alone', 'Some text … is here.', '…'],
  ['a trivial quote', 'All of the company is here.', 'the company'],
])('refuses %s', (_, text, quote) => {
  expect(check(text, quote)).toMatchObject({ result: 'quote_not_found', span: null });
});

test('points at the words in the snapshot, and lists the figures that they lack', () => {
  const text = 'Intro.\nThe ﬁrm grew 12% in May.';
  const source = sourceOf('a.pdf', {
    text,
    marks: [
      { label: 'p. 1', start: 0 },
      { label: 'p. 2', start: 7 },
    ],
  });
  const evidence = { claim: 'It grew 12 percent to $4M', source: 'a.pdf', quote: 'the firm grew 12%' };
  const { span, missing_figures } = checkQuote(evidence, [source], []);
  expect([span!.location, text.slice(span!.start, span!.end)]).toEqual(['p. 2', 'The ﬁrm grew 12%']);
  expect(missing_figures).toEqual(['$4M']);
});

describe('the source that a citation names', () => {
  const quote = 'the lease ends in March';
  const sources = [
    ...['Report (final).pdf', '2024/plan.md', '2025/plan.md', 'costs.csv', 'costs.xlsx', 'a "b".txt'].map((name) =>
      sourceFromText(name, quote),
    ),
    sourceFromText('other.txt', 'Nothing of the kind.'),
    sourceOf('terms', { text: quote, marks: [] }, { url: 'https://docs.example.com/terms' }),
  ];
  const cite = (source) => {
    const { result, span } = checkQuote({ claim: '', source, quote }, sources, ['docs.example.com']);
    return span?.source ?? result;
  };

  test.each([
    ['report (FINAL).PDF', 'Report (final).pdf'],
    ['C:\\deals\\Report (final).pdf, p. 4', 'Report (final).pdf'],
    ['[Report (final).pdf (page 4)]', 'Report (final).pdf'],
    ['Report (final)', 'Report (final).pdf'],
    ['2025/plan.md#risks', '2025/plan.md'],
    ["a 'b'.txt", 'a "b".txt'],
    ['https://docs.example.com/terms/#top', 'terms'],
    ['plan.md', 'unknown_source'],
    ['2023/plan.md', 'unknown_source'],
    ['costs', 'unknown_source'],
    ['costs.pdf', 'unknown_source'],
    ['', 'unknown_source'],
    ['https://docs.example.com/costs.csv', 'unknown_source'],
    ['https://elsewhere.example/costs.csv', 'not_allowed'],
    ['https://docs.example.com@elsewhere.example/terms', 'not_allowed'],
    ['other.txt', 'quote_not_found'],
  ])('%s gives %s', (cited, expected) => expect(cite(cited)).toBe(expected));
});

test('finds any run of words under any wrapping, and never with another figure', () => {
  const words = fc.array(fc.constantFrom('lease', 'margin', 'Lisbon', 'coût', 'rose'), { minLength: 3, maxLength: 9 });
  const property = fc.property(
    words,
    words,
    fc.nat(9999),
    fc.nat(9999),
    fc.constantFrom(' ', '\n', ' \n\n'),
    (a, b, x, y, gap) => {
      const text = [...a, x, ...b].join(gap);
      expect(check(text, [...a, x, ...b].join(' ')).result).toBe('found');
      expect(check(text, [...a, y, ...b].join(' ')).result === 'found').toBe(x === y);
    },
  );
  fc.assert(property, { seed: 1 });
});
