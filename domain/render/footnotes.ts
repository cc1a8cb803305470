import type { FootnoteDefinition } from 'mdast';
import type { Block } from './document';
import { descendants, rewrite } from './tree';

/** A document cut where its first footnote is defined. Each footnote's identifier has become its number. */
export interface Footnoted {
  before: Block[];
  /** The heading of a section that holds nothing but footnotes. */
  heading: Block[];
  /** In the order of first mention. */
  notes: FootnoteDefinition[];
  after: Block[];
}

const isDefinition = (node: { type: string }): node is FootnoteDefinition => node.type === 'footnoteDefinition';

export function numberFootnotes(content: Block[]): Footnoted {
  const definitions = descendants(content).filter(isDefinition);
  const numbers = new Map<string, string>();
  const notes: FootnoteDefinition[] = [];

  function numberOf(identifier: string): string {
    const known = numbers.get(identifier);
    if (known) return known;
    const definition = definitions.find((one) => one.identifier === identifier);
    if (!definition) throw new Error(`The footnote "${identifier}" is mentioned and never defined.`);
    const number = String(notes.length + 1);
    // Word allows no footnote within a footnote.
    const children = rewrite(definition.children, ({ type }) => (type.startsWith('footnote') ? [] : undefined));
    notes.push({ type: 'footnoteDefinition', identifier: number, children });
    numbers.set(identifier, number);
    return number;
  }

  const numbered = (part: Block[]): Block[] =>
    rewrite(part, (node) => {
      if (node.type === 'footnoteReference') return [{ type: node.type, identifier: numberOf(node.identifier) }];
      return isDefinition(node) ? [] : undefined;
    });

  const first = content.findIndex(isDefinition);
  if (first < 0) return { before: numbered(content), heading: [], notes, after: [] };
  const [before, after] = [numbered(content.slice(0, first)), numbered(content.slice(first))];
  const ownSection =
    before.at(-1)?.type === 'heading' && ['heading', 'thematicBreak', 'pageBreak', undefined].includes(after[0]?.type);
  const heading = ownSection ? before.splice(-1) : [];
  return { before, heading: notes.length > 0 ? heading : [], notes, after };
}
