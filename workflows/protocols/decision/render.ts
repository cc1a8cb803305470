import type { Memo } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import {
  blocks,
  bullets,
  inline,
  heading,
  pageBreak,
  riskTable,
  section,
  strong,
  table,
  type Block,
  type Content,
} from '../../../domain/render/document';
import { headingsOf } from '../../../domain/render/headings';
import { conflictsSection } from '../../../domain/render/reading';
import { Receipts } from '../../../domain/render/receipts';
import { DIMENSIONS, type Dimension, type FinalScore } from '../../../domain/review/score';
import { firstPage, worstFirst } from './first-page';

/** Page one stands alone. The analysis follows it, and then an appendix of how the memo was made. */
export function render(record: DebateRecord): Block[] {
  const { memo, brief, settings } = record;
  if (!memo) return [];
  const words = headingsOf(brief);
  const receipts = new Receipts(record);
  const name = (seat: string): string => seatName(seat, settings);
  const { constraints = [], open_questions = [], would_change = [] } = memo;
  const first = firstPage(record, memo, receipts);
  return blocks(
    first.content,
    pageBreak(),
    section(words.options, optionsTable(record, memo, receipts)),
    section(
      words.constraints,
      table(
        [words.constraint, words.status, words.why],
        constraints.map(({ constraint, met, why }) => [
          constraint,
          met === 'yes' ? words[met] : strong(words[met]),
          receipts.prose(why),
        ]),
      ),
    ),
    conflictsSection(record, receipts),
    section(
      words.risks,
      riskTable(
        [words.risk, words.likelihood, words.impact, words.mitigation],
        worstFirst(memo.risks),
        ({ risk, likelihood, impact, mitigation }) => [
          receipts.prose(risk),
          words[likelihood],
          words[impact],
          mitigation,
        ],
      ),
    ),
    section(words.questions, bullets(open_questions.map(({ question, why }) => inline`${strong(question)} ${why}`))),
    section(
      words.nextSteps,
      table(
        [words.action, words.owner, words.when],
        memo.next_steps.map(({ action, owner, timeline }) => [action, owner, timeline]),
      ),
    ),
    section(words.wouldChange, bullets(would_change)),
    !first.hasAllDissent &&
      section(
        words.dissent,
        bullets(memo.dissent.map(({ seat, stance, view }) => inline`${strong(name(seat))} (${stance}): ${view}`)),
      ),
    settings.depth !== 'quick' && section(words.changed, changes(memo, name)),
    pageBreak(),
    heading(2, words.appendix),
    'How this memo was made: its evidence, the judges’ scores, the receipts, and who sat where.',
    receipts.evidence(),
    section(
      words.scores,
      table(
        [words.argument, ...DIMENSIONS.map((dimension) => words[dimension])],
        memo.scores.map((score) => [
          name(score.subject),
          ...DIMENSIONS.map((dimension) => scoreCell(record, score, dimension)),
        ]),
      ),
      `${settings.depth === 'quick' ? 'By one judge' : 'The mean of two judges'}, out of 5. Diversity of the opening positions: ${record.diversity}.`,
    ),
    receipts.section(),
  );
}

function optionsTable({ options: listed, brief, settings }: DebateRecord, memo: Memo, receipts: Receipts): Content {
  if (listed.length === 0 || !memo.options) return undefined;
  const words = headingsOf(brief);
  const own = memo.stances.flatMap(({ first, last }) => [first, last]).filter((stance) => !listed.includes(stance));
  const rows = [...new Set([...listed, ...own, ...memo.options.map(({ option }) => option)])].map((option) => {
    const weighed = memo.options?.find((one) => one.option === option);
    const backers = memo.stances.filter(({ last }) => last === option).map(({ seat }) => seatName(seat, settings));
    return [
      [option === memo.recommendation ? strong(option) : option, own.includes(option) && ' (raised in the debate)'],
      receipts.prose(weighed?.for ?? 'Not weighed.'),
      receipts.prose(weighed?.against ?? 'Not weighed.'),
      backers.join(', ') || '–',
    ];
  });
  return table([words.option, words.for, words.against, words.backers], rows);
}

function changes({ stances }: Memo, name: (seat: string) => string): Content {
  const tally = (of: string[]): string =>
    [...new Set(of)].map((stance) => `${stance} ${of.filter((other) => other === stance).length}`).join(', ');
  const moved = stances.filter(({ first, last }) => first !== last);
  const opening = `Round 1, blind: ${tally(stances.map(({ first }) => first))}.`;
  if (moved.length === 0) return `${opening} No role changed its stance.`;
  return blocks(
    `${opening} At the end: ${tally(stances.map(({ last }) => last))}.`,
    bullets(
      moved.map(
        ({ seat, first, last, moved_by = '' }) => `${name(seat)} moved from “${first}” to “${last}”. ${moved_by}`,
      ),
    ),
  );
}

function scoreCell({ scores }: DebateRecord, score: FinalScore, dimension: Dimension): string {
  const points = score[dimension];
  if (points === null) return 'unscored';
  if (score.overridden.includes(dimension)) return `${points} (reviewer)`;
  if (!score.disputed.includes(dimension)) return String(points);
  const given = scores.filter(({ subject }) => subject === score.subject).map((judged) => judged[dimension]);
  return `${points} (${given.length > 1 ? `disputed: ${given.join(' and ')}` : 'one judge'})`;
}
