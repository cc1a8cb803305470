import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { loadSources, readUploads } from '../../sources/loading/load';
import { read, refusal } from './documents';

let baseDir;
let warnings;
const onWarning = (text) => warnings.push(text);
const names = async (...specs) =>
  (await loadSources(specs, { baseDir, allowed: [], onWarning })).map(({ ref }) => ref.name);

function write(...paths) {
  for (const path of paths) {
    mkdirSync(dirname(join(baseDir, path)), { recursive: true });
    writeFileSync(join(baseDir, path), `Text of ${path}`);
  }
}

beforeEach(() => {
  baseDir = mkdtempSync(join(tmpdir(), 'moot-sources-'));
  warnings = [];
});
afterEach(() => rmSync(baseDir, { recursive: true }));

test('names each file by as little of its path as tells it apart, and counts it once', async () => {
  write('2024/plan.md', '2025/Plan.md', '2025/deep/notes.txt');
  symlinkSync(baseDir, join(baseDir, '2025/loop'));
  expect(await names('2024\\plan.md', '2025', './2025/deep/../deep/notes.txt')).toEqual([
    '2024/plan.md',
    '2025/Plan.md',
    'notes.txt',
  ]);
});

test('takes a glob in any letter case, and a file whose name looks like one', async () => {
  write('r/a.MD', 'r/x/b.md', 'r/c.txt', 'q[1] (final).txt');
  expect(await names('r/**/*.md', 'q[1] (final).txt')).toEqual(['a.MD', 'b.md', 'q[1] (final).txt']);
  expect(await names(join(baseDir, 'r/*.txt'))).toEqual(['c.txt']);
});

test('warns of what it cannot read in a folder, and passes over hidden files', async () => {
  write('r/a.md', 'r/deck.ppt', 'r/bad.pdf', 'r/.env', 'r/.git/config', 'r/~$a.docx');
  symlinkSync('nowhere', join(baseDir, 'r/gone.txt'));
  expect(await names('r')).toEqual(['a.md']);
  expect(warnings).toEqual(
    [/bad\.pdf is damaged/, /deck\.ppt.*save it as PPTX/, /gone\.txt cannot be opened/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test.each([
  [['r', 'r/deck.ppt'], /deck\.ppt is of a type/],
  [['missing.pdf'], /missing\.pdf does not exist/],
  [['r/*.pdf'], /No file matches/],
  [['r/*.ppt'], /holds no document/],
  [['empty'], /empty holds no document/],
  [['large.txt'], /large\.txt is over the limit of 50 MB/],
  [['.env'], /\.env is of a type/],
])('refuses %j', async (specs, message) => {
  write('r/a.md', 'r/deck.ppt', 'large.txt', '.env');
  truncateSync(join(baseDir, 'large.txt'), 50_000_001);
  mkdirSync(join(baseDir, 'empty'));
  await expect(names(...specs)).rejects.toMatchObject(refusal(message));
});

test('refuses sources that together pass the limit on pages', async () => {
  const files = ['a.txt', 'b.txt'].map((name) => ({ name, bytes: Buffer.alloc(8_000_000, 'word ') }));
  await expect(readUploads(files, { onWarning })).rejects.toMatchObject(refusal(/With b\.txt .* 5,000 pages/));
});

test('keeps uploads with one name apart, and drops their paths', async () => {
  const files = [
    ['a.txt', 'One'],
    ['a.txt', 'Two'],
    ['a.txt', 'One'],
    ['../../b\n.txt', 'Three'],
  ];
  const sources = await readUploads(
    files.map(([name, text]) => ({ name: name!, bytes: Buffer.from(text!) })),
    { onWarning },
  );
  expect(sources.map(({ ref }) => ref.name)).toEqual(['a.txt', 'a-2.txt', 'b .txt']);
});

test('reports each file that it skips, but not what programs leave behind', async () => {
  write('r/a.md', 'r/legal/b.md', 'r/old.numbers', 'r/legal/.notes.md', 'r/.DS_Store', 'r/~$a.docx');
  const skipped: unknown[] = [];
  const sources = await loadSources(['r'], {
    baseDir,
    allowed: [],
    onWarning,
    onSkipped: (file) => skipped.push(file),
  });
  expect(skipped).toEqual([
    { name: 'legal/.notes.md', reason: expect.stringMatching(/Hidden/) },
    { name: 'old.numbers', reason: expect.stringMatching(/cannot read/) },
  ]);
  expect(sources.map(({ ref }) => ref.folder)).toEqual([undefined, 'legal']);
});

test.each([
  ['a.md', '---\ndate: 2024-03-05T10:00:00Z\n---\nText.', '2024-03-05'],
  ['a.md', '# Minutes\n\n**Date:** March 5th, 2024', '2024-03-05'],
  ['a.txt', 'Bericht\nStand: 5. März 2024', '2024-03-05'],
  ['a.txt', 'This Lease is made on 5 March 2024 between us.', '2024-03-05'],
  ['a.html', '<meta name="date" content="2024-03-05"><p>Text.</p>', '2024-03-05'],
  ['a.txt', 'Date: 05/03/2024', undefined],
  ['a.txt', 'Date: 30 February 2024', undefined],
  ['a.txt', 'For the year ended\n31 March 2024', undefined],
  ['a.txt', 'The lease ends on 5 March 2024.', undefined],
  ['a.csv', 'Date,Fee\n2024-03-05,5', undefined],
])('dates %s, %j, only when sure', async (name, text, date) => {
  expect((await read(name, text)).ref.date).toBe(date);
});
