import type { VNode } from 'preact';
import { changes, figuresWithoutReceipt, scoreCell } from '../../../workflows/protocols/decision/render';
import { capital, percent } from '../../../domain/render/words';
import type { Memo, Ruling } from '../../../domain/debate/memo';
import type { DebateRecord } from '../../../domain/debate/record';
import { DIMENSIONS } from '../../../domain/review/score';
import { seatName } from '../../../domain/models/seats';
import { Badge, Section, Table } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { label } from '../words';
import { Evidence } from './evidence';
import { Risks } from './risks';

export function DecisionBody({ record, memo }: { record: DebateRecord; memo: Memo }): VNode {
  const name = (seat: string): string => seatName(seat, record.settings);
  const backers = memo.stances.filter(({ last }) => last === memo.recommendation).length;
  return (
    <>
      <section class="verdict">
        <h2>
          <small>{memo.provisional ? 'Provisional recommendation' : 'Recommendation'}</small>{' '}
          {capital(memo.recommendation)}
        </h2>
        <p class="prose">{memo.summary}</p>
        <Blocks content={figuresWithoutReceipt(record, memo)} />
        <p class="muted">
          Backed by {backers} of {memo.stances.length} roles · Self-reported confidence: {percent(memo.confidence)}
        </p>
      </section>
      <Risks risks={memo.risks} />
      <Section title="Dissent">
        {memo.dissent.length === 0 && <p>No role dissented.</p>}
        {memo.dissent.map(({ seat, stance, view }) => (
          <blockquote>
            <strong>{name(seat)}</strong> <Badge>{stance}</Badge>
            <p>{view}</p>
          </blockquote>
        ))}
      </Section>
      <Section title="Decision criteria">
        <ul>
          {memo.criteria.map((criterion) => (
            <li>{criterion}</li>
          ))}
        </ul>
      </Section>
      <Section title="Next steps">
        <Table
          head={['Action', 'Owner', 'When']}
          rows={memo.next_steps.map(({ action, owner, timeline }) => [action, owner, timeline])}
        />
      </Section>
      <Section title="What the debate changed">
        <Blocks content={changes(memo, name)} />
      </Section>
      <Evidence record={record} />
      <Section title="Scores">
        <Table
          head={['Argument', ...DIMENSIONS.map(label)]}
          rows={memo.scores.map((score) => [
            name(score.subject),
            ...DIMENSIONS.map((dimension) => scoreCell(record, score, dimension)),
          ])}
        />
        <p class="muted">The mean of two judges, out of 5. Diversity of the opening positions: {record.diversity}.</p>
      </Section>
    </>
  );
}

export function RulingBody({ record, ruling }: { record: DebateRecord; ruling: Ruling }): VNode {
  const { provisional, winner, confidence, decision, reasons, minority_report, consistent, decided_by } = ruling;
  return (
    <>
      <section class="verdict">
        <h2>
          <small>{provisional ? 'Provisional ruling' : 'Ruling'}</small>{' '}
          {winner === 'tie' ? 'A tie' : `For the ${winner}`}
        </h2>
        <p class="prose">
          <strong>{decision}</strong>
        </p>
        <p class="prose">{reasons}</p>
        <p class="muted">
          {confidence === null
            ? `Decided by ${decided_by}.`
            : consistent &&
              `The judge ruled the same with the cases in either order. Self-reported confidence: ${percent(confidence)}.`}
        </p>
      </section>
      <Section title="Minority report">
        <p class="prose">{minority_report || 'None: the two sides agreed.'}</p>
      </Section>
      {record.red_flags.length > 0 && (
        <Section title="Red flags">
          <Table
            head={['Flag', 'Round', 'What was done']}
            rows={record.red_flags.map(({ flag, round, action }) => [label(flag), round, action])}
          />
        </Section>
      )}
      <Evidence record={record} />
    </>
  );
}
