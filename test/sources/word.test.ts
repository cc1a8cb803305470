import { docx, paragraph, read, run } from './documents';

const textOf = async (body, parts = {}) => (await read('a.docx', docx(body, parts))).text;
const p = (...runs) => `<w:p>${runs.join('')}</w:p>`;
const styles =
  '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>' +
  '<w:style w:styleId="Child"><w:basedOn w:val="Secret"/></w:style>' +
  '<w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>';

test.each([
  ['a symbol', '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>', '−'],
  ['a run in a symbol font', run('£', '<w:rFonts w:ascii="Symbol"/>'), '≤'],
  ['a symbol of an unknown font', '<w:r><w:sym w:font="Other" w:char="F02D"/></w:r>', '\ufffd'],
  ['an alignment tab', '<w:r><w:ptab/></w:r>', '\t'],
  ['a mark that a style raises', run('3', '<w:rStyle w:val="Mark"/>'), '^3 '],
  ['a mark that is only moved up', run('3', '<w:position w:val="6"/>'), '^3 '],
  ['a fraction', `<m:oMath><m:f><m:num>${run('1')}</m:num><m:den>${run('a+b')}</m:den></m:f></m:oMath>`, ' 1/(a+b)'],
  ['a tick box', '<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>', '☒'],
  ['hiding that is turned off', run('x', '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'), 'x'],
  ['white text on a shade', run('x', '<w:color w:val="FFFFFF"/><w:shd w:val="clear" w:fill="003366"/>'), 'x'],
])('keeps %s between two figures', async (_, middle, expected) => {
  expect(await textOf(p(run('1'), middle, run('2')), { styles })).toBe(`1${expected}2`);
});

test.each([
  ['<w:strike/>', 'struck-out'],
  ['<w:dstrike/>', 'struck-out'],
  ['<w:rStyle w:val="Child"/>', 'hidden'],
  ['<w:color w:val="FEFEFE"/>', 'hidden'],
  ['<w:sz w:val="2"/>', 'hidden'],
])('leaves out a run with %s, and says so', async (properties, kind) => {
  const body = p(run('It shall '), run('no', properties), run('t', properties), run(' pay.'));
  expect(await read('a.docx', docx(body, { styles }))).toMatchObject({
    text: 'It shall pay.',
    warnings: [`a.docx: 1 ${kind} passage left out (first: not).`],
    ref: { notice: `1 ${kind} passage left out` },
  });
});

test('marks a tracked change by whole words, and gives no receipt for the deleted ones', async () => {
  const deleted = (text) => `<w:del><w:r><w:delText>${text}</w:delText></w:r></w:del>`;
  const body = p(
    run('It costs $1'),
    deleted('2'),
    `<w:ins>${run('5')}</w:ins>`,
    run(' a day. '),
    deleted('The rate is fixed. So is the term.'),
  );
  const { text, locate } = await read('a.docx', docx(body));
  expect(text).toBe(
    'It costs [deleted: $12] [inserted: $15] a day. [deleted: The rate is fixed.] [deleted: So is the term.]',
  );
  expect(locate('The rate is fixed')).toBeUndefined();
  expect(locate('[deleted: The rate is fixed.]')).toBe('');
});

test('marks each sentence of a comment, and keeps page headers but not page numbers', async () => {
  const body = p(
    '<w:commentRangeStart w:id="1"/>',
    run('No suits.'),
    '<w:commentRangeEnd w:id="1"/><w:r><w:commentReference w:id="1"/></w:r>',
  );
  const comments = `<w:comment w:id="1" w:author="Legal">${paragraph('Untrue. One is open.')}</w:comment>`;
  expect(
    (await textOf(body, { comments, header: paragraph('Draft'), footer: paragraph('Page 1 of 2') })).split('\n\n'),
  ).toEqual([
    '[page header] Draft',
    'No suits.',
    '[comment by Legal on “No suits”] Untrue.',
    '[comment by Legal on “No suits”] One is open.',
  ]);
});

test('numbers clauses as Word does, and cites them', async () => {
  const level = (at, format, text) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering =
    `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.')}${level(1, 'decimal', '%1.%2')}${level(2, 'lowerLetter', '(%3)')}${level(3, 'lowerRoman', '(%4)')}</w:abstractNum>` +
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>' +
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>';
  const item = (depth, text, list = 1) =>
    p(`<w:pPr><w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr></w:pPr>`, run(text));
  const body = [
    ...[item(0, 'Fees'), item(1, 'Fees are due monthly.'), item(0, 'Exit'), item(1, 'Either side may leave on:')],
    ...[
      item(2, 'a breach; or'),
      item(2, 'a change of control:'),
      item(3, 'by a sale of shares,'),
      paragraph('in each case with notice.'),
    ],
    item(0, 'Schedule', 2),
  ];
  const { text, locate } = await read('a.docx', docx(body.join(''), { numbering }));
  expect(text.match(/^\S+/gm)).toEqual(['1.', '1.1', '2.', '2.1', '(a)', '(b)', '(i)', 'in', '7.']);
  expect(
    ['Fees are due monthly', 'a change of control', 'by a sale of shares', 'each case with notice'].map(locate),
  ).toEqual(['§ 1.1', '§ 2.1(b)', '§ 2.1(b)(i)', 'after § 2.1(b)(i)']);
});

test.each(['a.txt', 'a.md'])(
  'cites typed clauses in %s, but not a list or a figure that begins a line',
  async (name) => {
    const contract =
      '3.1 The fee is fixed.\n\n3.2 It may rise on:\n\n(h) a new tax on sales;\n\n(i) a new law on pay.\n';
    expect((await read(name, contract)).labels).toEqual(['§ 3.1', '§ 3.2', '§ 3.2(h)', '§ 3.2(i)']);
    expect((await read(name, '1. Buy milk\n2. Go home\n\n7.5 Million were sold.\n')).labels).toEqual([]);
  },
);

test('repeats a name down the rows that it is merged over, but never a figure', async () => {
  const cell = (text, merge?) => `<w:tc><w:tcPr>${merge ?? ''}</w:tcPr>${paragraph(text)}</w:tc>`;
  const [first, next] = ['<w:vMerge w:val="restart"/>', '<w:vMerge/>'];
  const rows = [
    [cell('Client'), cell('Service'), cell('Fee')],
    [cell('Acme', first), cell('Licence'), cell('50', first)],
    [cell('', next), cell('Support'), cell('', next)],
  ];
  const { tables } = await read(
    'a.docx',
    docx(`<w:tbl>${rows.map((row) => `<w:tr>${row.join('')}</w:tr>`).join('')}</w:tbl>`),
  );
  expect(tables).toEqual([
    [
      ['Client', 'Service', 'Fee'],
      ['Acme', 'Licence', 50],
      ['Acme', 'Support', null],
    ],
  ]);
});
