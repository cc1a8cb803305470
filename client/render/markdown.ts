// The packages imported here are ES modules, so the build bundles them into this file. Import them nowhere else.
import type { Nodes, Parents } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFootnoteToMarkdown } from 'mdast-util-gfm-footnote';
import { gfmStrikethroughFromMarkdown, gfmStrikethroughToMarkdown } from 'mdast-util-gfm-strikethrough';
import { gfmTableFromMarkdown, gfmTableToMarkdown } from 'mdast-util-gfm-table';
import { defaultHandlers, toMarkdown as serialize, type Options } from 'mdast-util-to-markdown';
import { gfmStrikethrough } from 'micromark-extension-gfm-strikethrough';
import { gfmTable } from 'micromark-extension-gfm-table';
import { blocks, mergeText, type Block, type Content, type ModelMarkdown } from '../../domain/render/document';
import { numberFootnotes } from '../../domain/render/footnotes';
import { rewrite } from '../../domain/render/tree';
import { printable } from '../../domain/text/printable';

/** Lists, quotes and emphasis nested deeper than this are shown as typed, since every format walks them recursively. */
const MAX_DEPTH = 32;
/** Parsing takes quadratic time or worse on these, and a model that repeats itself can write thousands of them. */
const MAX_MARKERS = 4000;
const MARKER = /[*_~`|[\n]/g;
const TOO_DEEP = new RegExp(`^(?:[ \\t]*(?:>|(?:[-+*]|\\d+[.)])[ \\t])){${MAX_DEPTH}}`, 'm');
const SAFE_URL = /^(https?:\/\/|mailto:)/i;
/** Every tag, link, image, link definition, footnote mark and code fence has one of these in it. */
const MAY_BE_ACTIVE = /<|\][(:]|\[\^|```|~~~/;

/**
 * A model's Markdown as an inert tree. HTML, images and link definitions become the text that was typed, and so do
 * links, except those to a web or mail address when `links` is set. Markdown that is too costly to parse becomes one
 * code block.
 */
export function parseMarkdown(markdown: string, { links = false } = {}): Block[] {
  if (TOO_DEEP.test(markdown) || (markdown.match(MARKER)?.length ?? 0) > MAX_MARKERS)
    return [{ type: 'code', value: markdown }];
  const typed = ({ position }: Nodes): Nodes => ({
    type: 'text',
    value: markdown.slice(position?.start.offset, position?.end.offset),
  });
  const inert = (node: Nodes, depth: number): Nodes => {
    const { type } = node;
    // With images turned off below, one is parsed as "!" and a link.
    const image = markdown[(node.position?.start.offset ?? 0) - 1] === '!';
    if (type === 'link' && (image || !links || !SAFE_URL.test(node.url))) return typed(node);
    if (depth > MAX_DEPTH && ['emphasis', 'strong', 'delete'].includes(type)) return typed(node);
    if (depth > MAX_DEPTH && ['list', 'blockquote'].includes(type))
      return { type: 'paragraph', children: [typed(node)] } as Nodes;
    // A character reference can spell a control character.
    const fields = Object.entries(node).map(([key, value]) => [
      key,
      typeof value === 'string' ? printable(value) : value,
    ]);
    const children = 'children' in node && mergeText(node.children.map((child) => inert(child, depth + 1)));
    return { ...Object.fromEntries(fields), ...(children && { children }) };
  };
  const tree = fromMarkdown(markdown, {
    extensions: [
      gfmTable(),
      gfmStrikethrough(),
      { disable: { null: ['htmlFlow', 'htmlText', 'labelStartImage', 'definition'] } },
    ],
    mdastExtensions: [gfmTableFromMarkdown(), gfmStrikethroughFromMarkdown()],
  });
  return (inert(tree, 0) as Parents).children as Block[];
}

const handlers: Options['handlers'] = {
  root(node, parent, state, info) {
    // The default escapes the "&" of "R&D". Only one that starts a character reference needs it.
    state.unsafe = state.unsafe.map((rule) => (rule.character === '&' ? { character: '&', after: '#?\\w+;' } : rule));
    return defaultHandlers.root(node, parent, state, info);
  },
  text(node, parent, state, info) {
    // The default escapes an underscore near an asterisk, as in *Q4_K_M*, but not near other punctuation.
    const emphasized = parent?.children.length === 1 && ['emphasis', 'strong'].includes(parent.type);
    return defaultHandlers.text(node, parent, state, emphasized ? { ...info, before: '"', after: '"' } : info);
  },
  // Serialising changes a model's bullets and adds escapes, so Markdown with nothing to make inert stays as typed.
  modelMarkdown: ({ value }: ModelMarkdown, _, state, info) =>
    MAY_BE_ACTIVE.test(value)
      ? state.containerFlow({ type: 'root', children: parseMarkdown(value, { links: true }) }, info)
      : value,
};

/** GitHub Flavored Markdown, with no line feed at the end. */
export function toMarkdown(...content: Content[]): string {
  const { before, heading, notes, after } = numberFootnotes(blocks(content));
  const children = rewrite([...before, ...heading, ...notes, ...after], (node) => {
    if (node.type === 'sourceLink') return [{ type: 'text', value: node.value }];
    return node.type === 'pageBreak' ? [] : undefined;
  });
  return serialize(
    { type: 'root', children },
    {
      bullet: '-',
      rule: '-',
      handlers,
      // The default misses a mail autolink that starts with no letter, such as <1@example.com>.
      unsafe: [{ character: '<', after: '[^\\s<>@]+@', inConstruct: 'phrasing' }],
      // With every cell counted as 3 wide, none is padded and the delimiter row is `---`.
      extensions: [
        gfmTableToMarkdown({ stringLength: () => 3 }),
        gfmStrikethroughToMarkdown(),
        gfmFootnoteToMarkdown(),
      ],
    },
  ).trimEnd();
}
