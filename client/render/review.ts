import type { DebateRecord } from '../../domain/debate/record';
import type { Review } from '../../domain/review/review';
import { seatName } from '../../domain/models/seats';
import { bullets, inline, paragraph, quote, section, strong, type Content } from '../../domain/render/document';
import { verdictMark } from '../../domain/render/receipts';
import { toMarkdown } from './markdown';
import { title } from './title';

/** Just what is in dispute, with both judges' reasons. */
export function renderReview(record: DebateRecord, review: Review): string {
  const name = (seat: string): string => seatName(seat, record.settings);
  const lastWord = (seat: string): Content => {
    const position = record.turns.findLast((turn) => turn.seat === seat && turn.content.position)?.content.position;
    return position !== undefined && quote(String(position));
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
  return toMarkdown(
    title(record),
    paragraph(strong(review.question)),
    ...disputes,
    ...sides.map((side) => section(name(side), lastWord(side))),
    sides.length > 0 && record.ruling && section("The judge's reasons", record.ruling.reasons),
    section(
      'Unverified claims',
      bullets(
        review.claims.map(
          (claim) => inline`${name(claim.seat)}: ${claim.claim} “${claim.quote}” ${verdictMark(claim)}`,
        ),
      ),
    ),
  );
}
