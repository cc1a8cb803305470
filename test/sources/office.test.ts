import { docx, paragraph, read, refusal, run, xlsx, zip } from './documents';

describe('DOCX', () => {
  test('marks headings in any language, and puts footnotes last', async () => {
    const body =
      `<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr>${run('Risks')}</w:p>` +
      `<w:p>${run('The lease en')}${run('ds')}<w:r><w:footnoteReference w:id="7"/></w:r>${run(' in R&amp;D.')}</w:p>`;
    const { text, locate } = await read(
      'a.DOCX',
      docx(body, {
        styles: '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>',
        footnotes: `<w:footnote w:id="7"><w:p><w:r><w:footnoteRef/></w:r>${run(' Unless it is renewed.')}</w:p></w:footnote>`,
      }),
    );
    expect(text).toBe('Risks\n\nThe lease ends[^1] in R&D.\n\n[^1] Unless it is renewed.');
    expect([locate('the lease ends in R&D'), locate('unless it is renewed')]).toEqual(['Risks', 'Footnotes']);
  });

  test('labels the cells of a table, past empty and merged ones', async () => {
    const cell = (text) => `<w:tc>${paragraph(text)}</w:tc>`;
    const merged = `<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>${paragraph('All')}</w:tc>`;
    const rows = [['Client', 'Sites', 'Fee'].map(cell), ['Acme', '', '5'].map(cell), [merged, cell('9')]];
    const { text } = await read(
      'a.docx',
      docx(`<w:tbl>${rows.map((row) => `<w:tr>${row.join('')}</w:tr>`).join('')}</w:tbl>`),
    );
    expect(text).toBe('Client | Sites | Fee\nClient: Acme | Fee: 5\nClient: All | Fee: 9');
  });

  test('reads a text box once, after its sentence, and leaves out hidden text, and marks tracked changes', async () => {
    const box = `<w:txbxContent>${paragraph('Boxed')}</w:txbxContent>`;
    const body =
      `<w:p>${run('It is ')}<w:r><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></w:r>` +
      `<w:del>${run('not ')}</w:del>${run('never ', '<w:vanish/>')}<w:ins>${run('signed.')}</w:ins></w:p>`;
    expect((await read('a.docx', docx(body))).text).toBe('It is [deleted: not] [inserted: signed.]\n\nBoxed');
  });

  test('reads the strict format', async () => {
    const bytes = docx(paragraph('Strict'), {}, 'http://purl.oclc.org/ooxml/officeDocument/relationships');
    expect((await read('a.docx', bytes)).text).toBe('Strict');
  });
});

describe('XLSX', () => {
  const styles =
    '<numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0;[Red]&quot;$&quot;#,##0"/></numFmts>' +
    '<cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>' +
    '<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>';
  const strings = ['Fees', 'Client', 'Share', 'Ends', 'Fee', 'Acme'];
  const shared = (at, index) => `<c r="${at}" t="s"><v>${index}</v></c>`;

  test('shows values as the sheet does, under their headers and below a title', async () => {
    const sheet =
      `<row r="1">${shared('A1', 0)}</row><row r="3">${[...'ABCD'].map((at, index) => shared(`${at}3`, index + 1)).join('')}</row>` +
      `<row r="4">${shared('A4', 5)}<c s="1"><v>0.12</v></c><c s="2"><v>45658</v></c><c s="3"><f>X</f><v>-1200</v></c></row>` +
      '<row r="5"><c t="inlineStr"><is><t>Bolt</t></is></c><c r="D5"><v>0.30000000000000004</v></c></row>';
    const { text, labels } = await read('a.xlsx', xlsx({ Empty: '', Fees: sheet }, { strings, styles }));
    expect(text.split('\n')).toEqual([
      'Fees',
      'Client | Share | Ends | Fee',
      'Client: Acme | Share: 12% | Ends: 2025-01-01 | Fee: -$1,200',
      'Client: Bolt | Fee: 0.3',
    ]);
    expect(labels).toEqual(['sheet Fees']);
  });

  test('counts dates from 1904 when told to, and warns of formulas that were never computed', async () => {
    const sheet = '<row><c s="2"><v>0</v></c><c><f>TODAY()</f></c></row>';
    const { text, warnings } = await read(
      'a.xlsx',
      xlsx({ S: sheet }, { styles, properties: '<workbookPr date1904="1"/>' }),
    );
    expect([text, warnings]).toEqual(['1904-01-01', [expect.stringContaining('a.xlsx, sheet S: formulas')]]);
  });

  test('refuses a small file that repeats one long string without end', async () => {
    const bytes = xlsx({ S: `<row>${'<c t="s"><v>0</v></c>'.repeat(9000)}</row>` }, { strings: ['x'.repeat(30_000)] });
    await expect(read('a.xlsx', bytes)).rejects.toMatchObject(refusal(/over the limit/));
  });
});

function statingSize(size) {
  const bytes = docx(paragraph('word '.repeat(1000)));
  bytes.writeUInt32LE(size, bytes.lastIndexOf('word/document.xml') - 22);
  return bytes;
}

test.each([
  ['locked', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /a\.docx is locked/],
  ['not a ZIP', 'plain text', /a\.docx is damaged/],
  ['another ZIP', zip({ 'a.txt': 'text' }), /a\.docx is damaged/],
  ['empty', docx(''), /a\.docx holds no text/],
  ['too large unpacked', statingSize(300e6), /a\.docx unpacks to over the limit of 200 MB/],
  ['larger than it says', statingSize(100), /a\.docx is damaged/],
  ['too deep', docx('<w:sdt>'.repeat(2000)), /a\.docx is nested over/],
])('refuses a file that is %s', async (_, bytes, message) => {
  await expect(read('a.docx', bytes)).rejects.toMatchObject(refusal(message));
});
