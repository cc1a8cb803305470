import type { Conclusion } from '../../domain/debate/conclusion';
import type { AddedDocument, Comparison } from '../../domain/debate/comparison';
import {
  bullets,
  code,
  inline,
  paragraph,
  section,
  strong,
  type Block,
  type Inline,
} from '../../domain/render/document';
import { oneLine } from '../../domain/text/printable';
import { count, percent } from '../../domain/render/words';

const MAX_DOCUMENTS = 10;

function documentLine({ name, seats, claims, conflicts }: AddedDocument): Inline {
  const quoted = claims.map((claim) => `“${oneLine(claim, 300)}”`).join(' ');
  return [
    strong(name),
    seats.length > 0
      ? ` is new, and ${count(seats.length, 'seat')} cited it: ${quoted}`
      : ' is new, and no verified claim cites it.',
    conflicts.length > 0 && ` It disagrees with the other documents on: ${conflicts.join('; ')}`,
  ];
}

export function comparisonSection({
  parent,
  changes,
  before,
  after,
  conclusion_changed,
  stances,
  documents,
}: Comparison): Block[] {
  const line = (when: string, conclusion: Conclusion | null): Inline => [
    strong(when),
    typeof conclusion?.confidence === 'number' && ` (${percent(conclusion.confidence)} confident)`,
    `: ${conclusion ? oneLine(conclusion.text, 400) : 'no conclusion.'}`,
  ];
  const headline = conclusion_changed
    ? inline`${strong('The conclusion changed')} from “${before?.choice}” to “${after?.choice}”.`
    : inline`${strong('The conclusion held:')} “${after?.choice}”.`;
  return section(
    inline`What changed since ${code(parent)}`,
    conclusion_changed !== null && paragraph(headline),
    bullets([
      ...(changes.length > 0
        ? changes.map((change) => oneLine(change, 400))
        : ['The brief and the models are the same.']),
      ...documents.slice(0, MAX_DOCUMENTS).map(documentLine),
      documents.length > MAX_DOCUMENTS && `${documents.length - MAX_DOCUMENTS} more new documents are in the JSON.`,
      ...stances.map((stance) => `${stance.seat} moved from “${stance.before}” to “${stance.after}”.`),
      line('Before', before),
      line('Now', after),
    ]),
  );
}
