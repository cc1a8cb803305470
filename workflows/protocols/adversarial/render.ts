import type { Ruling } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { blocks, bullets, paragraphs, section, text } from '../../../domain/render/markdown';
import { evidenceSection } from '../../../domain/render/receipts';
import { percent } from '../../../domain/render/words';

export function rulingBody(record: DebateRecord, ruling: Ruling): string {
  const { winner, confidence, decision, reasons, minority_report, consistent, decided_by } = ruling;
  const standing =
    confidence === null
      ? `Decided by ${text(decided_by)}.`
      : consistent &&
        `The judge ruled the same with the cases in either order. Self-reported confidence: ${percent(confidence)}.`;
  return blocks(
    section(
      `Ruling: ${winner === 'tie' ? 'a tie' : `for the ${winner}`}`,
      `**${text(decision)}**`,
      paragraphs(reasons),
      standing,
    ),
    section('Minority report', paragraphs(minority_report) || 'None: the two sides agreed.'),
    section(
      'Red flags',
      bullets(
        record.red_flags.map(
          ({ flag, round, action }) => `Round ${round}, ${flag.replaceAll('_', ' ')}: ${text(action)}`,
        ),
      ),
    ),
    evidenceSection(record),
  );
}
