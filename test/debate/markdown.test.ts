import fc from 'fast-check';
import { marked } from 'marked';
import { modelMarkdown } from '../../domain/render/markdown';

const LIVE = ['<img src=x>', '![a](http://example.com/a.png)', '<script>'];
const FENCES = ['```', '````', '~~~', '```js', '```\t', '```~', '`'];
const INDENTS = ['', '', ' ', '   ', '    ', '\t', '- ', '> ', '1. '];

test("however a model's code fences stand, nothing after them becomes HTML or an image", () => {
  const line = fc.tuple(fc.constantFrom(...INDENTS), fc.constantFrom(...LIVE, ...FENCES, ...FENCES, 'words', ''));
  const markdown = fc.array(line, { maxLength: 8 }).map((lines) => lines.map((parts) => parts.join('')).join('\n'));
  fc.assert(
    fc.property(markdown, (text) => !/<(img|script)/.test(marked.parse(modelMarkdown(text), { async: false }))),
    { seed: 5, numRuns: 5000 },
  );
});

test('code keeps its angle brackets', () => {
  expect(modelMarkdown('```ts\nList<Item>\n```')).toBe('```ts\nList<Item>\n```');
});
