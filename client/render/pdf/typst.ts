// Writes a document in the language of Typst (https://typst.app/docs), the typesetter behind the PDF.
// Text only ever stands in a string literal, where nothing but a quote and a backslash has a meaning.
import type * as mdast from 'mdast';
import type { PrintConfig } from '../../../domain/config/config';
import { descendants, plainText } from '../../../domain/render/tree';
import { columnShares, isRightToLeft, layOut, runText, TABLE, type DocumentFile } from '../layout';

const PAPERS = { a4: 'a4', letter: 'us-letter' };
const MARKS = { strong: 'strong', emphasis: 'emph', delete: 'strike' };
/** Deeper lists and quotes are not indented further, or no room would be left for their text. */
const MAX_NESTING = 9;

/** A table or list item of this size is sure to fit a page. */
const UNSPLIT = { characters: 1200, nodes: 100 };

/** Breaking a word anywhere takes Typst quadratic time, so a runaway word is cut into pieces by zero-width spaces. */
const RUNAWAY_WORD = /[!-~]{300,}/g;
const PIECE = new RegExp(`.{${TABLE.word}}`, 'g');

function literal(text: string): string {
  const breakable = text.replace(RUNAWAY_WORD, (word) => word.replace(PIECE, '$&\u200b'));
  return `"${breakable.replace(/["\\]/g, '\\$&')}"`;
}

const preamble = ({ title, header, footer, language = 'en' }: DocumentFile, { paper }: PrintConfig): string => `
#let (accent, muted, hairline) = (rgb("1f4670"), rgb("58616d"), 0.5pt + rgb("c9ccd1"))
// A long address or number may break anywhere, where it would run off the page or out of its cell.
#let wrapping(length, body) = {
  show regex("[[:graph:]]{" + str(length) + ",}"): word => word.text.clusters().join(box())
  body
}
#let aside(color, fill, body) = block(width: 100%, stroke: (left: 2pt + color), fill: fill, inset: (x: 9pt, y: 6pt), body)
#let from-right(body) = block(width: 100%, { set text(dir: rtl); body })
#set document(title: ${literal(title)}, author: "moot")
#set text(font: "Libertinus Serif", size: 11pt, lang: ${literal(language)})
#set par(leading: 0.55em, spacing: 0.9em)
#set page(
  paper: "${PAPERS[paper]}",
  margin: (x: 22mm, top: 22mm, bottom: 25mm),
  header: align(right, text(8pt, muted, ${literal(header)})),
  footer: text(8pt, muted, grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    ${literal(footer.join('\n'))},
    context counter(page).display("1 / 1", both: true),
  )),
)
#show heading: set text(accent, 11pt)
#show heading: set block(above: 1.4em, below: 0.75em)
#show heading.where(level: 1): set text(18pt)
#show heading.where(level: 2): set text(13.5pt)
#show heading.where(level: 3): set text(12pt)
#set list(spacing: 0.8em)
#set enum(spacing: 0.8em)
#set table(stroke: (x: none, y: hairline), inset: 5pt, fill: (_, row) => if row == 0 { rgb("f1f0eb") })
#show table: set text(10pt)
#show table: wrapping.with(${TABLE.word + 1})
#show table.cell.where(y: 0): set text(weight: "bold")
#set footnote.entry(indent: 0pt)
#show: wrapping.with(70)
`;

export function toTypst(file: DocumentFile, config: PrintConfig): string {
  const { before, notes, after } = layOut(file.content);
  const mentioned = new Set<string>();

  function blocks(nodes: mdast.Nodes[], depth = 0): string {
    return nodes.map((node) => block(node, depth)).join('\n\n');
  }

  function block(node: mdast.Nodes, depth: number): string {
    if (depth >= MAX_NESTING && (node.type === 'list' || node.type === 'blockquote'))
      return blocks(node.children, depth);
    switch (node.type) {
      case 'heading':
        return directed(node, `#heading(level: ${node.depth})[${line(node.children)}]`);
      case 'paragraph':
      case 'tableCell':
        return directed(node, line(node.children));
      case 'blockquote': {
        const colors = node.data?.callout ? 'rgb("b7791f"), rgb("fdf3dc")' : 'hairline.paint, none';
        return `#aside(${colors})[${blocks(node.children, depth + 1)}]`;
      }
      case 'list':
        return list(node, depth);
      case 'listItem':
        return blocks(node.children, depth);
      case 'table':
        return withItsNotes(node, table(node));
      case 'code':
        return `#raw(block: true, ${literal(node.value)})`;
      case 'thematicBreak':
        return '#line(length: 100%, stroke: hairline)';
      case 'pageBreak':
        return depth === 0 ? '#pagebreak(weak: true)' : '';
      default:
        return `#${literal(plainText(node))}`;
    }
  }

  function list(node: mdast.List, depth: number): string {
    const draw = (items: mdast.ListItem[], skipped: number): string => {
      const opening = node.ordered ? `enum(start: ${(node.start ?? 1) + skipped}, ` : 'list(';
      return `#${opening}tight: false, ${items.map((item) => `[${block(item, depth + 1)}]`).join(', ')})`;
    };
    if (!hasMarks(node)) return draw(node.children, 0);
    return node.children.map((item, index) => withItsNotes(item, draw([item], index))).join('\n\n');
  }

  function table(node: mdast.Table): string {
    const shares = columnShares(node);
    const [head, ...rows] = node.children.map((row) => row.children.map((cell) => `[${block(cell, 1)}],`).join(' '));
    const columns = shares.map((share) => `${share.toFixed(4)}fr,`).join(' ');
    const align = shares.map((_, column) => `${node.align?.[column] ?? 'start'},`).join(' ');
    return `#table(columns: (${columns}), align: (${align}), table.header(${head}),\n${rows.join('\n')})`;
  }

  function line(nodes: mdast.PhrasingContent[]): string {
    const parts = nodes.map((node, index) => {
      const next = nodes[index + 1];
      switch (node.type) {
        case 'strong':
        case 'emphasis':
        case 'delete':
          return `#${MARKS[node.type]}[${line(node.children)}]`;
        case 'inlineCode':
          return `#raw(${literal(node.value)})`;
        case 'break':
          return '#linebreak()';
        case 'footnoteReference':
          return footnote(node.identifier) + (next?.type === node.type ? '#super(",")' : '');
        default:
          return `#${literal(runText(node, next))}`;
      }
    });
    return parts.join('');
  }

  function footnote(number: string): string {
    if (mentioned.has(number)) return `#footnote(<note-${number}>)`;
    mentioned.add(number);
    return `#footnote[#h(0.3em)${blocks(notes[Number(number) - 1]?.children ?? [], 1)}]<note-${number}>`;
  }

  return preamble(file, config) + blocks([...before, ...after]);
}

const directed = (node: mdast.Nodes, text: string): string => (isRightToLeft(node) ? `#from-right[${text}]` : text);

const hasMarks = (node: mdast.Nodes): boolean => descendants([node]).some(({ type }) => type === 'footnoteReference');

/** Typst moves a block on to the page that has room for its footnotes only if the block cannot be split. */
function withItsNotes(node: mdast.Nodes, text: string): string {
  const short = plainText(node).length <= UNSPLIT.characters && descendants([node]).length <= UNSPLIT.nodes;
  return short && hasMarks(node) ? `#block(breakable: false, width: 100%)[${text}]` : text;
}
