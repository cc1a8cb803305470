import type { FootnoteDefinition, List, Nodes, Parents } from 'mdast';
import { createContext, h, type ComponentChildren, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { isRightToLeft, layOut } from '../../../client/render/layout';
import type { Content, SourceLink } from '../../../domain/render/document';
import { descendants, plainText } from '../../../domain/render/tree';
import { Sources } from '../memo/evidence';
import { SourceText } from '../memo/source-text';
import { Risks } from '../memo/risks';
import { Table } from './basics';

const TAGS = { strong: 'strong', emphasis: 'em', delete: 'del' };

/** Footnote 1 first. */
const Notes = createContext<FootnoteDefinition[]>([]);

const inside = ({ children }: Parents): ComponentChildren => children.map(element);
/** A paragraph needs no tag of its own in a tight list. */
const bare = (node: Nodes): ComponentChildren => (node.type === 'paragraph' ? inside(node) : element(node));
const directionOf = (node: Nodes): 'rtl' | undefined => (isRightToLeft(node) ? 'rtl' : undefined);
const linksIn = (note: FootnoteDefinition): SourceLink[] =>
  descendants([note]).filter((node) => node.type === 'sourceLink');

function list({ ordered, start, spread, children }: List): VNode {
  const tight = !spread && !children.some((item) => item.spread);
  const items = children.map((item) => <li dir={directionOf(item)}>{item.children.map(tight ? bare : element)}</li>);
  return ordered ? <ol start={start ?? 1}>{items}</ol> : <ul>{items}</ul>;
}

/** In a file it links to its footnote. The page's address is taken, so there it opens the source or scrolls. */
function FootnoteMark({ number }: { number: string }): VNode {
  const { open } = useContext(Sources);
  const [link] = linksIn(useContext(Notes)[Number(number) - 1] as FootnoteDefinition);
  const label = link ? `Receipt ${number}: ${link.value}` : `Note ${number}`;
  const props = { class: 'receipt', 'aria-label': label, children: number };
  if (!open) return <a {...props} href={`#receipt-${number}`} />;
  const scroll = (): void => document.getElementById(`receipt-${number}`)?.scrollIntoView();
  return <button {...props} onClick={link ? () => open(link.span) : scroll} />;
}

function Footnote({ note }: { note: FootnoteDefinition }): VNode {
  const { excerpts } = useContext(Sources);
  return (
    <li id={`receipt-${note.identifier}`}>
      {note.children.map(note.children.length === 1 ? bare : element)}
      {linksIn(note).map(({ span }) => {
        const excerpt = excerpts?.get(span);
        return (
          excerpt && (
            <details>
              <summary>In its source</summary>
              <div class="source" tabIndex={0}>
                <SourceText parts={excerpt.parts} marked={[span]} />
              </div>
            </details>
          )
        );
      })}
    </li>
  );
}

function Source({ link: { span, value } }: { link: SourceLink }): VNode {
  const { open } = useContext(Sources);
  if (!open) return <>{value}</>;
  return (
    <button class="link" onClick={() => open(span)}>
      {value}
    </button>
  );
}

function element(node: Nodes): ComponentChildren {
  switch (node.type) {
    case 'heading':
      return h(`h${node.depth}`, { dir: directionOf(node) }, inside(node));
    case 'paragraph':
      return <p dir={directionOf(node)}>{inside(node)}</p>;
    case 'blockquote':
      return <blockquote class={node.data?.callout && 'callout'}>{inside(node)}</blockquote>;
    case 'strong':
    case 'emphasis':
    case 'delete':
      return h(TAGS[node.type], null, inside(node));
    case 'list':
      return list(node);
    case 'table': {
      const [head = [], ...rows] = node.children.map((row) => row.children);
      const props = { head: head.map(plainText), rows: rows.map((cells) => cells.map(inside)) };
      return node.data?.risks ? <Risks {...props} risks={node.data.risks} /> : <Table {...props} />;
    }
    case 'code':
      return <pre>{node.value}</pre>;
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'footnoteReference':
      return <FootnoteMark number={node.identifier} />;
    case 'sourceLink':
      return <Source link={node} />;
    case 'thematicBreak':
      return <hr />;
    case 'pageBreak':
      return <div class="page-break" />;
    case 'break':
      return <br />;
    default:
      return plainText(node);
  }
}

/** Draws a document tree as elements, never as HTML. A model's tags, links and images are shown as typed. */
export function Blocks({ content, under }: { content: Content; under?: number }): VNode {
  const { before, heading, notes, after } = layOut(content, under);
  return (
    <Notes.Provider value={notes}>
      {[...before, ...heading].map(element)}
      {notes.length > 0 && (
        <ol class="receipts">
          {notes.map((note) => (
            <Footnote note={note} />
          ))}
        </ol>
      )}
      {after.map(element)}
    </Notes.Provider>
  );
}
