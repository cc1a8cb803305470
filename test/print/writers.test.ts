import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { toDocx } from '../../client/render/docx/docx';
import { toHtml } from '../../client/render/html';
import { layOut } from '../../client/render/layout';
import { toMarkdown } from '../../client/render/markdown';
import { toPdf } from '../../client/render/pdf/pdf';
import * as d from '../../domain/render/document';
import { plainText } from '../../domain/render/tree';
import { newFolder } from '../archive/places';
import { fontWith, pagesOf, partsOf, squeezed } from './files';

const A4 = { paper: 'a4' as const, fonts: [] };
const fileOf = (...content: d.Content[]) => ({
  title: 'Buy?',
  content: d.blocks(d.heading(1, 'Buy?'), content),
  header: 'Confidential',
  footer: ['Debate deal-1', 'Trail abc123'],
});
const SCRIPTS = 'Łódź Việt Ελλάδα Привет їґ';
const MEMO = fileOf(
  d.section(
    'Recommendation',
    d.paragraph([SCRIPTS, d.footnoteReference('lease'), d.footnoteReference('cash')]),
    d.numbered(['Sign', d.listItem('Pay', d.bullets(['later']))]),
  ),
  d.pageBreak(),
  d.section(
    'Options',
    d.table(
      ['Option', 'For'],
      [
        ['Walk away', ['Cheap', d.footnoteReference('price')]],
        ['Wait', ['Safe', d.footnoteReference('lease')]],
      ],
    ),
  ),
  d.section(
    'Receipts',
    ['price', 'cash', 'lease'].map((name) => d.footnoteDefinition(name, `About the ${name}.`)),
  ),
);
const count = (text: string, part: string) => text.split(part).length - 1;

test('a PDF has each footnote on the page that first mentions it, and the footer on every page', async () => {
  const [first, second, ...more] = pagesOf(await toPdf(MEMO, A4));
  expect(more).toEqual([]);
  expect(first).toContain(squeezed(SCRIPTS));
  expect(first).toMatch(/Aboutthelease.*Aboutthecash.*Debatedeal-1Trailabc1231\/2/);
  expect(first).not.toMatch(/Options|price/);
  expect(second).toMatch(/Options.*Walkaway.*Abouttheprice.*Debatedeal-1Trailabc1232\/2/);
  expect(second).not.toMatch(/lease|Receipts/);
});

test('the footnotes of a list that runs over several pages stay with their items', async () => {
  const names = Array.from({ length: 90 }, (_, index) => `${index}x`);
  const file = fileOf(
    d.numbered(names.map((name) => [`Claim ${name}`, d.footnoteReference(name)])),
    names.map((name) => d.footnoteDefinition(name, `Quote ${name}`)),
  );
  const pages = pagesOf(await toPdf(file, A4));
  expect(pages.at(-1)).toContain('90.Claim89x');
  for (const page of pages) expect(page.match(/(?<=Quote)\d+/g)).toEqual(page.match(/(?<=Claim)\d+/g));
});

test("a Word file has Word's own headings, lists, tables, footnotes and page numbers", async () => {
  const parts = partsOf(await toDocx(MEMO, { ...A4, paper: 'letter' }));
  const body = parts['word/document.xml']!;
  expect(body).toContain(SCRIPTS);
  expect(body.match(/(?<=w:val=")Heading\d/g)).toEqual(['Heading1', 'Heading2', 'Heading2']);
  expect(body.match(/(?<=<w:footnoteReference w:id=")\d/g)).toEqual(['1', '2', '3']);
  expect(['<w:numPr>', '<w:tr>', '<w:tblHeader', '<w:pageBreakBefore'].map((tag) => count(body, tag))).toEqual([
    3, 3, 1, 1,
  ]);
  expect(body).toContain('w:w="12240"');
  expect(parts['word/footnotes.xml']).toMatch(/w:id="1".*the lease.*w:id="2".*the cash.*w:id="3".*the price/);
  expect(parts['word/footer1.xml']).toMatch(/Debate deal-1.*>PAGE<.*>NUMPAGES<.*Trail abc123/);
  expect(parts['word/header1.xml']).toContain('Confidential');
});

test('an HTML file links each mark to its footnote', async () => {
  const html = await toHtml(MEMO, undefined as never);
  expect(html.match(/(?<=href="#receipt-)\d/g)).toEqual(['1', '2', '3', '1']);
  expect(html).toMatch(
    /page-break".*Receipts<\/h2><ol class="receipts"><li id="receipt-1">About the lease.*Trail abc123/,
  );
});

test("no text is taken for the typesetter's code or for XML", async () => {
  const syntax = [...'"\\#$[]()<>&*_`@=/\'~', '#panic()', '\\u{41}', '//', '/*', '</w:t>', '&amp;', 'a', '1.'];
  const texts = fc
    .sample(fc.array(fc.constantFrom(...syntax), { minLength: 1, maxLength: 6 }), { seed: 16, numRuns: 40 })
    .map((parts, index) => `${index}:${parts.join('')}`);
  const places = texts.map((text) => [d.heading(2, text), d.bullets([d.strong(text), d.code(text)])]);
  const file = {
    ...fileOf(places, d.table(['Text'], [[texts[0]]]), 'Odd \ud800 \uffff'),
    title: '"\\',
    footer: ['"\\'],
  };

  const pdf = pagesOf(await toPdf(file, A4)).join('');
  expect(texts.filter((text) => count(pdf, text) < 3)).toEqual([]);
  const xml = partsOf(await toDocx(file, A4))['word/document.xml']!;
  const entities = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };
  const words = xml.replace(/<[^>]*>/g, '').replace(/&(\w+);/g, (_, name) => entities[name]);
  expect(texts.filter((text) => count(words, text) < 3)).toEqual([]);
  expect(xml).not.toContain('\uffff');
});

test("whatever a model's Markdown, both files are written", async () => {
  const syntax = [
    '# ',
    '- ',
    '> ',
    '1. ',
    '\n',
    '\n\n',
    '  ',
    '```',
    '**',
    '~~',
    '|',
    '|-|\n',
    '---',
    'a',
    '[^1]',
    '\\',
  ];
  const replies = fc.sample(fc.array(fc.constantFrom(...syntax), { minLength: 5, maxLength: 14 }), {
    seed: 16,
    numRuns: 150,
  });
  const deep = ['> '.repeat(31), '- '.repeat(31), '**'.repeat(40)].map((opening) => [opening, 'a', '**'.repeat(40)]);
  const file = fileOf(
    [...replies, ...deep].map((parts) => d.modelMarkdown(parts.join(''))),
    'The end.',
  );
  expect(pagesOf(await toPdf(file, A4)).at(-1)).toContain('Theend.');
  expect(partsOf(await toDocx(file, A4))['word/document.xml']).toContain('The end.');
});

test('a runaway word is printed whole', async () => {
  const text = pagesOf(await toPdf(fileOf('w'.repeat(50_000)), A4)).join('');
  expect(count(text, 'w')).toBe(50_000);
});

test("a model's headings go under their section's, and a table too wide for a page becomes a list", () => {
  const cells = [...'abcdefghijk'];
  const wide = [cells, cells.map(() => '-'), cells.keys()].map((row) => `|${[...row].join('|')}|`).join('\n');
  const { before } = layOut(d.section('Answer', d.modelMarkdown(`### A\n# B\n#### C\n\n${wide}`)));
  expect(toMarkdown(before)).toMatch(/^## Answer\n\n### A\n\n### B\n\n#### C\n\n- \*\*a:\*\* 0\n {2}- \*\*b:\*\* 1\n/);
  expect(plainText(before.at(-1)!)).toMatch(/k: 10$/);
});

describe('a letter that no font has', () => {
  // So rare that no machine's own fonts are likely to have it.
  const letter = '\u{31350}';
  const file = fileOf(`Ask ${letter} today`);

  test('is refused, with the two ways out, and Word takes it', async () => {
    await expect(toPdf(file, A4)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(new RegExp(`${letter}.*\\.docx.*print\\.fonts`)),
    });
    expect(partsOf(await toDocx(file, A4))['word/document.xml']).toContain(letter);
  });

  test("is printed in the config's font", async () => {
    const font = join(newFolder(), 'square.ttf');
    writeFileSync(font, fontWith(letter));
    expect(pagesOf(await toPdf(file, { ...A4, fonts: [font] }))[0]).toContain(`Ask${letter}today`);
  });

  test.each([
    ['absent.ttf', /print\.fonts: cannot read absent\.ttf/],
    ['package.json', /print\.fonts: package\.json is not a TrueType/],
  ])('is not helped by %s', (font, message) => expect(toPdf(file, { ...A4, fonts: [font] })).rejects.toThrow(message));
});

test('a symbol that no font has is printed as its code', async () => {
  expect(pagesOf(await toPdf(fileOf('Met \u{10fabc} twice'), A4))[0]).toContain('Met[U+10FABC]twice');
});

test('a file says what language it is in', async () => {
  const german = { ...MEMO, language: 'de' };
  expect(partsOf(await toDocx(german, A4))['word/styles.xml']).toContain('<w:lang w:val="de"');
});
