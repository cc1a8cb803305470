import fc from 'fast-check';
import { marked } from 'marked';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmStrikethroughFromMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmStrikethrough } from 'micromark-extension-gfm-strikethrough';
import { gfmTable } from 'micromark-extension-gfm-table';
import { parseMarkdown, toMarkdown } from '../../client/render/markdown';
import {
  blocks,
  bullets,
  code,
  emphasis,
  footnoteDefinition,
  footnoteReference,
  heading,
  inline,
  listItem,
  modelMarkdown,
  numbered,
  pageBreak,
  paragraph,
  paragraphs,
  quote,
  section,
  sourceLink,
  strong,
  table,
} from '../../domain/render/document';
import { oneLine } from '../../domain/text/printable';

/** As a reader's program would parse it, with HTML and links live. */
const parse = (markdown: string) =>
  fromMarkdown(markdown, {
    extensions: [gfmTable(), gfmStrikethrough()],
    mdastExtensions: [gfmTableFromMarkdown(), gfmStrikethroughFromMarkdown()],
  });
const walk = (node: Nodes): Nodes[] => [node, ...('children' in node ? node.children.flatMap(walk) : [])];
const shape = (node: Nodes): unknown =>
  'children' in node ? { [node.type]: node.children.map(shape) } : { [node.type]: 'value' in node && node.value };

const LIVE = ['<img src=x>', '![a](http://example.com/a.png)', '<script>', '[a](javascript:b)', '<javascript:b>'];
const FENCES = ['```', '````', '~~~', '```js', '```\t', '```~', '`'];
const SYNTAX = [
  ...LIVE,
  ...FENCES,
  ...'*_~`#>+=-|:\\[]()<>&!;@. \n\t\r\x1b\u202e\u00a0aé1😀',
  ...['**', '---', '1. ', '2) ', '\n\n', '&amp;', '&#27;', '&#x3c;', '<1@a.bc>', '<!--', '[1]: ', '[1]', 'a_b', '|-|'],
];
const hostile = fc.array(fc.constantFrom(...SYNTAX), { maxLength: 10 }).map((parts) => parts.join(''));

test('whatever the text, and wherever it stands, it is read back as that text and adds no structure', () => {
  const words = fc.oneof(hostile, hostile, fc.string({ unit: 'grapheme' })).filter((text) => oneLine(text) !== '');
  fc.assert(
    fc.property(words, words, (a, b) => {
      const document = blocks(
        heading(1, a),
        section(inline`${a}: ${b}`, a, paragraphs(b), quote(a, b)),
        paragraph(inline`${strong(a)} (${b}): ${emphasis(b)} ${a}${b}`),
        bullets([a, listItem(b, bullets([a]))]),
        table([a, b], [[b, strong(a)]]),
        numbered([a, b]),
      );
      const read = parse(toMarkdown(document)).children;
      expect(read.map(shape)).toEqual(document.map(shape));
      expect(shape(read[2]!)).toEqual({ paragraph: [{ text: oneLine(a) }] });
    }),
    { seed: 13, numRuns: 200 },
  );
});

test("whatever a model's Markdown, it holds no HTML, image, script link or control character, and ends where it ends", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const markdown = toMarkdown(modelMarkdown(text), section('Next', paragraph('End.')));
      const read = parse(markdown);
      const live = walk(read).filter(
        (node) =>
          /html|image|definition/.test(node.type) || (node.type === 'link' && !/^(http|mailto):/.test(node.url)),
      );
      expect(live).toEqual([]);
      expect(markdown).not.toMatch(/[^\P{Cc}\t\n]|\u202e/u);
      expect(read.children.slice(-2).map(shape)).toEqual([
        { heading: [{ text: 'Next' }] },
        { paragraph: [{ text: 'End.' }] },
      ]);
    }),
    { seed: 13, numRuns: 500 },
  );
});

test("however a model's code fences stand, a parser other than ours finds no HTML or image after them", () => {
  const indents = fc.constantFrom('', '', ' ', '   ', '    ', '\t', '- ', '> ', '1. ');
  const line = fc.tuple(indents, fc.constantFrom(...LIVE, ...FENCES, ...FENCES, 'words', ''));
  const markdown = fc.array(line, { maxLength: 8 }).map((lines) => lines.map((parts) => parts.join('')).join('\n'));
  fc.assert(
    fc.property(
      markdown,
      (text) => !/<(img|script)/.test(marked.parse(toMarkdown(modelMarkdown(text)), { async: false })),
    ),
    { seed: 5, numRuns: 5000 },
  );
});

test.each([
  ['code with angle brackets', '```ts\nList<Item>\n```'],
  ['a link to the web', 'See [the filing](https://example.com/10-k).'],
  ['its own bullets and amounts', 'Costs\n=====\n*   ~$5M [1]\n*   2 * 3\n\n|a|b|\n|-|-|\n|1|2|'],
])("a model's Markdown keeps %s", (_, markdown) => {
  expect(toMarkdown(modelMarkdown(markdown))).toBe(markdown);
});

test('ordinary text gets no escapes, and tables no padding', () => {
  const text = 'R&D and risk_officer: $1,200.50 (+3%), churn <5% & margin > 2.';
  expect(
    toMarkdown(
      bullets([text, [emphasis('a_Q4_K_M'), ' ', code('id')]]),
      table(
        ['Risk', 'Gap'],
        [
          ['A long cell', '+0.5'],
          ['', 0],
        ],
      ),
    ),
  ).toBe(`- ${text}\n- *a_Q4_K_M* \`id\`\n\n| Risk | Gap |\n| --- | --- |\n| A long cell | +0.5 |\n|  | 0 |`);
});

test('what is empty is left out', () => {
  expect(section('Risks', table(['Risk'], []), bullets([' ', false]), paragraphs('\n\n'), modelMarkdown(' '))).toEqual(
    [],
  );
});

test.each([
  ['lists nested thousands deep', `${'- '.repeat(10_000)}<b>`],
  ['quotes nested thousands deep', `${'>'.repeat(10_000)} <b>`],
  ['thousands of emphasis markers', `${'*a '.repeat(10_000)}<b>`],
])('a runaway reply with %s is shown whole, as code', (_, markdown) => {
  expect(toMarkdown(modelMarkdown(markdown))).toBe(`\`\`\`\n${markdown}\n\`\`\``);
});

test('emphasis below a fixed depth is shown as typed', () => {
  const nodes = parseMarkdown(`${'**'.repeat(40)}a${'**'.repeat(40)}`).flatMap(walk);
  expect(nodes.filter(({ type }) => type === 'strong')).toHaveLength(31);
  expect(nodes.at(-1)).toEqual({ type: 'text', value: `${'**'.repeat(9)}a${'**'.repeat(9)}` });
});

test('an image is shown as typed, and does not become a link', () => {
  const markdown = toMarkdown(modelMarkdown('See ![a](http://example.com/a.png).'));
  expect(parse(markdown).children.map(shape)).toEqual([
    { paragraph: [{ text: 'See ![a](http://example.com/a.png).' }] },
  ]);
});

test('footnotes are numbered by first mention, and listed where the first is defined', () => {
  const span = { source: '*lease*.pdf', location: 'p. 2', hash: 'a', start: 0, end: 1 };
  const notes = section(
    'Receipts',
    footnoteDefinition('unused', 'Never.'),
    footnoteDefinition('later', 'Second.', 'More.'),
    footnoteDefinition('a b]', paragraph(inline`${sourceLink(span)}: “May”`)),
    footnoteDefinition('later', 'Again.'),
  );
  const marks = ['a b]', 'later', 'a b]'].map(footnoteReference);
  expect(toMarkdown(paragraph(['Ends in May.', marks]), pageBreak(), notes, section('End', 'Done.'))).toBe(
    'Ends in May.[^1][^2][^1]\n\n## Receipts\n\n[^1]: \\*lease\\*.pdf, p. 2: “May”\n\n[^2]: Second.\n\n    More.\n\n## End\n\nDone.',
  );
  expect(toMarkdown('Nothing cited.', notes)).toBe('Nothing cited.');
  expect(() => toMarkdown(paragraph(marks))).toThrow('never defined');
});

test('no text can pass for the mark of a footnote', () => {
  expect(toMarkdown('Sales doubled.[^1]', modelMarkdown('Sales doubled.[^1]'))).toBe(
    'Sales doubled.\\[^1]\n\nSales doubled.\\[^1]',
  );
});
