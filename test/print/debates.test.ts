import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandsIn } from '../archive/command-line';
import { numbered, started, completed } from '../archive/debates';
import { Place } from '../archive/places';
import { northwind } from '../server/northwind';
import { useServers } from '../server/serving';
import { BRIEF, useHarness } from '../support/harness';
import { fontWith, pagesOf, partsOf, squeezed } from './files';

const h = useHarness();
const serve = useServers(h);
const RARE = '\u{31350}';

test("a memo's receipts are footnotes, and the hash on its pages verifies the trail", async () => {
  h.models.script = northwind;
  const moot = await h.connect();
  const name = 'technical-review.md';
  const sources = [{ name, text: readFileSync(`examples/acquisition/documents/${name}`, 'utf8') }];
  const options = ['acquire now', 'acquire with an earn-out', 'walk away'];
  const { id } = await moot.run({ brief: { ...BRIEF, options, sources }, review: 'flag' });
  await moot.outcome(id, { result: 'good', note: 'Harbourline renewed.', right_option: 'walk away' });

  const parts = partsOf(await moot.render(id, 'docx'));
  expect(parts['word/footnotes.xml']).toMatch(/technical-review\.md.*Two of the 14 engineers/);
  const pages = pagesOf(await moot.render(id, 'pdf'));
  const texts = [
    parts['word/document.xml'],
    pages.join(''),
    await moot.render(id, 'html'),
    await moot.render(id, 'markdown'),
  ];
  for (const text of texts)
    expect(squeezed(String(text))).toMatch(/Recommendation.*Harbourlinerenewed\.[^]*provedright:walkaway/);

  const head = /Trail (\w{64})/.exec(parts['word/footer1.xml']!)![1]!;
  for (const page of pages) expect(page).toMatch(new RegExp(`Debate${id}.*Trail${head}`));
  await moot.outcome(id, { result: 'bad' });
  const trail = join(h.home, 'trail.jsonl');
  await moot.exportTrail(id, trail);
  expect(await moot.verify(trail, { head })).toMatchObject({ ok: true });
  await expect(moot.render(id, 'odt' as never)).rejects.toThrow('Choose from markdown, html, docx, pdf');
});

test.each([
  ['council', 'Answer'],
  ['adversarial', 'Ruling'],
  ['duel', 'Ruling'],
])('HTTP gives a %s as Word and as PDF', async (protocol, heading) => {
  const { url, run } = await serve({ seats: { default: 'a/member' } });
  const { id } = await run({ brief: BRIEF, protocol, review: 'flag' });
  const [word, pdf] = await Promise.all(['docx', 'pdf'].map((ending) => fetch(`${url}/debates/${id}/memo.${ending}`)));
  expect(word!.headers.get('content-type')).toBe(
    'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  );
  expect(partsOf(Buffer.from(await word!.arrayBuffer()))['word/document.xml']).toContain(heading);
  expect([pdf!.headers.get('content-type'), pdf!.headers.get('content-disposition')]).toEqual([
    'application/pdf',
    'attachment; filename="memo.pdf"',
  ]);
  expect(pagesOf(Buffer.from(await pdf!.arrayBuffer()))[0]).toContain(heading);
});

test('`show -o` goes by the ending, refuses a PDF that it cannot print, and takes a font from the config', async () => {
  const place = new Place();
  const { cwd, moot } = await commandsIn(place, {});
  await (await place.open()).append('deal', numbered([started('deal', { question: `Buy ${RARE}?` }), completed]));
  const written = async (name: string, ...flags: string[]) => {
    expect(await moot('show', 'deal', '-o', name, ...flags)).toMatchObject({ code: 0 });
    return readFileSync(join(cwd, name));
  };

  expect(partsOf(await written('Board.DOCX'))['word/document.xml']).toContain(`Buy ${RARE}?`);
  expect(partsOf(await written('all.docx', '--transcript'))['word/document.xml']).toContain('Usage');
  expect(String(await written('board.odt'))).toMatch(/^# Buy/);

  expect(await moot('show', 'deal', '-o', 'board.pdf')).toMatchObject({
    code: 2,
    out: expect.stringMatching(/^# Buy/),
    err: expect.stringMatching(/board\.pdf.*\.docx.*\n.*moot show deal -o/),
  });
  expect(existsSync(join(cwd, 'board.pdf'))).toBe(false);
  mkdirSync(join(cwd, 'setup'));
  writeFileSync(join(cwd, 'setup/square.ttf'), fontWith(RARE));
  writeFileSync(join(cwd, 'setup/moot.yaml'), 'print: { fonts: [square.ttf] }');
  expect(pagesOf(await written('board.pdf', '-c', 'setup/moot.yaml'))[0]).toContain(`Buy${RARE}?`);
});
