import type { Conclusion } from '../../domain/debate/conclusion';
import type { Comparison } from '../../domain/debate/comparison';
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
import { percent } from '../../domain/render/words';

export function comparisonSection({
  parent,
  changes,
  before,
  after,
  conclusion_changed,
  stances,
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
      ...stances.map((stance) => `${stance.seat} moved from “${stance.before}” to “${stance.after}”.`),
      line('Before', before),
      line('Now', after),
    ]),
  );
}
