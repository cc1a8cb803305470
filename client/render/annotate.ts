import type { Nodes } from 'mdast';
import type { DebateRecord } from '../../domain/debate/record';
import {
  footnoteDefinition,
  footnoteReference,
  inline,
  paragraph,
  sourceLink,
  type Block,
} from '../../domain/render/document';
import { receiptsAmong, shownCitations } from '../../domain/render/receipts';
import { descendants, plainText, rewrite } from '../../domain/render/tree';
import { oneLine } from '../../domain/text/printable';

/**
 * For a protocol that builds its receipts with `receiptMark` and its risks with a plain `table`: gives them what
 * `footnoteReference` and `riskTable` would have. It changes nothing in a document that is built with those.
 */
export function annotate(content: Block[], record: DebateRecord): Block[] {
  return withRiskLevels(withFootnotes(content, record), record);
}

function withFootnotes(content: Block[], record: DebateRecord): Block[] {
  if (!descendants(content).some(({ type }) => type === 'receiptMark')) return content;
  const list = content[content.findLastIndex((node) => node.type === 'heading' && plainText(node) === 'Receipts') + 1];
  const notes = [...receiptsAmong(shownCitations(record)).values()].map(({ check, quote }, index) =>
    footnoteDefinition(String(index + 1), paragraph(inline`${check?.span && sourceLink(check.span)}: “${quote}”`)),
  );
  return rewrite(content, (node) => {
    if (node.type === 'receiptMark') return [footnoteReference(String(node.number))];
    return node === list ? notes : undefined;
  });
}

function withRiskLevels(content: Block[], { memo }: DebateRecord): Block[] {
  const risks = memo?.risks ?? [];
  return content.map((node) => {
    if (node.type !== 'table' || node.data) return node;
    const names = node.children.slice(1).map((row) => plainText(row.children[0] as Nodes));
    const same = names.length === risks.length && risks.every(({ risk }, index) => oneLine(risk) === names[index]);
    return same ? { ...node, data: { risks } } : node;
  });
}
