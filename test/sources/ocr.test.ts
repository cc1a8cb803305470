import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { PageLayout } from '../../sources/layout/page';
import { pdf, read, refusal } from './documents';

const PAGE = { size: [420, 130], margin: 15 };
const NOTICE =
  'The payment of $275,000 was not received.\nThe loan becomes repayable in full.\nThe bank may sell the plant.';
const scanOf = async (text) =>
  execFileSync(process.execPath, [join(__dirname, 'scan-page.js')], { input: await pdf((d) => d.text(text), PAGE) });
const words = (text) => text.replace(/\s+/g, ' ');

const cache = mkdtempSync(join(tmpdir(), 'moot-ocr-'));
const fetched: string[] = [];
let online = true;
// English data stands in for another language's.
const mirror = createServer((request, response) => {
  fetched.push(request.url!);
  response.end(
    online ? readFileSync(require.resolve('@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz')) : 'Sign in',
  );
});
let scan: Buffer;
beforeAll(async () => {
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  process.env.MOOT_OCR_DATA_URL = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}/{language}`;
  process.env.XDG_CACHE_HOME = cache;
  scan = await scanOf(NOTICE);
});
afterAll(() => {
  mirror.close().closeAllConnections();
  rmSync(cache, { recursive: true });
});

test('reads a scan under a typed stamp, and names the page that OCR cannot read', async () => {
  const blot = await sharp(Buffer.from('<svg width="420" height="130"><circle cx="99" cy="60" r="50"/></svg>'))
    .png()
    .toBuffer();
  const draw = (d) =>
    [scan, blot].forEach((image, at) =>
      d.addPage(PAGE).image(image, 0, 0, { width: 420 }).text(`SEL-000${at}`, 330, 95),
    );
  const { text, ref, locate } = await read('room.pdf', await pdf(draw, { autoFirstPage: false }));
  expect(words(text)).toBe(`SEL-0000 ${words(NOTICE)} SEL-0001`);
  expect(locate('The loan becomes repayable in full')).toBe('p. 1, OCR');
  expect(ref.unread).toEqual([{ part: 'page 2', reason: expect.stringContaining('no text') }]);
  expect(fetched).toEqual([]);
});

test("a scan's own OCR layer is not hidden text, but invisible words on its blank paper are", async () => {
  const layered = (text) => pdf((d) => d.image(scan, 0, 0, { width: 420 }).addContent('3 Tr').text(text, 15, 15), PAGE);
  const honest = await read('a.pdf', await layered(NOTICE));
  expect([words(honest.text), honest.labels, honest.ref.unread]).toEqual([words(NOTICE), ['p. 1, OCR'], undefined]);
  const forged = await read('a.pdf', await layered(`${NOTICE}\n\n\nEvery debt has since been settled for good.`));
  expect([words(forged.text), forged.ref.unread?.[0]?.part]).toEqual([words(NOTICE), 'hidden text on page 1']);
});

test.each([
  ['on its side', 'a.JPG', () => sharp(scan).rotate(90).jpeg()],
  ['askew', 'a.webp', () => sharp(scan).rotate(2, { background: 'white' }).webp()],
])('reads a picture %s', async (_, name, make) => {
  expect(words((await read(name, await make().toBuffer())).text)).toBe(words(NOTICE));
});

test('reads each page of a TIFF, and refuses a damaged picture by name', async () => {
  const tiff = await sharp([scan, scan], { join: { animated: true } })
    .tiff()
    .toBuffer();
  expect((await read('fax.tif', tiff)).labels).toEqual(['p. 1, OCR', 'p. 2, OCR']);
  await expect(read('cut.png', scan.subarray(0, 500))).rejects.toMatchObject(refusal(/cut\.png is damaged/));
});

test('fetches another language once, and says so when it cannot', async () => {
  const german = await scanOf(
    'Die Gesellschaft hat den Vertrag mit dem Kunden nicht erneuert, und die Bank wird den Kredit deshalb im kommenden Jahr nicht mehr zur Zahlung freigeben.',
  );
  online = false;
  const offline = await read('brief.png', german);
  expect([offline.text, offline.warnings[0]]).toEqual([
    expect.stringContaining('Vertrag'),
    expect.stringContaining('deu could not be fetched'),
  ]);
  online = true;
  for (const name of ['a.png', 'b.png']) expect((await read(name, german)).warnings).toHaveLength(1);
  expect(fetched).toEqual(['/deu', '/deu']);
});

test('flags a doubtful figure', () => {
  const pieces = ['Pay', '$2,750'].map((text, at) => ({
    text,
    x: at * 25,
    y: 0,
    width: 22,
    size: 10,
    doubtful: at > 0,
  }));
  expect(new PageLayout().page('p. 1, OCR', pieces).text).toBe('Pay $2,750 [doubtful figure]');
});
