import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Library } from '../../sources/library';
import { readUploads } from '../../sources/loading/load';
import { sourceFromText } from '../../sources/snapshot';
import { nameTables } from '../../sources/tables/catalogue';
import { QUERY_LIMITS, runQuery } from '../../sources/tables/query';
import { sha256 } from '../../disk/sha256';

const sales = sourceFromText(
  'Sales by customer.csv',
  'Sales 2025\n\nCustomer,Revenue (EUR),Group,Signed\nAcme,"€1,200",A,31/01/2025\nacme,(200),B,01/02/2025\n' +
    'Birch,3k,B,n/a\nTotal,"4,000",,\n\nSource: ledger\n',
);
const library = new Library([sales]);
const column = (...cells) => {
  const text = `Name\tValue\tKind\n${cells.map((cell) => `x\t${cell}\ty`).join('\n')}`;
  return sourceFromText('a.tsv', text).snapshot.tables?.[0].rows.map((row) => row[1]);
};

test('reads numbers and dates as people type them', () => {
  expect(column('$1,200.50', '(300)', '−4', '5-', '1.2M', '12%', '$ (7)', "1'000", '-', 'TBD', '12.5^3')).toEqual([
    1200.5,
    -300,
    -4,
    -5,
    1.2e6,
    0.12,
    -7,
    1000,
    null,
    null,
    12.5,
  ]);
  expect(column('1.302', '12,5 €', '1 200,75', '2 Mio. EUR')).toEqual([1302, 12.5, 1200.75, 2e6]);
  expect(column('1,302', '0.5')).toEqual([1302, 0.5]);
  expect(column('00123', '456')).toEqual(['00123', '456']);
  expect(column('1001', '1002', '1002A')).toEqual([1001, 1002, '1002A']);
  expect(column('3/4/2025', '3/14/2025', '5 May 2025')).toEqual(['2025-03-04', '2025-03-14', '2025-05-05']);
  expect(column('3/4/2025', '3/5/2025')).toEqual(['3/4/2025', '3/5/2025']);
});

test('describes and queries a table, without its title, total and footnote', async () => {
  expect(await library.describeTables()).toBe(
    [
      'sales_by_customer: 3 rows, from Sales by customer.csv ("Sales 2025"). Rows of totals are left out (1).',
      "  customer (text): 'Acme', 'acme', 'Birch'",
      '  revenue_eur (number; in €): -200 to 3000',
      `  "group" (text): 'A', 'B'`,
      "  signed (date): '2025-01-31' to '2025-02-01'",
    ].join('\n'),
  );
  const share = `SELECT sum(revenue_eur) / (SELECT sum(revenue_eur) FROM sales_by_customer) AS share, count(*) OVER () n
    FROM Sales_By_Customer WHERE customer = 'ACME' OR customer LIKE ';'; -- done`;
  expect(await library.query(share)).toEqual({ columns: ['share', 'n'], rows: [[0.25, 1]], truncated: false });
});

test('keeps the tables of Markdown and HTML', async () => {
  const files = Object.entries({
    'fees.md': '# Fees\n\n| Client | Fee |\n| --- | --: |\n| Acme | **5** |\n',
    'fees.html': '<table><tr><th>Client<th>Fee<tr><td>Acme<td>5</table>',
  }).map(([name, text]) => ({ name, bytes: Buffer.from(text) }));
  const tables = nameTables(await readUploads(files, { onWarning: () => {} }));
  expect(tables.map(({ name, rows }) => [name, rows])).toEqual([
    ['fees', [['Acme', 5]]],
    ['fees_2', [['Acme', 5]]],
  ]);
});

test('a snapshot with no table hashes as it always did', async () => {
  const plain = sourceFromText('a.txt', 'Words.');
  expect(plain.snapshot).toEqual({ hash: sha256('["Words.",[]]'), text: 'Words.', marks: [] });
  expect(await new Library([plain]).describeTables()).toBe('');
});

test('a query cannot write, attach or reach a file, and an error says how to mend it', async () => {
  const file = join(mkdtempSync(join(tmpdir(), 'moot-query-')), 'out');
  for (const [sql, error] of [
    [`ATTACH '${file}' AS other`, /Only a SELECT/],
    [`SELECT 1; ATTACH '${file}' AS other`, /one SELECT/],
    ['WITH a AS (SELECT 1) DELETE FROM sales_by_customer', /Only a SELECT/],
    [`SELECT "WriteFile"('${file}', 'x')`, /no such function/],
    [`SELECT name FROM fsdir('${file}')`, /no such table/],
    ['SELECT revenue FROM sales_by_customer', /no such column.*sales_by_customer\(customer, revenue_eur, "group"/],
  ] as const) {
    expect(await library.query(sql)).toEqual({ error: expect.stringMatching(error) });
  }
  expect(existsSync(file)).toBe(false);
});

test('limits rows, time and memory', async () => {
  const run = (sql, limits = {}) => runQuery(nameTables([sales]), sql, { ...QUERY_LIMITS, ...limits });
  const endless = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';
  expect(await run(`${endless} SELECT i FROM n`, { rows: 2 })).toMatchObject({ rows: [[1], [2]], truncated: true });
  expect(await run(`${endless} SELECT max(i) FROM n`, { seconds: 0.2 })).toEqual({
    error: expect.stringContaining('stopped after 0.2 s'),
  });
  const doubling = "WITH RECURSIVE n(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM n) SELECT max(length(s)) FROM n";
  expect(await run(doubling, { megabytes: 20 })).toEqual({ error: expect.stringContaining('over 20 MB') });
});

test('a name is one name, however its accent was saved', async () => {
  const cafes = new Library([sourceFromText('a.csv', 'Name,Fee\nCaf\u00e9,1\nCafe\u0301,2\n')]);
  for (const name of ['Caf\u00e9', 'Cafe\u0301'])
    expect(await cafes.query(`SELECT sum(fee) FROM a WHERE name = '${name}'`)).toMatchObject({ rows: [[3]] });
});
