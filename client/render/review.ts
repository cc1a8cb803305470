import type { DebateRecord } from '../../domain/debate/record';
import type { Review } from '../../domain/review/review';
import { seatName } from '../../domain/models/seats';
import { blocks, bullets, section, text } from '../../domain/render/markdown';
import { verdictText } from '../../domain/render/receipts';
import { title } from './result';

/** Just what is in dispute, with both judges' reasons. */
export function renderReview(record: DebateRecord, review: Review): string {
  const name = (seat: string): string => text(seatName(seat, record.settings));
  const lastWord = (seat: string): string | undefined => {
    const position = record.turns.findLast((turn) => turn.seat === seat && turn.content.position)?.content.position;
    return position === undefined ? undefined : `> ${text(String(position))}`;
  };
  const disputes = review.disputes.map(({ subject, dimensions, scores }) =>
    section(
      name(subject),
      lastWord(subject),
      bullets(
        scores.map(
          (score) =>
            `**${name(score.judge)}**, ${dimensions.map((dimension) => `${dimension} ${score[dimension]}`).join(', ')}: ${text(score.reasons)}`,
        ),
      ) || 'No judge scored it.',
    ),
  );
  const sides = review.subjects.length === 0 && review.decisions.includes('override') ? ['proposer', 'opponent'] : [];
  return blocks(
    title(record),
    `**${text(review.question)}**`,
    ...disputes,
    ...sides.map((side) => section(name(side), lastWord(side))),
    sides.length > 0 && record.ruling && section("The judge's reasons", text(record.ruling.reasons)),
    section(
      'Unverified claims',
      bullets(
        review.claims.map(
          (claim) => `${name(claim.seat)}: ${text(claim.claim)} “${text(claim.quote)}” *(${verdictText(claim)})*`,
        ),
      ),
    ),
  );
}
