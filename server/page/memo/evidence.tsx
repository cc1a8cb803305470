import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { keyOf, receiptOf, receiptsAmong, shownCitations, WHY_UNVERIFIED } from '../../../domain/render/receipts';
import { count } from '../../../domain/render/words';
import type { Citation } from '../../../domain/evidence/citation';
import type { DebateRecord } from '../../../domain/debate/record';
import type { Span } from '../../../domain/evidence/source';
import type { Excerpt } from '../../schemas';
import { Badge, Section } from '../parts/basics';

/** The page opens a source when asked. A file has no script, so it carries its excerpts. */
export const Sources = createContext<{ open?(span: Span): void; excerpts?: Map<string, Excerpt> }>({});

export function placeOf({ source, location }: Span): string {
  return [source, location].filter(Boolean).join(', ');
}

export function InContext({ excerpt, span }: { excerpt: Excerpt; span: Span }): VNode {
  const { before, text, after, characters } = excerpt;
  return (
    <>
      {span.start > before.length && '…'}
      {before}
      <mark>{text}</mark>
      {after}
      {span.end + after.length < characters && '…'}
    </>
  );
}

function Unverified({ citation }: { citation: Citation }): VNode {
  return <Badge tone="warn">Unverified: {WHY_UNVERIFIED[citation.verdict as keyof typeof WHY_UNVERIFIED]}</Badge>;
}

/** A claim with its quote and verdict, as a reviewer needs it. */
export function Claim({ citation }: { citation: Citation }): VNode {
  const { open } = useContext(Sources);
  const span = citation.check?.span;
  return (
    <li>
      {citation.claim}{' '}
      {citation.verdict === 'verified' ? <Badge tone="good">Verified</Badge> : <Unverified citation={citation} />}
      {citation.quote && (
        <div class="muted">
          <q>{citation.quote}</q>{' '}
          {span ? (
            <button type="button" class="link" onClick={() => open?.(span)}>
              {placeOf(span)}
            </button>
          ) : (
            citation.source
          )}
        </div>
      )}
    </li>
  );
}

function Receipt({ citation, number }: { citation: Citation; number: number }): VNode {
  const { open, excerpts } = useContext(Sources);
  const span = receiptOf(citation) as Span;
  const excerpt = excerpts?.get(keyOf(span));
  return (
    <li id={`receipt-${number}`}>
      <q>{citation.quote}</q>{' '}
      {open ? (
        <button class="link" onClick={() => open(span)}>
          {placeOf(span)}
        </button>
      ) : excerpt ? (
        <details>
          <summary>{placeOf(span)}</summary>
          <div class="source">
            <InContext excerpt={excerpt} span={span} />
          </div>
        </details>
      ) : (
        placeOf(span)
      )}
    </li>
  );
}

export function Evidence({ record }: { record: DebateRecord }): VNode {
  const { open } = useContext(Sources);
  const shown = shownCitations(record);
  const receipts = receiptsAmong(shown);
  const mark = (span: Span): VNode => {
    const number = [...receipts.keys()].indexOf(keyOf(span)) + 1;
    const props = { class: 'receipt', 'aria-label': `Receipt ${number}: ${placeOf(span)}`, children: number };
    return open ? <button {...props} onClick={() => open(span)} /> : <a {...props} href={`#receipt-${number}`} />;
  };
  const verified = record.citations.filter(receiptOf).length;
  const removed = record.citations.filter((citation) => citation.removed).length;
  return (
    <>
      <Section title="Evidence">
        {record.brief.sources.length === 0 && (
          <p>
            No sources were given, so <strong>nothing was verified</strong>.
          </p>
        )}
        <ul>
          {shown.map((citation) => {
            const span = receiptOf(citation);
            return (
              <li>
                {citation.claim} {span ? mark(span) : <Unverified citation={citation} />}
              </li>
            );
          })}
        </ul>
        {record.brief.sources.length > 0 && (
          <p class="muted">
            {verified} of {count(record.citations.length, 'citation')} in the debate passed every check
            {removed > 0 && `, and ${removed} were removed`}. Only a claim with a receipt number was verified; the rest
            of this page is judgement.
          </p>
        )}
      </Section>
      {receipts.size > 0 && (
        <Section title="Receipts">
          <ol class="receipts">
            {[...receipts.values()].map((citation, index) => (
              <Receipt citation={citation} number={index + 1} />
            ))}
          </ol>
        </Section>
      )}
    </>
  );
}
