import type { Conclusion } from '../../domain/debate/conclusion';
import type { Comparison } from '../../domain/debate/comparison';
import { bullets, section, text } from '../../domain/render/markdown';
import { percent } from '../../domain/render/words';

export function renderComparison({ parent, changes, before, after, conclusion_changed, stances }: Comparison): string {
  const line = (when: string, conclusion: Conclusion | null): string => {
    const sure = typeof conclusion?.confidence === 'number' ? ` (${percent(conclusion.confidence)} confident)` : '';
    return `**${when}**${sure}: ${conclusion ? text(conclusion.text, 400) : 'no conclusion.'}`;
  };
  const headline = conclusion_changed
    ? `**The conclusion changed** from “${text(before?.choice ?? '')}” to “${text(after?.choice ?? '')}”.`
    : `**The conclusion held:** “${text(after?.choice ?? '')}”.`;
  return section(
    `What changed since \`${parent}\``,
    conclusion_changed !== null && headline,
    bullets([
      ...(changes.length > 0 ? changes.map((change) => text(change, 400)) : ['The brief and the models are the same.']),
      ...stances.map((stance) => text(`${stance.seat} moved from “${stance.before}” to “${stance.after}”.`)),
      line('Before', before),
      line('Now', after),
    ]),
  );
}
