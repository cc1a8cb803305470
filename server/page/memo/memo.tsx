import type { VNode } from 'preact';
import { notices } from '../../../client/render/notices';
import { resultBody } from '../../../client/render/result';
import { title } from '../../../client/render/title';
import { isOpen, type DebateRecord } from '../../../domain/debate/record';
import { Badge, StatusBadge } from '../parts/basics';
import { Blocks } from '../parts/blocks';
import { day, label } from '../words';

export function Heading({ record }: { record: DebateRecord }): VNode {
  const { brief, protocol, status, started_at, started_by, confidential } = record;
  const facts = [label(protocol), brief.client, day(started_at), started_by && `started by ${started_by}`];
  return (
    <header class="heading">
      <p class="muted">
        <StatusBadge status={status} /> {confidential && <Badge tone="bad">Confidential</Badge>}{' '}
        {facts.filter(Boolean).join(' · ')}
      </p>
      <Blocks content={title(record)} />
    </header>
  );
}

/** The same cautions as every other rendering. The page has its own way to show an open debate's status. */
export function Notices({ record }: { record: DebateRecord }): VNode {
  const shown: DebateRecord = isOpen(record.status) ? { ...record, status: 'completed' } : record;
  const unread = record.status === 'running' && record.coverage?.share === 0 && { coverage: null };
  return <Blocks content={notices({ ...shown, ...unread }, { commands: false })} />;
}

export function Memo({ record }: { record: DebateRecord }): VNode {
  return (
    <article class="memo result">
      <Blocks content={resultBody(record, { commands: false })} />
    </article>
  );
}
