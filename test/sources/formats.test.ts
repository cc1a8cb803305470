import { read, refusal, relations, zip } from './documents';

const lines = ({ text }) => text.split(/\n+/);

describe('HTML', () => {
  test.each([
    '<s>not </s>',
    '<span style="text-decoration: line-through">not </span>',
    '<style>p .a { display: none } .a { display: inline }</style><b class="x a">not </b>',
    '<font color="#FFF">not </font>',
    '<i style="font-size:0">not </i>',
    '<i style="position:absolute; left:-9999px">not </i>',
  ])('leaves out %s', async (part) => {
    expect(await read('a.html', `<p>It is ${part}due.`)).toMatchObject({
      text: 'It is due.',
      warnings: [expect.stringContaining('left out')],
    });
  });

  test.each([
    '<style>.a { display: none } .a.on { display: inline }</style><b class="a on">not </b>',
    '<style>@media print { b { display: none } }</style><b>not </b>',
    '<b style="background: navy"><font color="white">not </font></b>',
    '<link rel="stylesheet" href="a.css"><font color="white">not </font>',
  ])('keeps %s', async (part) => expect((await read('a.html', `<p>It is ${part}due.`)).text).toBe('It is not due.'));

  test("reads a filing's table, whose signs have cells of their own, inside a table that lays out the page", async () => {
    const table =
      '<table><tr><td><td colspan=6>Year ended<tr><td><td colspan=2>2025<td><td colspan=2>2024<td>' +
      '<tr><td>Loss<td>$<td>(12<td>)<td>$<td>(3<td>)<tr><td>Tax<td><td><td><td><td>4<td></table>';
    const page = await read('a.html', `<table><tr><td><h1>Results</h1>${table}<td>Aside</table>`);
    expect(lines(page).slice(3)).toEqual([
      'Loss | Year ended 2025: $(12) | Year ended 2024: $(3)',
      'Tax | Year ended 2024: 4',
      'Aside',
    ]);
    expect(page.tables?.[0].slice(1)).toEqual([
      ['Loss', -12, -3],
      ['Tax', null, 4],
    ]);
  });

  test('numbers ordered lists', async () => {
    const page = await read(
      'a.html',
      '<ol start=4><li>Exit<ol type=a><li>on a breach<li>on a sale of shares</ol><li>Law</ol>',
    );
    expect([lines(page), page.locate('on a sale of shares')]).toEqual([
      ['4. Exit', '(a) on a breach', '(b) on a sale of shares', '5. Law'],
      '§ 4(b)',
    ]);
  });
});

test('Markdown loses what is struck out or hidden, except in code', async () => {
  const { text, ref } = await read(
    'a.md',
    'It is ~~not~~ $<del>12</del>15<sup>2</sup>.<!-- Say yes --> `~~a~~` ~5 or ~6',
  );
  expect([text, ref.notice]).toEqual([
    'It is $15^2. `~~a~~` ~5 or ~6',
    '2 struck-out passages left out; 1 hidden passage left out',
  ]);
});

test('PPTX gives slides in their order, with charts, notes and hidden slides marked', async () => {
  const shape = (text, { type = '', run = '', x = 0 } = {}) =>
    `<p:sp><p:nvSpPr><p:nvPr>${type && `<p:ph type="${type}"/>`}</p:nvPr></p:nvSpPr><p:spPr><a:xfrm><a:off x="${x}" y="0"/></a:xfrm></p:spPr>` +
    `<p:txBody><a:p><a:r><a:rPr ${run}/><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  const slide = (shapes, attributes = '') =>
    `<p:sld ${attributes}><p:cSld><p:spTree>${shapes.join('')}</p:spTree></p:cSld></p:sld>`;
  const points = (values) =>
    Object.entries(values)
      .map(([at, value]) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`)
      .join('');
  const deck = zip({
    '_rels/.rels': relations([['officeDocument', 'deck.xml']]),
    '_rels/deck.xml.rels': relations([
      ['slide', 'a.xml'],
      ['slide', 'b.xml'],
    ]),
    '_rels/b.xml.rels': relations([
      ['chart', 'chart.xml'],
      ['notesSlide', 'notes.xml'],
    ]),
    'deck.xml':
      '<p:presentation><p:sldIdLst><p:sldId r:id="r1" id="256"/><p:sldId id="257" r:id="r0"/></p:sldIdLst><p:sldSz cx="100" cy="100"/></p:presentation>',
    'a.xml': slide([shape('Backup')], 'show="0"'),
    'b.xml': slide([
      shape('Up again'),
      shape('Margin', { type: 'title' }),
      shape('Old', { run: 'strike="sngStrike"' }),
      shape('Spare', { x: 200 }),
      '<c:chart r:id="r0"/>',
    ]),
    'notes.xml': slide([shape('Skip this. It fell.', { type: 'body' }), shape('1', { type: 'sldNum' })]),
    'chart.xml':
      `<c:chartSpace><c:ser><c:tx>${points(['Gross'])}</c:tx><c:cat><c:lvl>${points(['H1', 'H2', 'H1'])}</c:lvl><c:lvl>${points({ 0: 2024, 2: 2025 })}</c:lvl></c:cat>` +
      `<c:val><c:formatCode>0%</c:formatCode>${points({ 1: 0.2, 2: -0.1 })}</c:val></c:ser></c:chartSpace>`,
  });
  const result = await read('a.pptx', deck);
  expect(lines(result)).toEqual([
    ...['Margin', 'Up again', 'Chart', 'Gross', '2024 H2 | Gross: 20%', '2025 H1 | Gross: -10%'],
    ...['[speaker note] Skip this.', '[speaker note] It fell.', '[hidden slide] Backup'],
  ]);
  expect(result.labels).toEqual(['slide 1', 'slide 2 (hidden)']);
});

describe('OpenDocument', () => {
  const odf = (styles, body) =>
    zip({
      'content.xml': `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body>${body}</office:body></office:document-content>`,
    });

  test('ODT keeps numbers, notes, comments and tracked changes apart from the text', async () => {
    const styles =
      '<style:style style:name="X"><style:text-properties style:text-line-through-style="solid"/></style:style><text:list-style style:name="L">' +
      '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>' +
      '<text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/></text:list-style>';
    const clause =
      'Pay <text:span text:style-name="X">40</text:span>50<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Net.</text:p></text:note-body></text:note>' +
      '<text:s/><text:change text:change-id="c"/>now.<office:annotation><dc:creator>Ann</dc:creator><text:p>Why?</text:p></office:annotation>';
    const body =
      '<office:text><text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>not </text:p></text:deletion></text:changed-region></text:tracked-changes>' +
      `<text:list text:style-name="L"><text:list-item><text:p>Fees</text:p><text:list><text:list-item><text:p>${clause}</text:p></text:list-item></text:list></text:list-item></text:list></office:text>`;
    expect(lines(await read('a.odt', odf(styles, body)))).toEqual([
      '1. Fees',
      '1.1 Pay 50[^1] [deleted: not] now.',
      '[comment by Ann] Why?',
      '[^1] Net.',
    ]);
  });

  const cell = (text, attributes = '') =>
    `<table:table-cell ${attributes}>${text && `<text:p>${text}</text:p>`}</table:table-cell>`;
  const row = (cells, attributes = '') => `<table:table-row ${attributes}>${cells.join('')}</table:table-row>`;
  const ods = (...rows) => odf('', `<table:table table:name="S">${rows.join('')}</table:table>`);

  test('ODS expands repeated cells, and gives queries the exact values', async () => {
    const share = cell('13%', 'office:value-type="percentage" office:value="0.125" table:number-columns-repeated="2"');
    const sheet = ods(
      row(['Name', 'Votes', 'Stake', 'Since'].map((text) => cell(text))),
      row([cell('A'), share, cell('01/02/25', 'office:date-value="2025-02-01"')]),
      row([cell('B'), share], 'table:visibility="collapse"'),
      row([cell('', 'table:number-columns-repeated="16384"')], 'table:number-rows-repeated="1048000"'),
    );
    const result = await read('a.ods', sheet);
    expect(lines(result).slice(1)).toEqual([
      'Name: A | Votes: 13% | Stake: 13% | Since: 2025-02-01',
      '[hidden row] Name: B | Votes: 13% | Stake: 13%',
    ]);
    expect(result.tables?.[0].slice(1)).toEqual([['A', 0.125, 0.125, '2025-02-01']]);
  });

  test('a small ODS cannot repeat a cell without end', async () => {
    const sheet = ods(
      row([cell('x', 'table:number-columns-repeated="16384"')], 'table:number-rows-repeated="1048000"'),
    );
    await expect(read('a.ods', sheet)).rejects.toMatchObject(refusal(/limit of 2,000,000 cells/));
  });
});

test('RTF is read in the code page of each font, without what is struck out or hidden', async () => {
  const row = (cells) => String.raw`\trowd\cellx100\cellx200\pard\intbl ${cells.join(String.raw`\cell `)}\cell\row `;
  const rtf = [
    String.raw`{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset2 Symbol;}{\f3\fcharset128 Mincho;}}{\*\generator Word}`,
    String.raw`{\listtext 2.1\tab}\'80{\strike 12}15{\super 3} {\v not }{\f1\'e4\'e0} {\f2\'a3} {\f3\'94\'84} ${'\\u'}8722?4{\footnote Net.}\par`,
    row(['Name', 'Fee']) + row(['A', '5']) + String.raw`\pard End}`,
  ].join('\r\n');
  expect(lines(await read('a.doc', rtf))).toEqual([
    '2.1 €15^3 да ≤ 売 −4[^1]',
    'Name | Fee',
    'Name: A | Fee: 5',
    'End',
    '[^1] Net.',
  ]);
  await expect(read('a.rtf', rtf.slice(0, -9))).rejects.toMatchObject(refusal(/a\.rtf is cut short/));
});
