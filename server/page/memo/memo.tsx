import type { VNode } from 'preact';
import { protocolOf } from '../../../workflows/protocols';
import { notices } from '../../../client/render/notices';
import { usageText } from '../../../domain/render/words';
import { constraintsOf } from '../../../domain/debate/brief';
import { oneLine } from '../../../domain/text/printable';
import type { DebateRecord } from '../../../domain/debate/record';
import { seatName } from '../../../domain/models/seats';
import { Badge, Section, StatusBadge, Table } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { day, label } from '../words';
import { DecisionBody, RulingBody } from './bodies';

const MAX_TITLE_LENGTH = 300;

export function Heading({ record }: { record: DebateRecord }): VNode {
  const { brief, protocol, status, started_at, started_by, confidential } = record;
  const facts = [label(protocol), brief.client, day(started_at), started_by && `started by ${started_by}`];
  return (
    <header class="heading">
      <p class="muted">
        <StatusBadge status={status} /> {confidential && <Badge tone="bad">Confidential</Badge>}{' '}
        {facts.filter(Boolean).join(' · ')}
      </p>
      <h1>{oneLine(brief.question, MAX_TITLE_LENGTH)}</h1>
    </header>
  );
}

/** The same cautions as every other rendering, less the terminal's way to answer a review. */
export function Notices({ record }: { record: DebateRecord }): VNode {
  return (
    <div class="notices">
      <Blocks content={notices(record, { commands: false })} />
    </div>
  );
}

function Basis({ record }: { record: DebateRecord }): VNode {
  const { brief, turns, settings, outcome } = record;
  const seatsOf = (model: string): string[] => [
    ...new Set(turns.filter((turn) => turn.model === model).map(({ seat }) => seatName(seat, settings))),
  ];
  const entries = {
    Question: brief.question.length > MAX_TITLE_LENGTH ? [brief.question] : [],
    Background: brief.background ? [brief.background] : [],
    Options: brief.options,
    Constraints: constraintsOf(brief),
    Sources: brief.sources.map(({ name }) => name),
    'Who sat where': [...new Set(turns.map(({ model }) => model))].map(
      (model) => `${model}: ${seatsOf(model).join(', ')}`,
    ),
    Outcome: outcome ? [`${label(outcome.result)}. ${outcome.note}`] : [],
  };
  return (
    <Section title="Basis">
      <dl class="facts">
        {Object.entries(entries).map(
          ([name, lines]) =>
            lines.length > 0 && (
              <>
                <dt>{name}</dt>
                <dd>{lines.join('\n')}</dd>
              </>
            ),
        )}
      </dl>
    </Section>
  );
}

export function Memo({ record }: { record: DebateRecord }): VNode {
  const { id, memo, ruling, protocol, parent, usage } = record;
  const answers = record.reviews.flatMap(({ question, resolution }) =>
    resolution ? [{ question, ...resolution }] : [],
  );
  return (
    <article class="memo">
      <Notices record={record} />
      {memo && <DecisionBody record={record} memo={memo} />}
      {ruling && <RulingBody record={record} ruling={ruling} />}
      {!memo && !ruling && <Blocks content={protocolOf(protocol).render?.(record)} />}
      {answers.length > 0 && (
        <Section title="Reviews">
          <Table
            head={['Question', 'Decision', 'Reviewer']}
            rows={answers.map(({ question, decision, comment, reviewer, identity, at }) => [
              question,
              <>
                <strong>{label(decision)}</strong> {comment && <q>{comment}</q>}
              </>,
              `${reviewer} (${identity === 'token' ? 'signed in' : 'name as given'}), ${day(at)}`,
            ])}
          />
        </Section>
      )}
      <Basis record={record} />
      <footer class="muted">
        {[id, parent && `forked from ${parent}`, usageText(usage)].filter(Boolean).join(' · ')}
      </footer>
    </article>
  );
}
