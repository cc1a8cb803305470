import type { DebateRecord } from '../../../domain/debate/record';
import { blocks, bullets, paragraph, paragraphs, section, strong, type Block } from '../../../domain/render/document';
import { headingsOf } from '../../../domain/render/headings';
import { conflictsSection } from '../../../domain/render/reading';
import { Receipts } from '../../../domain/render/receipts';
import { percent } from '../../../domain/render/words';
import { oneLine } from '../../../domain/text/printable';
import { spaced } from '../../../domain/text/spaced';

const MAX_HEADLINE = 140;

export function render(record: DebateRecord): Block[] {
  if (!record.ruling) return [];
  const { winner, confidence, decision, reasons, minority_report, consistent, decided_by } = record.ruling;
  const standing =
    confidence === null
      ? `Decided by ${decided_by}.`
      : consistent &&
        `The judge ruled the same with the cases in either order. Self-reported confidence: ${percent(confidence)}.`;
  // The decision's own words: to match them to an option would turn "do not buy" into "buy".
  const headline = oneLine(/^.{20,}?[.!?](?=\s+\p{Lu})/su.exec(decision)?.[0] ?? decision, MAX_HEADLINE);
  const words = headingsOf(record.brief);
  const receipts = new Receipts(record);
  return blocks(
    section(
      `${words.ruling}: ${winner === 'tie' ? 'a tie' : `${headline.replace(/\.$/, '')} (for the ${winner})`}`,
      (winner === 'tie' || headline !== oneLine(decision)) && paragraph(strong(decision)),
      paragraphs(reasons),
      standing,
    ),
    section(words.minorityReport, paragraphs(minority_report.trim() || 'None: the two sides agreed.')),
    section(
      words.redFlags,
      bullets(record.red_flags.map(({ flag, round, action }) => `Round ${round}, ${spaced(flag)}: ${action}`)),
    ),
    conflictsSection(record, receipts),
    section(words.questions, bullets(record.gaps.map(({ question, why }) => [strong(question), ' ', why]))),
    receipts.evidence(),
    receipts.section(),
  );
}
