import { checkFigures, figuresIn } from '../../domain/evidence/quantities/check';

const said = (...texts) => texts.map((text) => ({ text, context: 'report.txt' }));
const under = (context, ...texts) => texts.map((text) => ({ text, context }));
const looked = (text, context = '') => [{ text, context, computed: true }];

const ACCOUNTS = 'accounts.pdf\nStatement of operations\n(In thousands of dollars, except per share)\n2025 | 2024';
const revenue = under(`${ACCOUNTS}\nCost of sales | 31,400 | 30,100`, 'Net revenue | 48,200 | 51,900');
const sales = under(ACCOUNTS, 'Net revenue | 48,200 | 51,900', 'Cost of sales | 31,400 | 30,100');
const statement = (...rows) => under('(in millions) | 2025 | 2024', ...rows);
const HARBOURLINE =
  'Customer: Harbourline Foods | Annual recurring revenue: $1,302,000 | Share: 31% | Contract ends: 2027-09-30';
const PELLAM = 'Customer: Pellam Dairies | Annual recurring revenue: $546,000 | Share: 13% | Contract ends: 2029-03-31';
const harbourline = under(`customers.csv\nCustomers at 31 December 2026\n${PELLAM}`, HARBOURLINE);
const both = said(HARBOURLINE, PELLAM);
const years = (...rows) => under('Year | 2024 | 2025 | 2026', ...rows);
const growth = years('Annual recurring revenue | $2.3M | $3.1M | $4.2M');
const result = years('Operating result | -$0.9M | -$0.7M | -$0.4M');
const BERICHT = [
  'Der Umsatz lag 2025 bei 4,2 Mio. Euro.',
  'Das Unternehmen hat 12.400 Kunden.',
  'Die Schulden betragen 3 Milliarden Euro.',
];
const bericht = (index) =>
  under(['bericht.txt', ...BERICHT.filter((_, at) => at !== index)].join('\n'), BERICHT[index]);

// Each line: what is cited, claims that are true of it, and distortions. A calculation follows " :: ".
const CASES = {
  sign: [
    [
      said('Net income was ($4.2 million).'),
      ['It lost $4.2 million.', 'A $4.2M net loss.', 'Net income was -$4.2 million.'],
      ['Net income was $4.2 million.', 'It made $4.2 million.'],
    ],
    [said('($4.2 million)'), ['($4.2 million)'], ['$4.2 million']],
    [said('EBITDA ($4.2 million).'), ['EBITDA was negative $4.2 million.'], ['EBITDA was $4.2 million.']],
    [said('The result was -EUR 4.2.'), ['The result was −€4.2.'], ['The result was EUR 4.2.']],
    [said('Balance: -$ 1,200'), ['The balance is $(1,200).'], ['The balance is $1,200.']],
    [
      said('Its largest customer (31%) may leave, and revenue ($4.2 million) would suffer.'),
      ['One customer is 31% of $4.2 million.'],
      [],
    ],
    [
      said('It reported a net loss of $3 million.'),
      ['The result was -$3 million.', 'It burned $3 million.'],
      ['It made a profit of $3 million.', 'The result was $3 million.'],
    ],
    [
      said('Sales fell 7% in 2025.'),
      ['A 7% decline.', 'Growth was -7%.', 'Sales were down by 7%.'],
      ['Sales rose 7%.', 'Sales saw 7% growth.', 'Sales fell to 7%.'],
    ],
    [
      said('Revenue grew 35% in 2026, to $4.2 million.'),
      ['Revenue is $4.2M, up 35%.'],
      ['Revenue grew by $4.2 million.', 'Revenue changed by -35%.'],
    ],
    [
      statement('Operating costs | (1,234.2) | (950.2)'),
      ['Operating costs were $1.23 billion in 2025.'],
      ['Operating profit was $1,234.2 million.'],
    ],
    [
      statement('Net income (loss) | (12.4) | 3.1'),
      ['It lost $12.4 million in 2025.', 'Profit was $3.1 million in 2024.'],
      ['Net income was $12.4 million.', 'It had a loss of $3.1 million.'],
    ],
    [
      statement('Tax expense (benefit) | (12) | 30'),
      ['A tax benefit of $12 million.'],
      ['Tax expense was $12 million.'],
    ],
    [harbourline, ['If it leaves, revenue falls by 31%, a loss of $1.3 million.'], []],
    [
      said('営業利益は▲120百万円だった。'),
      ['The operating loss was ¥120 million.'],
      ['Operating profit was ¥120 million.'],
    ],
  ],
  scale: [
    [
      revenue,
      [
        'Net revenue was $48.2 million in 2025.',
        'Revenue was 48,200.',
        'Revenue was $48,200 thousand.',
        'Revenue was $48M.',
      ],
      [
        'Revenue was $48,200.',
        'Revenue was $48.2 billion.',
        'Revenue was 48.2 thousand.',
        'Revenue was €48.2 million.',
        'Revenue was 48,200%.',
      ],
    ],
    [under(ACCOUNTS, 'Earnings per share | 1.25 | 1.40'), ['It earned $1.25 a share.'], ['It earned $1,250 a share.']],
    [under(ACCOUNTS, 'Employees | 1,200 | 1,100'), ['It has 1,200 employees.'], []],
    [
      under('(Dollars in millions, shares in thousands)', 'Shares outstanding | 5,100 | 5,000'),
      ['It has 5.1 million shares.'],
      ['It has 5.1 billion shares.'],
    ],
    [
      said('The cap is $10 Million.'),
      ['The cap is $10M.', 'The cap is ten million dollars.'],
      ['The cap is $10.', 'The cap is $10bn.'],
    ],
    [
      under('The price is $9 million.\nIt sells to millions of people.', 'Fee | $500 | $600'),
      ['The fee is $500.'],
      ['The fee is $500 million.'],
    ],
    [
      said('Item: Sales | 2019 €m: 166 | 2018 €m: 178'),
      ['Sales were €166 million.'],
      ['Sales were €166.', 'Sales were $166 million.'],
    ],
    [under("Item | $'000 | $'000", 'Cash | 750 | 900'), ['Cash was $750,000.'], ['Cash was $750.']],
    [
      said('A settlement of $3 to 5 million, or 10-12%, is likely.'),
      ['It may cost between $3 million and $5 million, or 10% to 12%.'],
      ['It may cost $3.'],
    ],
  ],
  unit: [
    [
      said('It takes 24 months and costs $350,000 a year.'),
      ['It takes two years.', 'A 24-month job at $350k a year.'],
      ['It takes 24 weeks.', 'It costs $350,000 a month.', 'It costs £350,000.', 'It takes 24%.'],
    ],
    [said('It has 4.2 million users.'), ['There are 4,200,000 users.'], ['It has $4.2 million.']],
    [said('The margin rose 150 basis points.'), ['It rose 1.5 percentage points.'], ['It rose 150%.', 'It rose 1.5%.']],
    [
      said('The price is US$9 million, or 2.1 times revenue.'),
      ['It is $9m, or 2.1x revenue.'],
      ['It is C$9 million.', 'It is 2.1% of revenue.'],
    ],
  ],
  comparison: [
    [
      said('The board has approved $10 million.'),
      ['The deal must stay under $10 million.'],
      ['It approved over $10 million.'],
    ],
    [said('Fewer than 10 customers renew.'), ['Under ten renew.'], ['Ten customers could renew.']],
    [said('Availability was 99.93%.'), ['It was 99.9%.', 'It was nearly 100%.'], ['It was 100%.']],
    [
      said('Churn is < 5%.'),
      ['Churn is below 5%.', 'Churn is no more than 5%.'],
      ['Churn is > 5%.', 'Churn is 5%.', 'Churn is at least 5%.'],
    ],
    [
      said('Customers cut distance by up to 18%.'),
      ['Savings are at most 18%.', 'The best saving is 18%.'],
      ['Customers cut distance by 18%.', 'They save more than 18%.'],
    ],
    [
      harbourline,
      ['It is over 30%.', 'It is nearly a third of revenue.', 'It is about 30%.', 'It pays more than $1 million.'],
      ['It is under 30%.', 'It is more than 31%.', 'It is 30%.', 'It pays more than $1 thousand.', 'It is nearly 30%.'],
    ],
  ],
  words: [
    [said('A quarter of the staff left.'), ['25% left.', 'One in four left.'], ['A third of them left.', '35% left.']],
    [said('Without it, growth was 25%.'), ['It grew by a quarter.'], ['It grew by half.']],
    [
      said('Sales doubled.'),
      ['Sales rose 100%.', 'Sales are twice what they were.'],
      ['Sales tripled.', 'Sales halved.', 'Sales rose 200%.'],
    ],
    [said('It keeps 86 cents in each dollar.'), ['It keeps 86%.'], ['It keeps 94%.']],
    [
      said('Nine of them left, against four in 2025.'),
      ['9 customers left.', 'One risk is that nine left.'],
      ['Seven customers left.'],
    ],
    [
      said('It owes two hundred and fifty thousand dollars, and half a million euros.'),
      ['It owes $250,000 and €500,000.'],
      ['It owes $50,000.'],
    ],
    [
      said('A third party reports once a quarter.'),
      ['A third party reports in the second half of the year.'],
      ['33% report.', '25% report.'],
    ],
  ],
  rounding: [
    [
      said(PELLAM),
      ['It pays $550,000.', 'It pays $0.5 million.', 'It pays about $500,000.'],
      ['It pays $500,000.', 'It pays $1 million.', 'It pays $0.56 million.', 'It pays $546,500.'],
    ],
  ],
  languages: [
    [
      bericht(0),
      ['Revenue was €4.2 million in 2025.', 'Der Umsatz betrug 4,2 Millionen Euro.'],
      ['Revenue was €42 million.', 'Revenue was $4.2 million.'],
    ],
    [bericht(1), ['It has 12,400 customers.', 'Es hat 12.400 Kunden.'], ['It has 12.4 customers.', 'It has €12,400.']],
    [
      bericht(2),
      ['Debt is €3 billion.'],
      ['Die Schulden betragen 3 Millionen Euro.', 'Die Schulden betragen 3 Billionen Euro.', 'Debt is €4.2 million.'],
    ],
    [
      under('Bericht\nin TEUR | 2025 | 2024', 'Umsatz | 4.200 | 3.100'),
      ['Revenue was €4.2 million.', 'It grew 35% :: (4.200 - 3.100) / 3.100'],
      ['Revenue was €4,200.'],
    ],
    [
      said("Le chiffre d'affaires est de 1,5 Md€ pour 12 400 clients, soit 3,5 % du marché."),
      ['€1.5 billion from 12,400 clients, or 3.5%.'],
      ['€1.5 million.', 'It has 400 clients.'],
    ],
    [
      said('La deuda es de 2.500 millones de euros y las ventas de 3 mil millones.'),
      ['Debt is €2.5 billion, and sales 3 billion.'],
      ['Debt is €2.5 million.'],
    ],
    [
      said('公司收入为1.2亿元，增长百分之十五。'),
      ['Revenue was RMB 120 million, up 15%.'],
      ['Revenue was 1.2 billion yuan.', 'Revenue fell 15%.'],
    ],
    [under('单位：万元', '收入 | 4,820 | 5,190'), ['Revenue was CNY 48.2 million.'], ['Revenue was CNY 4,820.']],
    [
      said('売上高は３億２,０００万円で、約三割が海外です。'),
      ['Sales were ¥320 million, 30% abroad.'],
      ['Sales were ¥32 million.'],
    ],
    [said('取引先: 霧ヶ浜 | 売上高（千円）: 128400'), ['Sales were 128.4 million yen.'], ['Sales were ¥128,400.']],
    [
      said('Sales were ₹12.5 crore and costs Rs. 4,50,000.'),
      ['Sales were INR 125 million, and costs ₹4.5 lakh.'],
      ['Sales were ₹12.5 million.'],
    ],
  ],
  context: [
    [
      harbourline,
      ['In 2026 it paid $1,302,000.', 'Its contract ends on 30 September 2027.'],
      [
        'Harbourline pays $546,000.',
        'Its share is 13%.',
        'Its contract ends in 2028.',
        'It ends on 15 September 2027.',
      ],
    ],
    [
      revenue,
      ['Revenue fell from $51.9 million in 2024 to $48.2 million in FY25.'],
      ['Revenue was $31.4 million.', 'Revenue was $51.9 million in 2025.', 'In 2024 revenue was $48.2 million.'],
    ],
    [
      under('3M_2018_10K.pdf\nThree months ended June 30 | 2018', 'Sales | 8,390'),
      ["3M's 10-K gives Q2 sales of 8,390 for the three months [D1.4]."],
      ['Sales were 4M.'],
    ],
    [said('Line: Revenue | FY2024: 1950 | FY2025: 2010'), ['Revenue was $2,010 in 2025.'], ['Revenue was $2,024.']],
  ],
  calculations: [
    [
      revenue,
      [
        'Revenue fell 7.1% :: (48200 - 51900) / 51900',
        'Revenue fell by $3.7 million :: 51,900 - 48,200',
        'It fell $3.7M, or 7% :: (48.2 - 51.9) / 51.9 * 100 = -7.13%',
        'The mean was $50.05 million :: (48200 + 51900) / 2',
        'The change was -3,700 :: 48200 - 51900',
        'It is $4.0 million a month :: 48200 / 12',
      ],
      [
        'Revenue rose 7.1% :: (48200 - 51900) / 51900',
        'Revenue rose by $3.7 million :: 51900 - 48200',
        'The change was $3.7 million :: 48200 - 51900',
        'It fell by $3,700 :: 51900 - 48200',
        'It fell by $3.7 billion :: (51900 - 48200) * 1000',
        'It fell 713% :: (48200 - 51900) / 51900 * 100',
        'It fell 8% :: (48200 - 51900) / 51900 = -8%',
        'The margin is $16.8 million :: 48200 - 31400',
        'The mean is $33.4 million :: (48200 + 51900) / 3',
        'It is $48,188 thousand :: 48200 - 12',
        'It fell 7.1% :: 7.1',
        'It is 1,200 :: 12 * 100',
        'It fell 7.1%',
      ],
    ],
    [
      sales,
      ['Gross margin was 35% :: 1 - 31400 / 48200', 'Costs take 65 cents of every dollar :: 31400 / 48200'],
      ['Costs are 0.65% :: 31400 / 48200'],
    ],
    [
      both,
      [
        'The two pay $1.85 million :: $1,302,000 + $546,000',
        'Together they are 44% :: 31 + 13',
        'The rest is 56% :: 100% - 31% - 13%',
        'The gap is 18 points :: 0.31 - 0.13',
      ],
      ['They pay €1.85 million :: 1302000 + 546000', 'It is 1,302,013 :: 1302000 + 13'],
    ],
    [
      growth,
      ['It grew 35% a year :: (4.2 / 2.3) ^ (1/2) - 1', 'It nearly doubled :: 4.2 / 2.3'],
      ['It fell by $1.1M :: 4.2 - 3.1', 'It tripled :: 4.2 / 2.3'],
    ],
    [
      result,
      [
        'The loss narrowed by $0.5 million :: 0.9 - 0.4',
        'It lost $2 million in all :: 0.9 + 0.7 + 0.4',
        'The result rose by $0.5M :: -0.4 - (-0.9)',
      ],
      ['It earned $2 million in all :: 0.9 + 0.7 + 0.4', 'The loss grew by $0.5 million :: 0.9 - 0.4'],
    ],
    [
      said('The price is $9.0 million.', 'Fees will take about $300,000.'),
      ['It costs $9.3 million :: 9.0 million + 300,000', 'It costs $9.3M :: 9 + 0.3'],
      ['It costs $309 million :: 9 + 300', 'It costs 309 :: 9 + 300'],
    ],
    [said('It owes $5 million and €3 million.'), [], ['It owes $8 million :: 5 + 3']],
    [
      said('If one in ten of 410 companies paid $40,000 a year, it would help.'),
      ['That is $1.64 million :: 410 companies x 10% x $40,000'],
      ['That is $3.28 million :: 410 * 20% * 40000'],
    ],
    [
      looked('share: 0.8604651 | total: 3612000'),
      ['They are 86% of $3.6 million.'],
      ['They are 94%.', 'The total is $3.6 billion.'],
    ],
  ],
  'tables as they are read': [
    [
      said('(In millions): Sales | 2019: $1,111 | 2018: 839 | % change: 32'),
      ['Sales rose $272 million, or 32% :: 1111 - 839'],
      ['Sales rose 272% :: 1111 - 839', 'Sales were $839.'],
    ],
    [
      under('(in millions)\n2015 | 2016 | 2017\nTotal | 1,200 | 1,300 | 1,400', 'International (1) | (221) (331) 199'),
      ['It lost $331 million in 2016.'],
      ['It made $331 million.', 'It lost $221 million in 2016.', 'It made $1 million.'],
    ],
    [
      under('(in thousands)', 'Revenue | 4,483 | 3,444', 'Employees | 20 | 18'),
      ['The ratio is 1.3 :: 4483 / 3444', 'That is $224,150 a head :: 4483 / 20'],
      ['The ratio is 1,302 :: 4483 / 3444', 'It has 20,000 employees.'],
    ],
    [said('Water (tonnes) | 1,280 | 970'), ['It used 1,280 tonnes.'], ['It used 1,280,000.', 'It used 1,280 kg.']],
    [
      said('Quarter: Revenue | July 27, 2019: $13,428 | April 27, 2019: $12,958'),
      ['It rose by $470 :: 13428 - 12958'],
      ['It fell by $470 :: 13428 - 12958'],
    ],
    [looked('Harbourline 5: 0.31 | sales_millions: 48.2'), ['Sales were $48.2 million.'], ['There are 5.']],
  ],
  'comparisons in time': [
    [
      years('Inflation | 2.0% | 2.0% | 3.5%'),
      ['It averaged 2.5% :: (2.0  +  2.0  +  3.5) / (2026 - 2024 + 1)'],
      ['It averaged 200% :: (2.0% + 2.0%) / 2'],
    ],
    [said('Sales | 2019 RMB’Million: 1,421'), ['Sales were RMB 1.4 billion.'], ['Sales were RMB 1,421.']],
    [
      revenue,
      [
        '2024 was $3.7 million higher than 2025 :: 51900 - 48200',
        'Revenue was $3.7 million lower than in 2024 :: 51900 - 48200',
        'It fell 7% :: 51900 - 48200 = 3700; 3700 / 51900 = 0.071',
      ],
      ['2025 was $3.7 million higher than 2024 :: 51900 - 48200', 'It fell 7.7% :: 51900 - 48200 = 4000; 4000 / 51900'],
    ],
    [
      said('Cash went from $5 million to $8 million.'),
      ['Cash rose by $3 million :: 8 - 5'],
      ['Cash fell by $3 million :: 8 - 5'],
    ],
    [said('The rate was 18.5%, which is lower than 21.2% last year.'), ["Last year's rate was 21.2%."], []],
    [
      said('Sales increased 27% and 31% in 2016 and 2017.'),
      ['Sales rose 31% in 2017.', 'Sales rose 27% from 2015.'],
      ['Sales fell 31%.', 'Sales rose 27% in 2015.'],
    ],
  ],
  'needless calculations': [
    [revenue, [], ['The average was $48.2 million :: (48200 + 51900) / 2']],
    [
      harbourline,
      ['n/a', '31%', '0', 'D9.3', '2027-09-30', '1 + 1', '1302000 / 4200000', 'see the table (row 1)'].map(
        (junk) => `It is 31% of revenue. :: ${junk}`,
      ),
      [],
    ],
    [growth, ['It went from $3.1M to $4.2M :: 4.2 - 3.1', 'It is $4.2M :: 4.2 / 3.1'], []],
    [both, [], ['Its share is 31% :: 546000 / 1302000']],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  const each = (column) => cases.flatMap((one) => one[column].map((line) => [line, one[0]]));
  const check = (line, cited) => checkFigures(line.split(' :: ')[0], cited, line.split(' :: ')[1] ?? '');

  test.each(each(1))('accepts %s', (line, cited) => expect(check(line, cited)).not.toHaveProperty('reason'));
  test.each(each(2))('refuses %s', (line, cited) => expect(check(line, cited).ok).toBe(false));
});

test('finds the figures of a sentence that need a receipt', () => {
  const text =
    'For three reasons, by 30 April 2027 (Q2, clause 4.2) pay -$9.0 million [D1.4], a third of it within 14 months.';
  expect(figuresIn(text).map((figure) => figure.text)).toEqual(['-$9.0 million', 'a third', '14 months']);
  for (const figure of figuresIn(text)) expect(text.slice(figure.start, figure.end)).toBe(figure.text);
});

test('gives the working, and names the figure that failed and why', () => {
  expect(checkFigures('Revenue fell 7.1%.', revenue, '(48,200 - 51,900) / 51,900 = -7%')).toEqual({
    ok: true,
    working: '(48,200 - 51,900) / 51,900 = -7.13%',
  });
  expect(checkFigures('Revenue was $48,200.', revenue, '').reason).toBe(
    `"$48,200" is on the wrong scale: the source has "48,200" for 2025 (48,200,000 in its caption's scale).`,
  );
  expect(checkFigures('Profit was $16.8M.', revenue, '48200 - 31400').reason).toBe(
    '"$16.8M" is not in the cited text, and the calculation uses 31400, which is not in the cited text.',
  );
});

test('refuses a claim that is over a limit', () => {
  expect(checkFigures('word '.repeat(1000), revenue, '').reason).toMatch(/over 4000 characters/);
  expect(checkFigures('48,200; '.repeat(41), revenue, '').reason).toMatch(/over 40 figures/);
});

test('takes no list marker or name for a figure', () => {
  expect(figuresIn('Do two things in FY26: (1) get SOC 2, and (2) file the 10-K for Q3.')).toEqual([]);
});
