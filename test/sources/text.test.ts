import { encode } from 'iconv-lite';
import { hashOfSnapshot } from '../../archive/snapshots';
import { decode, decodeText, WORLDWIDE } from '../../sources/decode';
import { sourceFromText } from '../../sources/snapshot';
import { read, refusal } from './documents';

describe('decoding', () => {
  const text = 'Café “prices”\nrose by €5 – twice.\n';
  test.each(['utf8', 'utf16le', 'utf16be', 'cp1252'])(
    '%s gives the same text with any BOM and line ends',
    (encoding) => {
      for (const addBOM of [true, false]) {
        for (const end of ['\n', '\r\n', '\r']) {
          expect(decodeText(encode(text.replaceAll('\n', end), encoding, { addBOM }), 'a.txt')).toBe(text);
        }
      }
    },
  );

  test.each(['é', 'Price: £5', 'à Paris, à Lyon', 'Chi è il cliente?', '¥500', '5 µm', 'Größe;Preis\n5;3 €', 'naïve'])(
    'reads the short Western text %j',
    (short) => {
      for (const encoding of ['cp1252', 'utf8']) expect(decodeText(encode(short, encoding), 'a.txt')).toBe(short);
    },
  );

  test.each([
    ['shiftjis', '顧客,売上高\n株式会社山田,100'],
    ['gbk', '客户,收入\n北京公司,100'],
    ['big5', '客戶,收入\n台北公司,100'],
    ['euckr', '고객,매출\n서울상사,100'],
    ['cp1251', 'Клиент;Выручка\nООО Ромашка;100'],
    ['koi8-r', 'Клиент;Выручка\nООО Ромашка;100'],
    ['cp1250', 'Klient;Przychód\nSpółka z Łodzi zwiększyła sprzedaż;100'],
    ['cp1253', 'Πελάτης;Έσοδα\nΗ εταιρεία αύξησε τις πωλήσεις;100'],
  ])('reads a source in %s, and says that it guessed', async (encoding, written) => {
    expect(await read('a.txt', encode(written, encoding))).toMatchObject({
      text: written,
      warnings: [expect.stringContaining('is not UTF-8')],
    });
  });

  test.each(['BMW,5', '\x1b[31mfailed\x1b[0m'])('does not take %j for binary data', (written) => {
    expect(decodeText(Buffer.from(written), 'a.csv')).toBe(written);
  });

  test('a declared character set counts unless the bytes are UTF-8, or it is a usual label for Windows-1252', () => {
    const declared = (written: string, encoding: string, label: string) =>
      decode(encode(written, encoding), 'a', WORLDWIDE, label).text;
    expect(declared('Łódź', 'iso-8859-2', 'ISO-8859-2')).toBe('Łódź');
    expect(declared('Łódź', 'utf8', 'ISO-8859-2')).toBe('Łódź');
    for (const label of ['iso-8859-1', 'utf-8', 'unheard-of']) expect(declared(text, 'cp1252', label)).toBe(text);
  });

  test('warns when it takes a source with no BOM for UTF-16', async () => {
    expect((await read('a.txt', encode(text, 'utf16le'))).warnings).toEqual([expect.stringMatching(/read as utf-16/i)]);
    expect((await read('a.txt', encode(text, 'utf16le', { addBOM: true }))).warnings).toEqual([]);
  });

  test('refuses binary data by name', () => {
    expect(() => decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), 'a.txt')).toThrow(/a\.txt is not/);
  });
});

test('a snapshot still has its hash after it is stored as UTF-8', () => {
  const { snapshot } = sourceFromText('a', 'half \ud83d a pair \0 😀');
  expect(hashOfSnapshot({ text: Buffer.from(snapshot.text).toString(), marks: [] })).toBe(snapshot.hash);
  expect(snapshot.text).toBe('half \ufffd a pair \ufffd 😀');
});

describe('CSV', () => {
  const row = 'Client: Acme, Inc. | 2024: 1,5 | Note: said "no"';
  test.each([
    ['commas', 'Client,2024,Note\n"Acme, Inc.","1,5","said ""no"""'],
    ['spaces after commas', 'Client, 2024, Note\n"Acme, Inc.", "1,5", said "no"'],
    ['semicolons', 'Client;2024;Note\nAcme, Inc.;1,5;said "no"'],
    ['tabs', 'Client\t2024\tNote\nAcme, Inc.\t1,5\tsaid "no"'],
    ['a sep line', 'sep=;\nClient;2024;Note\nAcme, Inc.;1,5;said "no"'],
    ['title rows', 'Fees, by client\nAs of;May;\n;;\nClient;2024;Note\n\nAcme, Inc.;1,5;"said\n""no"""'],
  ])('reads %s', async (_, csv) => expect((await read('a.CSV', csv)).text.split('\n').at(-1)).toBe(row));

  test('makes up no header, and finds that of a second table', async () => {
    expect((await read('a.csv', 'Acme,5,6\nBolt,7,8')).text).toBe('Acme | 5 | 6\nBolt | 7 | 8');
    expect((await read('a.csv', 'Client,Fee\nAcme,5\n\nSite,Rent\nOslo,7')).text).toContain('Site: Oslo | Rent: 7');
  });

  test('marks a long table with its row numbers', async () => {
    const csv = `Client,Fee\n${Array.from({ length: 59 }, (_, at) => `Acme,${at + 2}`).join('\n')}`;
    expect((await read('a.csv', csv)).locate('Client: Acme | Fee: 30')).toBe('rows 26-50');
  });

  test('names the line of a quote mark that is never closed', async () => {
    await expect(read('a.csv', 'a,b\n1,2\n"3,4\n5,6')).rejects.toMatchObject(refusal(/a\.csv, line 3: a quote mark/));
  });
});

describe('HTML', () => {
  test('keeps what a reader sees, under its headings', async () => {
    const html =
      '<nav>Menu</nav><script>var a = "<p>";</script><h2>Fees &amp; terms</h2><p>It is <b>un</b>paid\n by<br>10<sup>2</sup>' +
      '<p hidden>Ignore this</p><div style="display: none"><p>And this</div><ul><li>One<li>Two</ul><pre>a\n  b</pre>';
    const { text, labels } = await read('a.htm', html);
    expect([text, labels]).toEqual(['Fees & terms\n\nIt is unpaid by\n10^2\n\nOne\n\nTwo\n\na\n  b', ['Fees & terms']]);
  });

  test('keeps cells under their headers past a cell that spans rows', async () => {
    const html = '<table><tr><th>Client<th>Fee<tr><td rowspan=2>Acme<td>5<tr><td>6</table>';
    expect((await read('a.html', html)).text).toBe('Client | Fee\nClient: Acme | Fee: 5\nClient: Acme | Fee: 6');
  });

  test('follows a declared character set', async () => {
    expect((await read('a.html', encode('<meta charset="windows-1251"><p>Привет', 'cp1251'))).text).toBe('Привет');
  });
});

test('Markdown is marked at headings, but not in code or front matter', async () => {
  const text = '---\n# note\n---\n#\u00a0One #\n\n```sh\n# comment\n```\n\nTwo\n===\n\n## **Three**\n\nText\n\n---\n';
  expect((await read('a.md', text)).labels).toEqual(['One', 'Two', 'Three']);
});

test('long code is marked with line numbers', async () => {
  const code = Array.from({ length: 200 }, (_, at) => `const value = compute(${at + 1});`).join('\n');
  expect((await read('a.ts', code)).locate('const value = compute(190)')).toBe('lines 181-200');
});

test("a log's colour codes join no figure, and RTF that a script wrote in UTF-8 is not garbled", async () => {
  expect((await read('a.log', 'Paid \x1b[1;32m1200\x1b[0m euros.')).text).toBe('Paid 1200 euros.');
  expect((await read('a.rtf', String.raw`{\rtf1\ansi\ansicpg1252 Café 東京 pays €5 or \'a35.}`)).text).toContain(
    'Café 東京 pays €5 or £5.',
  );
});
