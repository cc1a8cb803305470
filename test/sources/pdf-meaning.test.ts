import { readUploads } from '../../sources/loading/load';
import { pdf, read } from './documents';

const textOf = async (draw) => (await read('a.pdf', await pdf(draw))).text;

/** A page from its operators, with the fonts F (Helvetica) and J and V (Japanese, across and down, not embedded). */
function raw(content, { page = '', objects = [] as string[], catalog = '' } = {}) {
  const japanese = (way) =>
    `<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/UniJIS-UCS2-${way}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0` +
    '/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]>>';
  const all = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R${page}/Resources<</Properties<</L 5 0 R>>` +
      `/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/J${japanese('H')}/V${japanese('V')}>>>>>>`,
    `<</Length ${content.length}>>stream\n${content}\nendstream`,
    ...objects,
  ];
  return `%PDF-1.7\n${all.map((body, at) => `${at + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer<</Root 1 0 R>>`;
}
const line = (text, y = 700, x = 72) => `BT /F 12 Tf ${x} ${y} Td (${text}) Tj ET\n`;

describe('what a person cannot see is left out, and reported', () => {
  const secret = line('All debts are paid.', 600);
  test.each([
    ['white', `1 g ${secret}`],
    ['nearly white', `0.97 g ${secret}`],
    ['invisible', `3 Tr ${secret}`],
    ['tiny', secret.replace('12 Tf', '1 Tf')],
    ['off the page', secret.replace('72', '900')],
    ['the colour of its ground', `0 0 1 rg 60 590 200 30 re f ${secret}`],
    ['blacked out', `${secret} 60 590 200 30 re f`],
    ['clipped', `0 0 9 9 re W n ${secret}`],
    ['white, on top of other text', `1 g ${line('All debts are paid.')}`],
    ['in a layer that is off', `/OC /L BDC ${secret} EMC`],
  ])('%s', async (_, content) => {
    const layer = { objects: ['<</Type/OCG/Name(L)>>'], catalog: '/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>' };
    const { text, ref } = await read('a.pdf', raw(line('The bank is owed 6 million.') + content, layer));
    expect([text, ref.unread?.[0]?.part]).toEqual(['The bank is owed 6 million.', 'hidden text on page 1']);
  });

  test('a figure that was painted over and typed again', async () => {
    const content = `${line('Price: 12 million')} 1 g 104 695 16 16 re f 0 g ${line('15', 700, 105)}`;
    expect((await read('a.pdf', raw(content))).text).toBe('Price: 15 million');
  });

  test('but not white on blue, grey, or highlighted text', async () => {
    const bytes = await pdf((d) => {
      d.rect(60, 60, 300, 30).fill('navy').fillColor('white').text('One', 72, 72);
      d.fillColor('#bbb').text('Two', 72, 100).fillColor('black').text('Three', 72, 115);
      d.rect(60, 112, 300, 16).fillOpacity(0.3).fill('yellow').highlight(72, 100, 40, 12);
    });
    const { text, warnings } = await read('a.pdf', bytes);
    expect([text.split(/\s+/), warnings]).toEqual([['One', 'Two', 'Three'], []]);
  });
});

test('marks what a line or an annotation strikes out, but not what is underlined', async () => {
  const text = await textOf((d) => {
    d.text('The price is $1215 million.', 72, 72);
    const from = 72 + d.widthOfString('The price is $');
    d.moveTo(from, 77)
      .lineTo(from + d.widthOfString('12'), 77)
      .stroke();
    d.text('Returns are free. Prices are fixed.', 72, 86).strike(72, 85, 200, 12);
    d.text('Tax is extra.', 72, 100, { underline: true });
  });
  expect(text.split('\n')).toEqual([
    'The price is $[struck out: 12]15 million.',
    '[struck out: Returns are free.] [struck out: Prices are fixed.]',
    'Tax is extra.',
  ]);
});

test('keeps comments as comments, and what was filled into a form', async () => {
  const objects = [
    '<</Subtype/Highlight/Rect[70 695 130 712]/QuadPoints[70 712 130 712 70 695 130 695]/T(Counsel)/Contents(Untrue. We were sued.)>>',
    '<</Subtype/Widget/FT/Tx/T(debt)/V(4,200)/Rect[110 675 200 693]>>',
    '<</Subtype/Widget/FT/Btn/T(audited)/V/Off/AS/Off/Rect[56 658 68 670]>>',
  ];
  const parts = { objects, page: '/Annots[5 0 R 6 0 R 7 0 R]', catalog: '/AcroForm<</Fields[6 0 R 7 0 R]>>' };
  const { text } = await read(
    'a.pdf',
    raw(line('No lawsuit is open.') + line('Debt:', 680) + line('Audited', 660), parts),
  );
  expect(text.split(/\n+/)).toEqual([
    'No lawsuit is open.',
    'Debt: 4,200',
    '☐ Audited',
    '[comment by Counsel on "No lawsuit": Untrue.] [comment by Counsel on "No lawsuit": We were sued.]',
  ]);
});

test.each(['J', 'V'])('reads Japanese in a font that the file does not carry (%s)', async (font) => {
  const hex = Buffer.from('契約は三月に終了する。', 'utf16le').swap16().toString('hex');
  expect((await read('a.pdf', raw(`BT /${font} 12 Tf 72 700 Td <${hex}> Tj ET`))).text).toBe('契約は三月に終了する。');
});

test('a note mark of full size does not join its figure', async () => {
  const content = 'BT /F 12 Tf 72 700 Td (Cover was 12.5) Tj 4 Ts (3) Tj 0 Ts ( in May.) Tj ET';
  expect((await read('a.pdf', raw(content))).text).toBe('Cover was 12.5^3 in May.');
});

test('reads columns that are drawn across one after the other', async () => {
  const columns = ['north', 'south', 'east'].map((name) => [1, 2, 3, 4].map(() => `and the ${name} depot went on`));
  const text = await textOf((d) =>
    [0, 1, 2, 3].forEach((y) => columns.forEach((lines, x) => d.text(lines[y], 40 + x * 175, 72 + y * 14))),
  );
  expect(text.split('\n')).toEqual(columns.flat());
});

describe('a figure keeps its row and column', () => {
  const table = (d, rows, top = 100) =>
    rows.forEach(([label, ...cells], y) => {
      d.text(label, 40, top + y * 15);
      cells.forEach((cell, x) =>
        d.text(cell, 260 + x * 80 - d.widthOfString(cell), top + y * 15, { lineBreak: false }),
      );
    });

  test('with a note under its years, and one heading over a change and its percentage', async () => {
    const bytes = await pdf((d) => {
      table(d, [['', '2025', '2024']]);
      d.text('2025 vs. 2024', 415, 100, { lineBreak: false });
      d.text('(in thousands, except percentages)', 250, 115, { lineBreak: false });
      table(
        d,
        [
          ['Members', '5,319', '4,693', '626', '13%'],
          ['Paid', '4,400', '4,000', '400', '10%'],
        ],
        130,
      );
    });
    const [{ snapshot }] = await readUploads([{ name: 'a.pdf', bytes }], { onWarning: () => {} });
    expect(snapshot.text).toContain('Paid | 2025: 4,400 | 2024: 4,000 | 2025 vs. 2024: 400 | 2025 vs. 2024 (%): 10%');
    expect(snapshot.tables).toMatchObject([{ notes: ['(in thousands, except percentages)'] }]);
  });

  test('with a currency sign in its corner, under a footer that is drawn first', async () => {
    const bytes = await pdf((d) => {
      d.text('Page 4', 40, 700);
      table(d, [
        ['£', '2025', '2024'],
        ['Turnover', '840', '700'],
        ['Tax', '17', '9'],
      ]);
      table(
        d,
        [
          ['£', 'Software', 'Fittings'],
          ['Additions', '90', '8'],
          ['Charge', '53', '10'],
        ],
        300,
      );
    });
    const [{ snapshot }] = await readUploads([{ name: 'a.pdf', bytes }], { onWarning: () => {} });
    expect(snapshot.text).toMatch(
      /^£ \| 2025 \| 2024\nTurnover \| 2025: 840[^]*Charge \| Software: 53 \| Fittings: 10/m,
    );
  });

  test('with empty cells, over two pages, and in queries', async () => {
    const bytes = await pdf((d) => {
      table(d, [
        ['(in millions)', '2025', '2024'],
        ['Revenue', '1,204.5', '988.1'],
        ['Impairment', '', '(41.0)'],
      ]);
      table(d.addPage(), [
        ['Gain', '17.3', ''],
        ['Net loss', '(12.4)', '—'],
      ]);
    });
    const [{ snapshot }] = await readUploads([{ name: 'a.pdf', bytes }], { onWarning: () => {} });
    expect(snapshot.text).toMatch(/Impairment \| 2024: \(41\.0\)\s+Gain \| 2025: 17\.3\n/);
    const rows = [
      ['Revenue', 1204.5, 988.1],
      ['Impairment', null, -41],
      ['Gain', 17.3, null],
      ['Net loss', -12.4, null],
    ];
    expect(snapshot.tables).toMatchObject([{ notes: ['(in millions)'], rows }]);
  });

  test('under years that span quarters', async () => {
    const text = await textOf((d) =>
      table(d.text('2024', 280, 85).text('2025', 440, 85), [
        ['', 'Q1', 'Q2', 'Q1', 'Q2'],
        ['Parts', '410', '432', '377', '349'],
      ]),
    );
    expect(text).toContain('Parts | 2024 Q1: 410 | 2024 Q2: 432 | 2025 Q1: 377 | 2025 Q2: 349');
  });

  test('not under the sentence above it, or the top line of its neighbour', async () => {
    const rows = [
      ['', '', 'Net', '', 'Net'],
      ['', 'Sales', 'income', 'Sales', 'income'],
      ['Parts', '41', '4', '37', '3'],
    ];
    const lead = 'The table below gives the sales and the net income of each of the segments for the two years';
    const text = await textOf((d) =>
      table(d.text(lead, 40, 70, { lineBreak: false }).text('2024', 280, 85).text('2025', 440, 85), rows),
    );
    expect(text).toContain('Parts | 2024 Sales: 41 | 2024 Net income: 4 | 2025 Sales: 37 | 2025 Net income: 3');
  });

  test('with no header it gets no label, and a warning', async () => {
    const { text, warnings } = await read(
      'a.pdf',
      await pdf((d) =>
        table(d, [
          ['A', '1', '2'],
          ['B', '', '4'],
          ['C', '5', '6'],
        ]),
      ),
    );
    expect([text.split('\n')[1], warnings]).toEqual([
      'B |  | 4',
      [expect.stringContaining('no clear column headings')],
    ]);
  });

  test('a row of words is not taken for the header of the rows below it', async () => {
    const rows = [
      ['', '2025', '2024'],
      ['Sales', '10', '20'],
      ['Auditor', 'Ash', 'Elm'],
      ['Fees', '3', '4'],
    ];
    expect(await textOf((d) => table(d, rows))).not.toContain('Ash: 3');
  });
});
