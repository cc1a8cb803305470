import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { conclusionOf } from '../../../domain/debate/conclusion';
import { oneLine } from '../../../domain/text/printable';
import { isOpen, type DebateRecord } from '../../../domain/debate/record';
import { openReviewOf } from '../../../domain/review/review';
import type { Span } from '../../../domain/evidence/source';
import { debateLink, debatePath, send } from '../api';
import { useAction, useCaller, useTitle } from '../hooks';
import { useLive } from '../live';
import { Sources } from '../memo/evidence';
import { Heading, Memo } from '../memo/memo';
import { Problem } from '../parts/basics';
import { Dialog } from '../parts/dialog';
import { SourceDialog } from '../parts/source-dialog';
import { label } from '../words';
import { Asks } from './asks';
import { Documents } from './documents';
import { Panel } from './panel';
import { Answered } from './review/answered';
import { useReviewDraft } from './review/draft';
import { ReviewForm } from './review/review';
import { Transcript } from './transcript';

const FILES = [
  { name: 'Word', ending: 'docx', path: 'memo.docx' },
  { name: 'PDF', ending: 'pdf', path: 'memo.pdf' },
  { name: 'HTML', ending: 'html', path: 'memo?format=html' },
];

async function download(id: string, { path, ending }: (typeof FILES)[number]): Promise<void> {
  const href = URL.createObjectURL(await (await send(`${debatePath(id)}/${path}`)).blob());
  Object.assign(document.createElement('a'), { href, download: `memo-${id}.${ending}` }).click();
  URL.revokeObjectURL(href);
}

function Tools({ record, tab, onRetried }: { record: DebateRecord; tab: string; onRetried(): void }): VNode {
  const { rights, temporal_url, codec_path } = useCaller();
  const [asking, setAsking] = useState<'cancel' | 'codec'>();
  const { busy, error, run } = useAction();
  const { id, status } = record;
  const act = (name: string): Promise<unknown> => send(`${debatePath(id)}/${name}`, { method: 'POST' });
  const [steers, close] = [rights.includes('start'), (): void => setAsking(undefined)];
  return (
    <div class="actions">
      {tab === 'memo' && [
        <button onClick={() => print()}>Print</button>,
        ...FILES.map((file) => (
          <button disabled={busy} aria-label={`Download as ${file.name}`} onClick={() => run(() => download(id, file))}>
            {file.name}
          </button>
        )),
      ]}
      {steers && isOpen(status) && <button onClick={() => setAsking('cancel')}>Cancel debate</button>}
      {steers && (status === 'failed' || status === 'cancelled') && (
        <button disabled={busy} onClick={() => run(() => act('retry').then(onRetried))}>
          Carry on
        </button>
      )}
      {temporal_url && (
        <a href={temporal_url + encodeURIComponent(id)} target="_blank" rel="noreferrer">
          Open in Temporal
        </a>
      )}
      {temporal_url && codec_path && (
        <button class="link" onClick={() => setAsking('codec')}>
          Decrypt there
        </button>
      )}
      <Problem error={error} />
      {asking === 'cancel' && (
        <Dialog title="Cancel this debate?" onClose={close}>
          <p>Requests in flight are closed. Finished turns are kept, so it can be carried on later.</p>
          <button class="danger" disabled={busy} onClick={() => run(() => act('cancel').finally(close))}>
            Cancel the debate
          </button>
        </Dialog>
      )}
      {asking === 'codec' && (
        <Dialog title="Read encrypted history in Temporal" onClose={close}>
          <p>Give this as the codec server's endpoint in Temporal's Web UI. Keep it as secret as your token.</p>
          <pre>{new URL(codec_path?.slice(1) ?? '', location.href).href}</pre>
        </Dialog>
      )}
    </div>
  );
}

export function Debate({ id, tab: asked }: { id: string; tab: string | undefined }): VNode {
  const [epoch, setEpoch] = useState(0);
  const [span, setSpan] = useState<Span>();
  const { record, speaking, reading, problem } = useLive(id, epoch);
  useEffect(() => setSpan(undefined), [asked]);
  const review = record && openReviewOf(record);
  const draft = useReviewDraft(id, review?.id);
  useTitle(oneLine(record?.brief.question ?? 'Debate', 80));
  if (!record) return problem ? <Problem error={problem} /> : <p class="empty">Loading…</p>;

  const hasDocuments = record.brief.sources.length + record.skipped.length + record.lookups.length > 0;
  const tabs = [
    'memo',
    ...(review ? ['review'] : []),
    ...(isOpen(record.status) ? [] : ['ask']),
    ...(hasDocuments ? ['documents'] : []),
    'panel',
    'transcript',
  ];
  // With no tab chosen, the view follows the debate: the panel, then a review, then the memo.
  const fitting = review ? 'review' : !isOpen(record.status) && conclusionOf(record) ? 'memo' : 'panel';
  const tab = asked && tabs.includes(asked) ? asked : fitting;

  return (
    <Sources.Provider value={{ open: setSpan }}>
      <div class={['memo', 'ask', 'transcript'].includes(tab) ? 'debate reading' : 'debate'}>
        <Heading record={record} />
        <div class="toolbar">
          <nav class="tabs" aria-label="This debate">
            {tabs.map((name) => (
              <a key={name} href={debateLink(id, name)} aria-current={name === tab ? 'page' : undefined}>
                {label(name)}
              </a>
            ))}
          </nav>
          <Tools record={record} tab={tab} onRetried={() => setEpoch(epoch + 1)} />
        </div>
        <p class="unseen" role="status">
          {label(record.status)}
        </p>
        <Problem error={problem} />
        <Answered record={record} draft={draft} asked={asked === 'review'} />
        {tab === 'memo' && <Memo record={record} />}
        {tab === 'review' && review && <ReviewForm key={review.id} record={record} review={review} draft={draft} />}
        {tab === 'ask' && <Asks record={record} />}
        {tab === 'panel' && <Panel record={record} speaking={speaking} reading={reading} />}
        {tab === 'documents' && <Documents record={record} reading={reading} />}
        {tab === 'transcript' && <Transcript record={record} />}
        {span && <SourceDialog record={record} span={span} onClose={() => setSpan(undefined)} />}
      </div>
    </Sources.Provider>
  );
}
