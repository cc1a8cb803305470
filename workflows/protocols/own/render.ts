import type { DebateRecord } from '../../../domain/debate/record';
import { hasEvidence } from '../../../domain/evidence/case-file';
import { withoutIds } from '../../../domain/evidence/inline-ids';
import { seatName } from '../../../domain/models/seats';
import {
  blocks,
  emphasis,
  modelMarkdown,
  paragraph,
  section,
  table,
  type Block,
} from '../../../domain/render/document';
import { headingsOf } from '../../../domain/render/headings';
import { conflictsSection } from '../../../domain/render/reading';
import { Receipts } from '../../../domain/render/receipts';
import { DIMENSIONS } from '../../../domain/review/score';

/** The answer, with the judges' scores and the checked evidence where there are any. */
export function render(record: DebateRecord): Block[] {
  const { answer, brief, citations, scores, settings } = record;
  const words = headingsOf(brief);
  const receipts = new Receipts(record);
  const rows = scores.map((score) => [
    seatName(score.subject, settings),
    seatName(score.judge, settings),
    ...DIMENSIONS.map((dimension) => score[dimension]),
  ]);
  const unchecked = answer && hasEvidence(record) && citations.length === 0;
  return blocks(
    section(words.answer, answer && modelMarkdown(withoutIds(answer))),
    unchecked && paragraph(emphasis('This is free text, so nothing here was checked against the sources.')),
    section("The judges' scores, out of 5", table(['Seat', 'Judge', 'Grounding', 'Risks', 'Actionability'], rows)),
    conflictsSection(record, receipts),
    citations.length > 0 && receipts.evidence(),
    receipts.section(),
  );
}
