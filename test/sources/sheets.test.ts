import { read, refusal, relations, xlsx } from './documents';

const lastLine = async (csv) => (await read('a.csv', csv)).text.split('\n').at(-1);

test.each([
  ['a note above the header', 'Prepared by,Ann,Draft\nName,Sales,Cost\nA,5,6', 'Name: A | Sales: 5 | Cost: 6'],
  ['a note above a narrow header', 'Prepared by,Ann\nName,Sales\nA,5', 'Name: A | Sales: 5'],
  ['figures above the header', 'Rate,1.1\nName,Sales,Cost\nA,5,6', 'Name: A | Sales: 5 | Cost: 6'],
  [
    'merged years',
    ',2024,,2025,,\nName,H1,H2,H1,H2,Total\nA,1,2,3,4,10',
    'Name: A | 2024 H1: 1 | 2024 H2: 2 | 2025 H1: 3 | 2025 H2: 4 | Total: 10',
  ],
  [
    'centred groups',
    ',,Plan,,,Real,\n,X,Y,Z,X,Y,Z\nA,1,2,3,4,5,6',
    'A | Plan X: 1 | Plan Y: 2 | Plan Z: 3 | Real X: 4 | Real Y: 5 | Real Z: 6',
  ],
  ['a row of units', 'Name,Sales,Share\n,€m,%\nA,5,6', 'Name: A | Sales €m: 5 | Share %: 6'],
  ['dates as names', 'Item,31/12/2024,31/12/2023\nCash,5,6', 'Item: Cash | 31/12/2024: 5 | 31/12/2023: 6'],
  ['years with units', ',2024 €m,2023/2024\nCash,5,6', 'Cash | 2024 €m: 5 | 2023/2024: 6'],
  ['a row of dates', 'Item,A,B\nLoan,1,2\nDue,1/2/2030,1/2/2031\nFee,5,6', 'Item: Fee | A: 5 | B: 6'],
  ['numbered years', 'Year,1,2,3,4\nCash,5,6,9,9', 'Year: Cash | 1: 5 | 2: 6 | 3: 9 | 4: 9'],
  ['an amount that looks like a year', 'Item,Cost\nRent,2000\nTax,500', 'Item: Tax | Cost: 500'],
  ['remarks in place of figures', 'Name,Q1,Q2\nA,n/a,TBD\nB,1,2\nC,closed,sold\nD,5,6', 'Name: D | Q1: 5 | Q2: 6'],
  ['a second table with no gap', 'Name,Q1,Q2\nA,1,2\nSite,Rent,Area\nB,5,6', 'Site: B | Rent: 5 | Area: 6'],
  ['sections', 'Name,Q1,Q2\n\nAssets\nA,1,2\n\nDebts\nB,,6', 'Name: B | Q2: 6'],
  ['no header and an empty cell', 'A,1,2\nB,,6', 'B |  | 6'],
  ['names and values', 'Sales,5\nCost,4\nStaff,3\nAuditor,Smith\nSites,2', 'Sites | 2'],
  ['only words', 'Staff list\nName,Role,Site\nAnn,Chair,Oslo\n\nBo,Clerk,Rome', 'Name: Bo | Role: Clerk | Site: Rome'],
  ['tables side by side', 'Name,Fee,,Site,Rent\nA,1,,Oslo,7\nB,2,,,', 'Site: Oslo | Rent: 7'],
])('labels a CSV with %s', async (_, csv, expected) => expect(await lastLine(csv)).toBe(expected));

test.each([
  ['Name,Fee,Share\nB,5,1\nA,1,302,31', 'A | 1 | 302 | 31', /more cells than the header/],
  ['Name,Fee,Note\nB,5,\nA,1,302,', 'A | 1 | 302', /more cells than the header/],
  ['Name,Fee\nA,5\nMetric,Count\nStaff,40', 'Staff | 40', /header is unclear/],
  ['Item,2024,2025\nA,5,6\nAuditor,Smith,Jones\nFee,1,2', 'Fee | 1 | 2', /header is unclear/],
  ['Name,Q1,Q2\nA,5,6\n\nStaff,40', 'Staff | 40', /header is unclear/],
])('gives no label rather than a wrong one in %j', async (csv, expected, warning) => {
  const { text, warnings } = await read('a.csv', csv);
  expect([text.split('\n').at(-1), warnings]).toEqual([expected, [expect.stringMatching(warning)]]);
});

test('a large table is kept whole for queries, and only its ends are read', async () => {
  const line = (text) =>
    Array(30)
      .fill(0)
      .map((_, at) => text(at))
      .join();
  const csv = [line((at) => `Column ${at}`), ...Array(4000).fill(line((at) => at + 7))].join('\n');
  const { text, tables, ref } = await read('a.csv', csv);
  expect(tables?.[0]).toHaveLength(4001);
  expect(text).toContain('[Not shown: rows 22-3998. The whole table, of 4,000 rows and 30 columns,');
  expect(ref).toMatchObject({
    pages: 4,
    unread: [{ part: 'rows 22-3998', reason: expect.stringMatching(/^queried, not read/) }],
  });
  await expect(read('a.csv', '1,2,3,4\n'.repeat(500_001))).rejects.toMatchObject(refusal(/limit of 2,000,000 cells/));
});

describe('XLSX', () => {
  const cell = (value) =>
    typeof value === 'number'
      ? `<c><v>${value}</v></c>`
      : value.startsWith('<')
        ? value
        : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (cells, attributes = '') => `<row ${attributes}>${cells.map(cell).join('')}</row>`;
  const formula = (text, saved = '') => `<c><f>${text}</f>${saved}</c>`;

  test('joins merged headers, marks what is hidden, and keeps hidden rows out of queries', async () => {
    const sheet =
      '<cols><col min="3" max="3" hidden="1"/></cols>' +
      row(['Name', 2024, '']) +
      row(['', 'H1', 'H2']) +
      row(['A', 1, 2]) +
      row(['B', 3, 4], 'hidden="1"') +
      '<mergeCell ref="A1:A2"/><mergeCell ref="B1:C1"/>';
    const parts = {
      'xl/_rels/sheet0.xml.rels': relations([['comments', 'comments.xml']]),
      'xl/comments.xml':
        '<comments><author>Ann</author><comment ref="B3" authorId="0"><text><t>A guess</t></text></comment></comments>',
    };
    const { text, tables, ref } = await read('a.xlsx', xlsx({ S: sheet }, { parts }));
    expect(text.split('\n').slice(2)).toEqual([
      'Name: A | 2024 H1: 1 | [hidden column] 2024 H2: 2',
      '[hidden row] Name: B | 2024 H1: 3 | [hidden column] 2024 H2: 4',
      '',
      '[comment by Ann on B3 (A)] A guess',
    ]);
    expect(tables).toEqual([
      [
        ['Name', '2024 H1', '2024 H2'],
        ['A', 1, 2],
      ],
    ]);
    expect(ref.notice).toMatch(/1 hidden column.*1 comment.*1 hidden row/);
  });

  test('calculates formulas that have no value, and names those that it cannot', async () => {
    const sheets = {
      S:
        row([
          formula('B1*2', '<v>0</v>'),
          formula("SUM('T 2'!A:A)-MAX(1,2)"),
          formula('-2^2+ROUND(10.5%,2)'),
          formula('SUM(A1:B1*2)'),
          formula('IF(A2="X",1,0)'),
        ]) + row(['x', formula('C2'), formula('B2'), formula('WEBSERVICE(A2)', '<v>0</v>')]),
      'T 2': row([5]) + row([7]),
    };
    const { text, ref } = await read('a.xlsx', xlsx(sheets, { properties: '<calcPr fullCalcOnLoad="1"/>' }));
    expect(text.split('\n').slice(0, 2)).toEqual(['20 | 10 | 4.11', 'x']);
    expect(ref.unread).toMatchObject([{ part: 'sheet S' }]);
  });

  test('shows built-in formats, and leaves out struck and invisible cells', async () => {
    const styles =
      '<numFmts><numFmt numFmtId="164" formatCode=";;;"/><numFmt numFmtId="165" formatCode="[$-411]ggge&quot;年&quot;m&quot;月&quot;d&quot;日&quot;"/></numFmts>' +
      '<fonts><font/><font><strike/></font><font><color theme="0"/></font></fonts>' +
      '<cellXfs><xf numFmtId="44"/><xf numFmtId="57"/><xf numFmtId="165"/><xf numFmtId="164"/><xf fontId="1"/><xf fontId="2"/></cellXfs>';
    const cells = [-1200.456, 46112, 46112, 7, 8, 9].map((value, at) => `<c s="${at}"><v>${value}</v></c>`);
    const raised =
      '<c s="9" t="inlineStr"><is><r><t>12.5</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r></is></c>';
    const { text, ref } = await read('a.xlsx', xlsx({ S: row([...cells, raised]) }, { styles }));
    expect(text).toBe('(1,200.46) | 2026-03-31 | 2026-03-31 | 12.5^3');
    expect(ref.notice).toBe('2 hidden passages left out; 1 struck-out passage left out');
  });
});

test('a fenced CSV gives the same table, and a doubtful 84.000 is pointed out', async () => {
  const { sources, tables } = await read('a.csv', '```csv\nName,Fee\nA,84.000\n```\n');
  expect(tables).toEqual([
    [
      ['Name', 'Fee'],
      ['A', 84],
    ],
  ]);
  expect(sources[0].snapshot.tables?.[0].columns[1].note).toBe('84.000 was taken for 84');
});
