import type { Ask } from '../../domain/debate/ask';
import type { DebateRecord } from '../../domain/debate/record';
import {
  blocks,
  bullets,
  callout,
  emphasis,
  heading,
  inline,
  paragraph,
  section,
  strong,
  type Block,
} from '../../domain/render/document';
import { headingsOf } from '../../domain/render/headings';
import { Receipts, redrawn } from '../../domain/render/receipts';
import { usageText } from '../../domain/render/words';
import { toMarkdown } from './markdown';

/** An answer with its evidence and receipts, as Markdown. */
export function renderAsk(record: DebateRecord, ask: Ask): string {
  const receipts = new Receipts(record);
  return `${toMarkdown(answerContent(record, ask, receipts), receipts.section())}\n`;
}

/** Every question and its answer, with one list of receipts. Nothing if there are none. */
export function asksSection(record: DebateRecord): Block[] {
  const receipts = new Receipts(record);
  const exchanges = record.asks.map((ask) => [
    heading(3, ask.question),
    paragraph(emphasis([ask.by, ask.at.slice(0, 10), ask.model, usageText(ask.usage)].filter(Boolean).join(' · '))),
    answerContent(record, ask, receipts),
  ]);
  return blocks(section(headingsOf(record.brief).asks, exchanges), receipts.section());
}

function answerContent({ brief }: DebateRecord, ask: Ask, receipts: Receipts): Block[] {
  const words = headingsOf({ ...brief, question: ask.question });
  const shown = ask.citations.filter(({ removed }) => !removed);
  const isOwnSentence = ({ claim }: { claim: string }): boolean => ask.answer.includes(claim);
  const marks = [
    ...shown.map((citation) => ({ text: citation.claim, draw: () => [citation.claim, receipts.mark(citation)] })),
    ...ask.unbacked.map(({ text, figures }) => ({ text, draw: () => receipts.withMarks(text, figures) })),
  ];
  const caution = ask.silent ? words.silent : !shown.some(({ verdict }) => verdict === 'verified') && words.unreceipted;
  return blocks(
    callout(
      paragraph(strong(caution)),
      ask.warnings.map((warning) => paragraph(inline`${strong('Warning:')} ${warning}`)),
    ),
    ask.answer.split(/\n+/).map((text) => paragraph(redrawn(text, marks))),
    bullets(shown.filter((citation) => !isOwnSentence(citation)).map((citation) => receipts.claim(citation))),
  );
}
