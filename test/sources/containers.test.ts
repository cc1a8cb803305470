import { burn } from '@kenjiuno/msgreader/lib/Burner';
import { read, refusal, zip } from './documents';

const namesOf = ({ sources }) => sources.map(({ ref }) => ref.name);
const HEADERS =
  'From: Ann <ann@a.example>\r\nDate: Tue, 14 Oct 2025 23:30:00 -0800\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n';
const eml = (...parts) =>
  `${HEADERS}Content-Type: multipart/mixed; boundary=b${parts.length}\r\n\r\n` +
  `${parts.map((part) => `--b${parts.length}\r\n${part}\r\n`).join('')}--b${parts.length}--`;

describe('email', () => {
  test.each([
    ['text/plain', 'It is 5.\n\n> Is it 4? Say\n> so.'],
    ['text/html', '<p>It is <s>6</s>5.<blockquote>Is it 4? Say so.</blockquote>'],
    ['text/plain', 'It is 5.\n\n-----Original Message-----\nFrom: Bo\n\nIs it 4? Say so.'],
    ['text/html', '<p>It is 5.<div><b>From:</b> Bo<br><b>Sent:</b> Monday</div><p>Is it 4? Say so.'],
  ])('marks each sentence of the earlier message in %s %j', async (type, body) => {
    const { text, ref } = await read('a.eml', eml(`Content-Type: ${type}\r\n\r\n${body}`));
    expect(text).toMatch(
      /^From: Ann <ann@a.example>\n\nDate: .*\n\nSubject: Café\n\nIt is 5.\n\n[^]*\[quoted] Is it 4\?\n\n\[quoted] Say so.$/,
    );
    expect(ref.date).toBe('2025-10-14');
  });

  test('reads attachments as sources, and names one that it cannot', async () => {
    const attached = (name, body, type = 'text/plain') =>
      `Content-Type: ${type}\r\nContent-Disposition: attachment; filename="${name}"\r\n\r\n${body}`;
    const mail = eml(
      attached('a.csv', 'x,1'),
      attached('a.exe', 'x'),
      attached('a.eml', eml(attached('a.csv', 'y,2')), 'message/rfc822'),
    );
    const result = await read('a.eml', mail);
    expect(namesOf(result)).toEqual(['a.eml', 'a.csv', 'a.eml/a.eml', 'a.eml/a.eml/a.csv']);
    expect(result.warnings).toEqual([expect.stringMatching(/^Left out: a.exe/)]);
  });

  test('reads a message whose lines end in CR alone', async () => {
    expect((await read('a.eml', `${HEADERS}\r\nHello.`.replaceAll('\n', ''))).text).toMatch(/Café\n\nHello.$/);
  });

  test('reads an Outlook message', async () => {
    const stream = (tag, bytes) => ({
      name: `__substg1.0_${tag}`,
      type: 2,
      length: bytes.length,
      binaryProvider: () => new Uint8Array(bytes),
    });
    const text = (id, value) => stream(`${id}001F`, Buffer.from(value, 'utf16le'));
    const message = burn([
      { name: 'Root Entry', type: 5, length: 0, children: [1, 2, 3, 4, 5] },
      ...[text('0037', 'Café'), text('0C1A', 'Ann'), text('007D', HEADERS), text('1000', 'It is €5.')],
      { name: '__attach_version1.0_#00000000', type: 1, length: 0, children: [6, 7] },
      ...[text('3707', 'fees.csv'), stream('37010102', Buffer.from('Name,Fee\nA,5'))],
    ]);
    const result = await read('a.msg', message);
    expect(result.text).toMatch(
      /^From: Ann\n\nDate: Tue, 14 Oct.*\n\nSubject: Café\n\nAttachments: fees.csv\n\nIt is €5.$/,
    );
    expect(result.sources[1].snapshot.text).toContain('Name: A | Fee: 5');
    for (const name of ['a.msg', 'a.eml'])
      await expect(read(name, 'words')).rejects.toMatchObject(refusal(/is damaged/));
  });
});

describe('ZIP', () => {
  test('is read as a folder, whatever its paths say', async () => {
    const files = {
      '2024/a.txt': 'A',
      '2025/a.txt': 'B',
      '../../up.txt': 'C',
      '__MACOSX/a.txt': 'D',
      '.env': 'E',
      'in.zip': zip({ 'é.txt': 'F' }),
    };
    expect(namesOf(await read('room.zip', zip(files)))).toEqual(['up.txt', '2024/a.txt', '2025/a.txt', 'é.txt']);
  });

  test('is held to limits on depth, count and size', async () => {
    const nested = (depth) =>
      zip(depth ? { [`${depth}.txt`]: 'A', [`${depth}.zip`]: nested(depth - 1) } : { 'last.txt': 'A' });
    expect((await read('a.zip', nested(6))).warnings).toEqual([
      expect.stringMatching(/3\.zip lies 4 ZIPs or emails deep/),
    ]);

    const many = (count) => zip(Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.txt`, 'A'])));
    await expect(read('a.zip', many(5001))).rejects.toMatchObject(refusal(/a\.zip unpacks to over the limit/));
    const large = many(11);
    for (let at = 0; (at = large.indexOf('PK\x01\x02', at + 1)) > 0;) large.writeUInt32LE(49e6, at + 24);
    await expect(read('a.zip', large)).rejects.toMatchObject(refusal(/a\.zip unpacks to over the limit/));
    await expect(read('a.zip', zip({ 'a.exe': 'A' }))).rejects.toMatchObject(refusal(/a\.zip holds no document/));
  });
});
