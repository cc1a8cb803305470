import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Excerpt } from '../../../client/debates/excerpt';
import { sourceLink } from '../../../domain/render/document';
import { WHY_UNVERIFIED } from '../../../domain/render/receipts';
import { wordsCited, type Citation } from '../../../domain/evidence/citation';
import type { Span } from '../../../domain/evidence/source';
import { Badge } from '../parts/basics';

/** The page opens a source when asked. A file has no script, so it carries its excerpts. */
export const Sources = createContext<{ open?(span: Span): void; excerpts?: Map<Span, Excerpt> }>({});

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
  const { check, quotes, source } = citation;
  const spans = check?.places?.map(({ span }) => span) ?? [check?.span];
  return (
    <li>
      {citation.claim}{' '}
      {citation.verdict === 'verified' ? <Badge tone="good">Verified</Badge> : <Unverified citation={citation} />}
      {wordsCited(citation).map((quote, index) => {
        const span = spans[index];
        return (
          <div class="muted">
            <q>{quote}</q>{' '}
            {span ? (
              <button type="button" class="link" onClick={() => open?.(span)}>
                {sourceLink(span).value}
              </button>
            ) : (
              (quotes?.[index]?.source ?? source)
            )}
          </div>
        );
      })}
    </li>
  );
}
