import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Excerpt } from '../../../client/debates/excerpt';
import type { DebateRecord } from '../../../domain/debate/record';
import type { Span } from '../../../domain/evidence/source';
import { sourceLink } from '../../../domain/render/document';
import { debatePath, get } from '../api';
import { useLoad } from '../hooks';
import { SourceText } from '../memo/source-text';
import { Problem } from './basics';
import { Dialog } from './dialog';

/** In characters: what is shown on either side at first, what a click adds, and the most at once. */
const [CONTEXT, STEP, MOST] = [4000, 12_000, 90_000];

/** All the sentences of the citation that this one belongs to. */
function citedWith({ citations, findings, conflicts }: DebateRecord, span: Span): Span[] {
  const all = [...citations, ...findings, ...conflicts.flatMap(({ sides }) => sides)];
  const spans = all.map(({ check }) => check?.places?.flatMap((place) => place.span ?? []) ?? []);
  return spans.find((some) => some.includes(span)) ?? [span];
}

function Pane({ record, span, cited }: { record: DebateRecord; span: Span; cited: Span[] }): VNode {
  const [{ start, end }, show] = useState({ start: Math.max(0, span.start - CONTEXT), end: span.end + CONTEXT });
  const index = record.brief.sources.findIndex(({ hash }) => hash === span.hash);
  const { value, error } = useLoad(async () => {
    if (index < 0) throw new Error(`This debate no longer has that version of ${span.source}.`);
    return get<Excerpt>(`${debatePath(record.id)}/sources/${index}`, { start, end });
  }, [start, end]);

  const pane = useRef<HTMLDivElement>(null);
  /** What was at the edge when more was asked for. It stays in view. */
  const edge = useRef<Element | null>(null);
  useLayoutEffect(() => {
    const marks = [...(pane.current?.querySelectorAll('[data-start]') ?? [])];
    const own = marks.find((mark) => Number(mark.getAttribute('data-start')) === span.start) ?? marks[0];
    (edge.current ?? own)?.scrollIntoView({ block: 'center' });
  }, [value]);
  const more = (name: 'earlier' | 'later', next: { start: number; end: number }): VNode => (
    <button
      key={name}
      class="link"
      onClick={({ currentTarget }) => {
        // The outermost part may be cut, and is drawn anew.
        const inwards = name === 'earlier' ? 'nextElementSibling' : 'previousElementSibling';
        edge.current = currentTarget[inwards]?.[inwards] ?? currentTarget[inwards];
        show(next);
      }}
    >
      Show {name} text
    </button>
  );
  const earlier = Math.max(0, start - STEP);
  return (
    <>
      <Problem error={error} />
      <div class="source" ref={pane} tabIndex={0} role="region" aria-label={`The text of ${span.source}`}>
        {!value && !error && <p class="muted">Loading…</p>}
        {value && start > 0 && more('earlier', { start: earlier, end: Math.min(end, earlier + MOST) })}
        {value && <SourceText parts={value.parts} marked={cited.filter(({ hash }) => hash === span.hash)} />}
        {value &&
          end < value.characters &&
          more('later', { start: Math.max(start, end + STEP - MOST), end: end + STEP })}
      </div>
    </>
  );
}

/** An empty span opens a document at that place, with nothing marked. */
export function SourceDialog(props: { record: DebateRecord; span: Span; onClose(): void }): VNode {
  const { record, onClose } = props;
  const cited = useMemo(() => citedWith(record, props.span), []);
  const [span, setSpan] = useState(props.span);
  const nameOf = (one: Span): string => sourceLink(one).value;
  const places = cited.filter((one, index) => cited.findIndex((other) => nameOf(other) === nameOf(one)) === index);
  return (
    <Dialog title={nameOf(span)} wide onClose={onClose}>
      {places.length > 1 && (
        <p class="actions muted">
          The claim cites:
          {places.map((place) => (
            <button aria-pressed={nameOf(place) === nameOf(span)} onClick={() => setSpan(place)}>
              {nameOf(place)}
            </button>
          ))}
        </p>
      )}
      <Pane key={`${span.hash} ${span.start}`} record={record} span={span} cited={cited} />
      <small>
        The text as it was read for this debate. Snapshot <code>{span.hash.slice(0, 12)}</code>
      </small>
    </Dialog>
  );
}
