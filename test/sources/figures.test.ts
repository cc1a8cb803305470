import { missingFigures } from '../../domain/evidence/figures-v1';

test.each([
  ['It costs $10M', 'a price of $10 million'],
  ['It costs $10 million', 'Price: 10,000,000'],
  ['It costs USD 1.1bn', '1,100 million dollars'],
  ['Churn is 12%', 'churn of 12 percent'],
  ['3 clients left', 'three clients left'],
  ['25 clients left', 'Twenty-five clients left'],
  ['One risk is the lease', 'the lease is a risk'],
  ['It costs $1.2M', 'plus de 1 200 000$'],
  ['The rate is 1.5%', 'un taux de 1,5 %'],
  ['It costs €1,234.50', '1.234,50 €'],
  ['Up to 12%, from 10%', 'growth of 10-12%'],
  ['At least $3 million', '$3 to 5 million'],
  ['Margin fell 3%', 'margin: -3%'],
  ['Income was -3.2', 'income (3.2)'],
  ['In 2025 it grew', 'FY2025 growth'],
  ['B2B sales in Q2 rose', 'sales rose'],
  ['It has 12 sites', '12 sites, and 15 million users'],
  ['It takes 6 months', 'a 6-month plan'],
  ['Version 1.2.3 is out', 'we shipped 1.2.3'],
  ['By 2026, costs reach $5M', 'from 2026 costs are $5M'],
])('"%s" is borne out by "%s"', (claim, quote) => expect(missingFigures(claim, quote)).toEqual([]));

test.each([
  ['It grew 15%', 'it grew 1.5%', ['15%']],
  ['12 clients left', '112 clients left', ['12']],
  ['It costs $10B', 'it costs $10M', ['$10B']],
  ['It costs $10M', 'it costs €10M', ['$10M']],
  ['It grew 12%', 'it has 12 sites', ['12%']],
  ['The margin is -3%', 'the margin is 3%', ['-3%']],
  ['Five clients left, in 2024, in 2024', 'three clients left', ['Five', '2024']],
  ['It has 200 homes', 'il a 1 200 logements', ['200']],
  ['Version 1.2.3 is out', 'we shipped 1.2.4', ['1.2.3']],
])('"%s" is not borne out by "%s"', (claim, quote, missing) => expect(missingFigures(claim, quote)).toEqual(missing));
