import type { VNode } from 'preact';
import { argumentIn } from '../../../domain/debate/conclusion';
import type { DebateRecord } from '../../../domain/debate/record';
import { DIMENSIONS, type Dimension, type Override, type Score } from '../../../domain/review/score';
import { seatName } from '../../../domain/models/seats';
import { Claim } from '../memo/evidence';
import { Badge } from '../parts/basics';
import { label } from '../words';

const SHOWN_ELSEWHERE = ['position', 'stance', 'evidence', 'confidence'];

function plain(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.map(plain).join('\n');
  return Object.entries(value)
    .map(([name, part]) => `${label(name)}: ${plain(part)}`)
    .join(' · ');
}

/** Everything that the judges were shown of a seat's case. */
export function Argument({ record, seat }: { record: DebateRecord; seat: string }): VNode {
  const turns = record.turns.filter((turn) => turn.seat === seat && argumentIn(turn) !== undefined);
  const judged = turns.filter((_, index) => index === 0 || index === turns.length - 1);
  return (
    <div class="argument">
      {judged.map((turn) => {
        const { key, round, content } = turn;
        const rest = Object.entries('position' in content ? content : {}).filter(
          ([name]) => !SHOWN_ELSEWHERE.includes(name),
        );
        return (
          <div key={key}>
            <h3>
              Round {round} {typeof content.stance === 'string' && <Badge>{content.stance}</Badge>}
            </h3>
            <p class="prose">{argumentIn(turn)}</p>
            <ul>{record.citations.map((citation) => citation.turn === key && <Claim citation={citation} />)}</ul>
            <details>
              <summary>{rest.map(([name]) => label(name)).join(', ') || 'Nothing more'}</summary>
              <dl class="facts">{rest.map(([name, value]) => [<dt>{label(name)}</dt>, <dd>{plain(value)}</dd>])}</dl>
            </details>
          </div>
        );
      })}
    </div>
  );
}

interface Props {
  record: DebateRecord;
  subject: string;
  scores: Score[];
  disputed: Dimension[];
  /** Absent when the reader may not override. */
  own?: Override;
  onScore(dimension: Dimension, points: number | undefined): void;
}

export function Dispute({ record, subject, scores, disputed, own, onScore }: Props): VNode {
  const name = (seat: string): string => seatName(seat, record.settings);
  const choices = (dimension: Dimension): VNode => (
    <div class="points" role="group" aria-label={`Your score for ${name(subject)}: ${label(dimension)}`}>
      {[1, 2, 3, 4, 5].map((points) => (
        <button
          type="button"
          aria-pressed={own?.[dimension] === points}
          onClick={() => onScore(dimension, own?.[dimension] === points ? undefined : points)}
        >
          {points}
        </button>
      ))}
    </div>
  );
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
              {own && <th scope="col">Yours</th>}
            </tr>
          </thead>
          <tbody>
            {DIMENSIONS.map((dimension) => (
              <tr class={disputed.includes(dimension) ? 'disputed' : undefined}>
                <th scope="row">
                  {label(dimension)} {disputed.includes(dimension) && <small>in question</small>}
                </th>
                {scores.map((score) => (
                  <td>{score[dimension]}</td>
                ))}
                {own && <td>{choices(dimension)}</td>}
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
