import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Excerpt } from '../../../client/debates/excerpt';
import type { DebateRecord } from '../../../domain/debate/record';
import type { Span } from '../../../domain/evidence/source';
import { sourceLink } from '../../../domain/render/document';
import { debatePath, get } from '../api';
import { useLoad } from '../hooks';
import { InContext } from '../memo/evidence';
import { Problem } from './basics';
import { Dialog } from './dialog';

const CONTEXT = 2500;

export function SourceDialog({ record, span, onClose }: { record: DebateRecord; span: Span; onClose(): void }): VNode {
  const index = record.brief.sources.findIndex(({ hash }) => hash === span.hash);
  const query = { start: span.start, end: span.end, context: CONTEXT };
  const { value, error } = useLoad(() => get<Excerpt>(`${debatePath(record.id)}/sources/${index}`, query), [span]);
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => pane.current?.querySelector('mark')?.scrollIntoView({ block: 'center' }), [value]);
  return (
    <Dialog title={sourceLink(span).value} onClose={onClose}>
      <Problem error={error} />
      <div class="source" ref={pane} tabIndex={0} role="region" aria-label="The source around the quote">
        {value && <InContext excerpt={value} span={span} />}
      </div>
      <small>
        The text as it was read for this debate. Snapshot <code>{span.hash.slice(0, 12)}</code>
      </small>
    </Dialog>
  );
}
