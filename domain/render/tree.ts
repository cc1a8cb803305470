import type { Nodes } from 'mdast';
import { mergeText } from './document';

/** The nodes and all that they hold, in reading order. */
export function descendants(nodes: Nodes[]): Nodes[] {
  return nodes.flatMap((node) => [node, ...('children' in node ? descendants(node.children) : [])]);
}

/** A copy in which `replace` has had its say on each node, in reading order. Undefined keeps a node and looks inside. */
export function rewrite<Node extends Nodes>(nodes: Node[], replace: (node: Nodes) => Nodes[] | undefined): Node[] {
  const visit = (node: Nodes): Nodes[] =>
    replace(node) ?? [
      'children' in node ? ({ ...node, children: rewrite<Nodes>(node.children, replace) } as Nodes) : node,
    ];
  return mergeText(nodes.flatMap(visit)) as Node[];
}

export function plainText(node: Nodes): string {
  if ('children' in node) return node.children.map(plainText).join('');
  return 'value' in node ? node.value : '';
}
