import type { VNode } from 'preact';
import { otherPoints } from '../../../../client/render/speech';
import { argumentIn } from '../../../../domain/debate/conclusion';
import type { DebateRecord } from '../../../../domain/debate/record';
import { withoutIds } from '../../../../domain/evidence/inline-ids';
import { seatName } from '../../../../domain/models/seats';
import type { Review } from '../../../../domain/review/review';
import { DIMENSIONS, type Dimension } from '../../../../domain/review/score';
import { Badge } from '../../parts/basics';
import { Blocks } from '../../parts/blocks';
import { label } from '../../words';
import { Claims } from './claims';
import type { ReviewDraft } from './draft';

/** Everything that the judges were shown of a seat's case. */
export function Argument({ record, seat }: { record: DebateRecord; seat: string }): VNode {
  const turns = record.turns.filter((turn) => turn.seat === seat && argumentIn(turn) !== undefined);
  const judged = turns.filter((_, index) => index === 0 || index === turns.length - 1);
  return (
    <div class="argument">
      {judged.map((turn) => {
        const { key, round, content } = turn;
        const rest = 'position' in content ? otherPoints(record, turn) : [];
        return (
          <div key={key}>
            <h3>
              Round {round} {typeof content.stance === 'string' && <Badge>{content.stance}</Badge>}
            </h3>
            <p class="prose">{withoutIds(argumentIn(turn) ?? '')}</p>
            <Claims citations={record.citations.filter((citation) => citation.turn === key)} />
            {rest.length > 0 && (
              <details>
                <summary>The rest of this turn</summary>
                <Blocks content={rest} />
              </details>
            )}
          </div>
        );
      })}
    </div>
  );
}

interface Props {
  record: DebateRecord;
  review: Review;
  subject: string;
  /** Absent when the reader may not override. */
  draft?: ReviewDraft;
}

export function Dispute({ record, review, subject, draft }: Props): VNode {
  const name = (seat: string): string => seatName(seat, record.settings);
  const found = review.disputes.find((one) => one.subject === subject);
  const given = found?.scores ?? record.scores.filter((score) => score.subject === subject);
  const scores = given.toSorted((a, b) => a.judge.localeCompare(b.judge));
  const disputed = found?.dimensions ?? [];
  const own = draft?.value.own[subject] ?? { subject };
  const pick = (dimension: Dimension, points: number): void =>
    draft?.change((now) => ({
      own: { ...now.own, [subject]: { ...own, [dimension]: own[dimension] === points ? undefined : points } },
    }));
  const choices = (dimension: Dimension): VNode => (
    <div class="points" role="group" aria-label={`Your score for ${name(subject)}: ${label(dimension)}`}>
      {[1, 2, 3, 4, 5].map((points) => (
        <button type="button" aria-pressed={own[dimension] === points} onClick={() => pick(dimension, points)}>
          {points}
        </button>
      ))}
    </div>
  );
  const remark = (dimension: Dimension): string | false => {
    const earlier = review.overrides?.findLast((score) => score.subject === subject && score[dimension]);
    return earlier
      ? `set to ${earlier[dimension]} by ${earlier.reviewer}`
      : disputed.includes(dimension) && 'in question';
  };
  return (
    <section class="card dispute">
      <h2>{name(subject)}</h2>
      <Argument record={record} seat={subject} />
      <div>
        <table class="scores">
          <thead>
            <tr>
              <th scope="col">Out of 5</th>
              {scores.map(({ judge }) => (
                <th scope="col">{name(judge)}</th>
              ))}
              {draft && (
                <th scope="col" class="yours">
                  Yours
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {DIMENSIONS.map((dimension) => (
              <tr class={disputed.includes(dimension) ? 'disputed' : undefined}>
                <th scope="row">
                  {label(dimension)} {remark(dimension) && <small>{remark(dimension)}</small>}
                </th>
                {scores.map((score) => (
                  <td>{score[dimension]}</td>
                ))}
                {draft && <td class="yours">{choices(dimension)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
        {scores.length === 0 && <p>No judge scored it.</p>}
        {scores.map(({ judge, model, reasons }) => (
          <blockquote>
            <strong>{name(judge)}</strong> <small>{model}</small>
            <p>{reasons}</p>
          </blockquote>
        ))}
      </div>
    </section>
  );
}
