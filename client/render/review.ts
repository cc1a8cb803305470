import { argumentIn, conclusionOf } from '../../domain/debate/conclusion';
import type { DebateRecord } from '../../domain/debate/record';
import { approvedSoFar, type Review } from '../../domain/review/review';
import { seatName } from '../../domain/models/seats';
import {
  bullets,
  code,
  inline,
  modelMarkdown,
  paragraph,
  quote,
  section,
  strong,
  type Content,
} from '../../domain/render/document';
import { citationId, wordsCited, type Citation } from '../../domain/evidence/citation';
import { shownCitations, verdictMark } from '../../domain/render/receipts';
import { DIMENSIONS } from '../../domain/review/score';
import { toMarkdown } from './markdown';
import { title } from './title';

/** Just what is in dispute, with both judges' reasons. */
export function renderReview(record: DebateRecord, review: Review): string {
  const name = (seat: string): string => seatName(seat, record.settings);
  const lastWord = (seat: string): Content => {
    const said = record.turns.flatMap((turn) => (turn.seat === seat && argumentIn(turn)) || []).at(-1);
    return said !== undefined && quote(said);
  };
  const disputes = review.disputes.map(({ subject, dimensions, scores }) =>
    section(
      name(subject),
      lastWord(subject),
      bullets(
        scores.map(
          (score) =>
            inline`${strong(name(score.judge))}, ${dimensions.map((dimension) => `${dimension} ${score[dimension]}`).join(', ')}: ${score.reasons}`,
        ),
      ) ?? 'No judge scored it.',
    ),
  );
  const sides = review.subjects.length === 0 && review.decisions.includes('override') ? ['proposer', 'opponent'] : [];
  const signs = review.reason === 'sign_off';
  const claims = (citations: Citation[]): Content =>
    bullets(
      citations.map(
        (one) =>
          inline`${code(citationId(one))} ${name(one.seat)}: ${one.claim} “${wordsCited(one).join(' ')}” ${verdictMark(one)}`,
      ),
    );
  return toMarkdown(
    title(record),
    paragraph([strong(review.question), approvedSoFar(review)]),
    review.stakes && paragraph(inline`${strong('At stake:')} ${review.stakes}`),
    signs &&
      section(
        'The result',
        conclusionOf(record)?.text,
        paragraph(inline`${code(`moot show ${record.id}`)} prints it whole.`),
      ),
    section(
      'Earlier overrides, which stand',
      bullets(
        (review.overrides ?? []).map((score) => {
          const set = DIMENSIONS.flatMap((dimension) => (score[dimension] ? `${dimension} ${score[dimension]}` : []));
          return `${name(score.subject)}: ${set.join(', ')}, by ${score.reviewer}`;
        }),
      ),
    ),
    review.reason === 'question' && section('The answer so far', record.answer && modelMarkdown(record.answer)),
    ...disputes,
    ...sides.map((side) => section(name(side), lastWord(side))),
    sides.length > 0 && record.ruling && section("The judge's reasons", record.ruling.reasons),
    section('Unverified claims', claims(review.claims)),
    signs && section('Its citations', claims(shownCitations(record).filter(({ check }) => check))),
  );
}
