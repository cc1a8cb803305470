import type { List, Nodes, Parents } from 'mdast';
import { h, type ComponentChildren, type VNode } from 'preact';
import { parseMarkdown } from '../../../client/render/markdown';
import { blocks, type Content } from '../../../domain/render/document';
import { Table } from './basics';

const TAGS = { paragraph: 'p', blockquote: 'blockquote', strong: 'strong', emphasis: 'em', delete: 'del' };

const inside = ({ children }: Parents): ComponentChildren => children.map(element);

function plainText(node: Nodes): string {
  if ('children' in node) return node.children.map(plainText).join('');
  return 'value' in node ? node.value : '';
}

function list({ ordered, start, spread, children }: List): VNode {
  const tight = !spread && !children.some((item) => item.spread);
  const items = children.map((item) => (
    <li>{item.children.map((node) => (tight && node.type === 'paragraph' ? inside(node) : element(node)))}</li>
  ));
  return ordered ? <ol start={start ?? 1}>{items}</ol> : <ul>{items}</ul>;
}

function element(node: Nodes): ComponentChildren {
  switch (node.type) {
    case 'modelMarkdown':
      return parseMarkdown(node.value).map(element);
    case 'heading':
      return h(node.depth <= 2 ? 'h2' : 'h3', null, inside(node));
    case 'paragraph':
    case 'blockquote':
    case 'strong':
    case 'emphasis':
    case 'delete':
      return h(TAGS[node.type], null, inside(node));
    case 'list':
      return list(node);
    case 'table': {
      const [head = [], ...rows] = node.children.map((row) => row.children);
      return <Table head={head.map(plainText)} rows={rows.map((cells) => cells.map(inside))} />;
    }
    case 'code':
      return <pre>{node.value}</pre>;
    case 'inlineCode':
      return <code>{node.value}</code>;
    case 'receiptMark':
      return `[${node.number}]`;
    case 'thematicBreak':
      return <hr />;
    case 'break':
      return <br />;
    default:
      return plainText(node);
  }
}

/** Draws a document tree as elements, never as HTML. A model's tags, links and images are shown as typed. */
export function Blocks({ content }: { content: Content }): VNode {
  return <>{blocks(content).map(element)}</>;
}
